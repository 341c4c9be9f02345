package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.InTimeZone;
import dev.skiff.tck.Skiff;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.List;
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
