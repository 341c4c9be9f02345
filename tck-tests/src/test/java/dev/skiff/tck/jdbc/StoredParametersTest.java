package dev.skiff.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.InTimeZone;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Paimon finds the values that were given as parameters. */
@ExtendWith(InTimeZone.class)
@Timeout(120)
class StoredParametersTest {
    private static final Calendar TOKYO = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));

    @TempDir
    private Path warehouse;

    private Skiff skiff;
    private Connection connection;

    @BeforeEach
    void connect() throws SQLException {
        skiff = Skiff.open(warehouse);
        connection = skiff.connection();
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    @Test
    void aBatchOfMixedJavaTypesIsOneCommit() throws Exception {
        skiff.execute("CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(5), price DECIMAL(6, 2))");
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)")) {
            Object[][] rows = {
                {1, null, null},
                {2L, "b", new BigDecimal("1.5")},
                {"3", 77, new BigDecimal("2.255")},
                {(short) 4, "d", 4.5},
                {5, null, 7}
            };
            for (Object[] row : rows) {
                for (int i = 0; i < row.length; i++) {
                    insert.setObject(i + 1, row[i]);
                }
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).containsExactly(1, 1, 1, 1, 1);
            assertThat(insert.executeBatch()).isEmpty();
        }
        assertThat(skiff.query("SELECT COUNT(*) FROM t$snapshots")).containsExactly("1");
        try (Paimon paimon = Paimon.open(warehouse)) {
            assertThat(paimon.rows("t"))
                    .containsExactly("1 | NULL | NULL", "2 | b | 1.5", "3 | 77 | 2.26", "4 | d | 4.5", "5 | NULL | 7");
        }
    }

    @Test
    void paimonFindsTheTimesThatWereSet() throws Exception {
        skiff.execute("CREATE TABLE t (id INT, d DATE, wall TIMESTAMP(6), instant TIMESTAMP_LTZ(6))");
        Timestamp secondHalfPastOne = Timestamp.from(Instant.parse("2026-11-01T06:30:00.000001Z"));
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?)")) {
            insert.setInt(1, 1);
            insert.setDate(2, Date.valueOf("1215-06-15"));
            insert.setTimestamp(3, secondHalfPastOne);
            insert.setTimestamp(4, secondHalfPastOne);
            insert.execute();
            insert.setInt(1, 2);
            insert.setDate(2, new Date(Instant.parse("2026-01-01T16:00:00Z").toEpochMilli()), TOKYO);
            insert.setTimestamp(3, secondHalfPastOne, TOKYO);
            insert.setObject(4, OffsetDateTime.parse("2026-01-01T12:00+02:00"), Types.TIMESTAMP_WITH_TIMEZONE);
            insert.execute();
        }
        try (Paimon paimon = Paimon.open(warehouse)) {
            assertThat(paimon.rows("t"))
                    .containsExactly(
                            "1 | 1215-06-15 | 2026-11-01 01:30:00.000001 | 2026-11-01 06:30:00.000001",
                            "2 | 2026-01-02 | 2026-11-01 15:30:00.000001 | 2026-01-01 10:00:00");
        }
        ResultSet row = row("SELECT instant FROM t WHERE id = 1");
        assertThat(row.getMetaData().getColumnType(1)).isEqualTo(Types.TIMESTAMP);
        assertThat(List.of(row.getObject(1), row.getTimestamp(1, TOKYO))).containsOnly(secondHalfPastOne);
        assertThat(row.getObject(1, OffsetDateTime.class).toString()).isEqualTo("2026-11-01T01:30:00.000001-05:00");
    }

    @Test
    void aTimeThatTheZoneSkipsComesBackAsItWas() throws Exception {
        skiff.execute(
                "CREATE TABLE t (at TIMESTAMP, n INT)",
                "INSERT INTO t VALUES ('2026-03-08 02:30:00.5', 1), ('2026-03-08 03:30:00.5', 2)");
        ResultSet row = connection.createStatement().executeQuery("SELECT at, DATE '1582-10-10' FROM t WHERE n = 1");
        row.next();
        Timestamp skipped = row.getTimestamp(1);
        assertThat(skipped).hasToString("2026-03-08 02:30:00.5");
        assertThat(skipped.toLocalDateTime()).isEqualTo("2026-03-08T02:30:00.5");
        assertThatThrownBy(() -> row.getDate(2)).hasMessageContaining("LocalDate");
        PreparedStatement delete = connection.prepareStatement("DELETE FROM t WHERE at = ?");
        delete.setTimestamp(1, skipped);
        delete.execute();
        try (Paimon paimon = Paimon.open(warehouse)) {
            assertThat(paimon.rows("t")).containsExactly("2026-03-08 03:30:00.5 | 2");
        }
        skipped.setTime(Timestamp.valueOf("2026-01-01 00:00:00").getTime());
        assertThat(skipped).hasToString("2026-01-01 00:00:00.0");
    }

    @Test
    void nestedValuesGoInAndComeOut() throws Exception {
        skiff.execute(
                "CREATE TABLE t (a ARRAY<BIGINT>, r ROW<city STRING, seen ARRAY<DATE>>, m MAP<STRING, DECIMAL(5, 2)>, b BYTES, s STRING)");
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?)")) {
            insert.setArray(1, connection.createArrayOf("BIGINT", new Integer[] {1, null}));
            insert.setObject(2, connection.createStruct("ROW", new Object[] {
                "Oslo \"S\"", List.of(LocalDate.of(2026, 1, 2))
            }));
            insert.setObject(3, Map.of("tea", 2.5));
            insert.setBinaryStream(4, new ByteArrayInputStream(new byte[] {1, 2, 3}), 2);
            insert.setCharacterStream(5, new StringReader("text"));
            insert.execute();
        }
        try (Paimon paimon = Paimon.open(warehouse)) {
            assertThat(paimon.rows("t"))
                    .containsExactly("[1, NULL] | (Oslo \"S\", [2026-01-02]) | {tea=2.5} | x'0102' | text");
        }
        ResultSet row = row("SELECT * FROM t");
        Array array = row.getArray(1);
        assertThat((Long[]) array.getArray()).containsExactly(1L, null);
        assertThat(Skiff.rows(array.getResultSet())).containsExactly("1 | 1", "2 | NULL");
        assertThat(((Struct) row.getObject(2)).getAttributes()[0]).isEqualTo("Oslo \"S\"");
        assertThat(row.getString(2))
                .isEqualTo("{\"city\":\"Oslo \\\"S\\\"\",\"seen\":[\"2026-01-02\"]}")
                .isEqualTo(row.getObject(2).toString());
        assertThat(row.getObject(3)).isEqualTo(Map.of("tea", new BigDecimal("2.50")));
        assertThat(row.getBlob(4).getBytes(2, 5)).containsExactly(2);
        assertThat(row.getClob(5).getSubString(2, 2)).isEqualTo("ex");
    }

    private ResultSet row(String query) throws SQLException {
        ResultSet result = connection.createStatement().executeQuery(query);
        assertThat(result.next()).isTrue();
        return result;
    }
}
