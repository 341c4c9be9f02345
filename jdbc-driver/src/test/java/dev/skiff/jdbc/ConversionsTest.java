package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.InTimeZone;
import dev.skiff.tck.Skiff;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A value that a setter takes arrives as the type that the caller named, and whole, or is refused. */
@ExtendWith(InTimeZone.class)
class ConversionsTest {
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
    void textGivenAsADecimalComparesAsANumber() throws SQLException {
        PreparedStatement less = connection.prepareStatement("SELECT ? < ?");
        less.setObject(1, "9", Types.DECIMAL);
        less.setObject(2, "10", JDBCType.NUMERIC);
        assertThat(Skiff.rows(less.executeQuery())).containsExactly("true");
    }

    @Test
    void everyTargetTypeConverts() throws SQLException {
        PreparedStatement select = connection.prepareStatement("SELECT ?");
        Object[][] cases = {
            {"1.50", Types.DECIMAL, "DECIMAL 1.50"},
            {0.1, Types.NUMERIC, "DECIMAL 0.1"},
            {true, Types.DECIMAL, "DECIMAL 1"},
            {"7", Types.SMALLINT, "SMALLINT 7"},
            {"true", Types.BIT, "BOOLEAN true"},
            {7, Types.CLOB, "STRING 7"},
            {List.of("a,b"), Types.VARCHAR, "STRING [\"a,b\"]"},
            {"ab", Types.VARBINARY, "BYTES x'6162'"},
            {"2026-03-08 02:30:00.123456789", Types.TIMESTAMP, "TIMESTAMP 2026-03-08 02:30:00.123456789"},
            {LocalDate.of(2026, 1, 2), Types.TIMESTAMP, "TIMESTAMP 2026-01-02 00:00:00"},
            {"2026-01-02 12:00:00Z", Types.TIMESTAMP_WITH_TIMEZONE, "TIMESTAMP_LTZ 2026-01-02 07:00:00-05"},
            {
                Timestamp.from(Instant.parse("2026-11-01T05:30:00Z")),
                Types.TIMESTAMP_WITH_TIMEZONE,
                "TIMESTAMP_LTZ 2026-11-01 01:30:00-04"
            },
            {"10:11:12", Types.TIME, "TIME 10:11:12"},
            {new StringReader("5"), Types.INTEGER, "INTEGER 5"},
            {5, Types.OTHER, "INTEGER 5"}
        };
        for (Object[] given : cases) {
            select.setObject(1, given[0], (int) given[1]);
            assertThat(typeAndText(select)).isEqualTo(given[2]);
        }
        for (Object number : List.of("2.345", 2.345, new BigDecimal("2.345"))) {
            select.setObject(1, number, Types.DECIMAL, 2);
            assertThat(typeAndText(select)).isEqualTo("DECIMAL 2.35");
        }
        select.setObject(1, new StringReader("123"), Types.INTEGER, 2);
        assertThat(typeAndText(select)).isEqualTo("INTEGER 12");
    }

    @Test
    void aValueThatCannotConvertIsRefusedAndLeavesNoOlderOneBehind() throws SQLException {
        PreparedStatement select = connection.prepareStatement("SELECT ?");
        Object[][] cases = {
            {"pear", Types.DECIMAL},
            {"1e999999999", Types.DECIMAL},
            {1, Types.DATE},
            {1, Types.ARRAY},
            {300, Types.TINYINT}
        };
        for (Object[] given : cases) {
            select.setInt(1, 1);
            assertThatThrownBy(() -> select.setObject(1, given[0], (int) given[1]))
                    .isInstanceOf(SQLDataException.class)
                    .hasMessageContaining("Parameter 1");
            assertThatThrownBy(select::executeQuery).hasMessageContaining("has no value");
        }
    }

    @Test
    void anArrayHasItsNamedTypeAndOnlyASizeRounds() throws SQLException {
        Array numbers = connection.createArrayOf("bigint", new Object[] {"9", 10, null});
        assertThat((Long[]) numbers.getArray()).containsExactly(9L, 10L, null);
        assertThat(connection.createArrayOf("DATE", new Object[0]).getBaseType())
                .isEqualTo(Types.DATE);
        assertThat(connection.createArrayOf("DECIMAL", new Object[] {"1.255", 2}))
                .hasToString("[1.255,2.000]");
        assertThat(connection.createArrayOf("DECIMAL(3, 2)", new Object[] {"1.255"}))
                .hasToString("[1.26]");
        assertThat(connection.createArrayOf("CHAR", new Object[] {"long"})).hasToString("[\"long\"]");
        assertThat(connection.createStruct("ROW<n INT>", new Object[] {"1"})).hasToString("{\"n\":1}");
        assertThatThrownBy(() -> connection.createArrayOf("INT", new Object[] {"pear"}))
                .hasMessageContaining("pear");
        assertThatThrownBy(() -> connection.createArrayOf("FRUIT", new Object[0]))
                .hasMessageContaining("FRUIT");
    }

    @Test
    void textThatWouldLoseCharactersIsRefused() throws SQLException {
        PreparedStatement select = connection.prepareStatement("SELECT ?");
        String half = "😀".substring(0, 1);
        assertThatThrownBy(() -> select.setString(1, half)).hasMessageContaining("surrogate");
        assertThatThrownBy(() -> skiff.query("SELECT '" + half + "'")).hasMessageContaining("surrogate");
        assertThatThrownBy(() -> select.setCharacterStream(1, new StringReader("abc"), 4))
                .hasMessageContaining("ends after 3");
        assertThatThrownBy(() -> select.setBinaryStream(1, new ByteArrayInputStream(new byte[3]), 4))
                .hasMessageContaining("ends after 3");
        assertThatThrownBy(
                        () -> select.setAsciiStream(1, new ByteArrayInputStream("é".getBytes(StandardCharsets.UTF_8))))
                .hasMessageContaining("not ASCII");
        select.setString(1, "😀");
        ResultSet row = select.executeQuery();
        row.next();
        assertThat(row.getString(1)).isEqualTo("😀");
        assertThatThrownBy(() -> row.getAsciiStream(1)).hasMessageContaining("not ASCII");
    }

    @Test
    void aDurationIsElapsedTimeAlsoOverAChangeOfClocks() throws SQLException {
        PreparedStatement select =
                connection.prepareStatement("SELECT CAST('2026-03-07 12:00:00' AS TIMESTAMP_LTZ) + ?");
        select.setObject(1, Duration.ofDays(1));
        assertThat(typeAndText(select)).isEqualTo("TIMESTAMP_LTZ 2026-03-08 13:00:00-04");
    }

    @Test
    void aRowThatABatchRefusesLeavesNoPartOfItself() throws SQLException {
        skiff.execute("CREATE TABLE t (n INT, d DATE)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
        for (int n = 1; n <= 3; n++) {
            insert.setInt(1, n);
            insert.setObject(2, n == 2 ? LocalDate.MAX : LocalDate.of(2026, 1, n));
            if (n == 2) {
                assertThatThrownBy(insert::addBatch).isInstanceOf(SQLDataException.class);
            } else {
                insert.addBatch();
            }
        }
        insert.executeBatch();
        assertThat(skiff.query("SELECT * FROM t")).containsExactly("1 | 2026-01-01", "3 | 2026-01-03");
    }

    private static String typeAndText(PreparedStatement select) throws SQLException {
        try (ResultSet row = select.executeQuery()) {
            row.next();
            return row.getMetaData().getColumnTypeName(1) + " " + row.getString(1);
        }
    }
}
