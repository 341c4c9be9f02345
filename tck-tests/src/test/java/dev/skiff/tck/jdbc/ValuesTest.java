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
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(InTimeZone.class)
class ValuesTest {
    private static final Calendar TOKYO = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));

    @TempDir
    private Path warehouse;

    private Skiff skiff;

    @BeforeEach
    void connect() throws SQLException {
        skiff = Skiff.open(warehouse);
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    @Test
    void numbersTextAndTruthConvertToEachOther() throws SQLException {
        ResultSet row = row("SELECT 300, -2.75, ' 42 ', TRUE, 1.5E0, 'pear' AS fruit, CAST(NULL AS INT)");
        assertThat(List.of(
                        row.getLong(1),
                        row.getShort(1),
                        row.getString(1),
                        row.getBigDecimal(1),
                        row.getBoolean(1),
                        row.getObject(1, double.class)))
                .containsExactly(300L, (short) 300, "300", new BigDecimal(300), true, 300.0);
        assertThat(List.of(
                        row.getInt(2),
                        row.getFloat(2),
                        row.getInt(3),
                        row.getDouble(3),
                        row.getInt(4),
                        row.getBigDecimal(5)))
                .containsExactly(-2, -2.75f, 42, 42.0, 1, new BigDecimal("1.5"));
        assertThatThrownBy(() -> row.getByte(1)).hasMessageContaining("300").hasMessageContaining("127");
        assertThatThrownBy(() -> row.getInt("FRUIT"))
                .hasMessageContaining("fruit")
                .hasMessageContaining("pear");
        assertThatThrownBy(() -> row.getObject(1, LocalDate.class)).isInstanceOf(SQLException.class);
        assertThat(List.of(row.getInt(7), row.wasNull())).containsExactly(0, true);
        assertThat(row.getObject(7, Integer.class)).isNull();
    }

    @Test
    void aWallClockStaysAsItIsWrittenEvenInAGapOrBefore1582() throws SQLException {
        ResultSet row = row(
                "SELECT TIMESTAMP '2026-03-08 02:30:00', TIMESTAMP '1500-01-01 10:00:00.123456789', DATE '0001-01-01', TIME '23:59:58.250'");
        assertThat(row.getObject(1, LocalDateTime.class)).isEqualTo("2026-03-08T02:30");
        assertThat(row.getString(1)).isEqualTo("2026-03-08 02:30:00");
        assertThat(row.getTimestamp(1, TOKYO).toInstant()).isEqualTo("2026-03-07T17:30:00Z");
        assertThat(row.getTimestamp(2).toString()).isEqualTo("1500-01-01 10:00:00.123456789");
        assertThat(row.getDate(2).toString()).isEqualTo("1500-01-01");
        assertThat(row.getObject(3)).isEqualTo(Date.valueOf("0001-01-01"));
        assertThat(row.getTime(4).getTime()).isEqualTo(Time.valueOf("23:59:58").getTime() + 250);
    }

    @Test
    void paimonFindsTheTimesThatWereSet() throws Exception {
        skiff.execute("CREATE TABLE t (id INT, d DATE, wall TIMESTAMP(6), instant TIMESTAMP_LTZ(6))");
        Timestamp secondHalfPastOne = Timestamp.from(Instant.parse("2026-11-01T06:30:00.000001Z"));
        try (PreparedStatement insert = skiff.connection().prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?)")) {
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
    void nestedValuesGoInAndComeOut() throws Exception {
        skiff.execute(
                "CREATE TABLE t (a ARRAY<BIGINT>, r ROW<city STRING, seen ARRAY<DATE>>, m MAP<STRING, DECIMAL(5, 2)>, b BYTES, s STRING)");
        try (PreparedStatement insert = skiff.connection().prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?)")) {
            insert.setArray(1, skiff.connection().createArrayOf("BIGINT", new Integer[] {1, null}));
            insert.setObject(2, skiff.connection().createStruct("ROW", new Object[] {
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

    @Test
    void theCursorKnowsWhereItIs() throws SQLException {
        try (Skiff tiny = Skiff.open(warehouse, "batchSize=2")) {
            ResultSet result =
                    tiny.connection().createStatement().executeQuery("SELECT * FROM (VALUES (1), (2), (3)) ORDER BY 1");
            result.beforeFirst();
            assertThat(result.isBeforeFirst()).isTrue();
            assertThatThrownBy(() -> result.getInt(1)).hasMessageContaining("next()");
            assertThat(List.of(
                            result.absolute(2),
                            result.isLast(),
                            result.getInt(1),
                            result.next(),
                            result.isLast(),
                            result.getRow()))
                    .containsExactly(true, false, 2, true, true, 3);
            assertThatThrownBy(result::previous).hasMessageContaining("forwards");
            assertThat(List.of(result.next(), result.next(), result.isAfterLast()))
                    .containsExactly(false, false, true);
        }
    }

    private ResultSet row(String query) throws SQLException {
        ResultSet result = skiff.connection().createStatement().executeQuery(query);
        assertThat(result.next()).isTrue();
        return result;
    }
}
