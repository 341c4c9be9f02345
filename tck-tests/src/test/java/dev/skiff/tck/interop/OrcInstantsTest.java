package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.InTimeZone;
import dev.skiff.tck.Skiff;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An instant in an ORC file is the same instant in a JVM of another zone than its writer's. */
@ExtendWith(InTimeZone.class)
class OrcInstantsTest extends SharedWarehouse {
    private static final DataType INSTANT = DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(6);
    private static final String SEEN = "SELECT seen AT TIME ZONE 'UTC' FROM t";
    private static final String WINTER = "2024-01-15 10:20:30.123456";
    private static final String SUMMER = "2024-07-15 10:00:00";
    private static final String DECEMBER = "2024-12-15 10:00:00";

    @ParameterizedTest
    @ValueSource(strings = {"Asia/Shanghai", "America/New_York", "Australia/Lord_Howe", "UTC"})
    void paimonsShiftIsWorkedOutFromTheBounds(String writerZone) throws Exception {
        moveTo(writerZone);
        paimon.write(paimon.create("t", orc().column("seen", INSTANT)), rows(WINTER, SUMMER));
        moveTo("Europe/Paris");
        assertThat(query(SEEN, "UTC")).containsExactly(WINTER, SUMMER);
        assertThat(query(SEEN + " WHERE seen = '" + WINTER + "'", "UTC")).containsExactly(WINTER);
    }

    @Test
    void aFileWithAPlainTimestampNamesItsZone() throws Exception {
        Schema.Builder schema = orc().column("seen", DataTypes.ARRAY(INSTANT)).column("plain", DataTypes.TIMESTAMP(6));
        GenericRow row = GenericRow.of(new GenericArray(new Object[] {instant(SUMMER)}), instant(WINTER));
        paimon.write(paimon.create("t", schema), List.of(row));
        moveTo("Asia/Shanghai");
        assertThat(query("SELECT seen[1] AT TIME ZONE 'UTC', plain FROM t", "UTC"))
                .containsExactly(SUMMER + " | " + WINTER);
    }

    /** Bogota has New York's offset in winter, and keeps it in summer. */
    @Test
    void aValueThatTheBoundsLeaveOpenNeedsTheConnectionsZone() throws Exception {
        paimon.write(paimon.create("t", orc().column("seen", INSTANT)), rows(WINTER, SUMMER, DECEMBER));
        moveTo("UTC");
        assertThatThrownBy(() -> query(SEEN, "UTC")).hasMessageContaining("timeZone");
        assertThat(query(SEEN, InTimeZone.ZONE)).containsExactly(WINTER, SUMMER, DECEMBER);
    }

    @Test
    void skiffsFilesInPaimonsTablesNameTheirZone() throws Exception {
        paimon.create("t", orc().column("seen", INSTANT).option("metadata.stats-mode", "none"));
        skiff.execute("INSERT INTO t VALUES ('" + SUMMER + "+00:00')");
        assertThat(paimon.rows("t")).containsExactly(SUMMER);
        moveTo("Asia/Shanghai");
        assertThat(query(SEEN, "UTC")).containsExactly(SUMMER);
    }

    @Test
    void writesAndCompactionsKeepTheShiftThatTheTablesJobExpects() throws Exception {
        moveTo("Asia/Shanghai");
        paimon.write(paimon.create("t", orc().column("seen", INSTANT)), rows(WINTER));
        moveTo("Europe/Paris");
        skiff.execute(
                "INSERT INTO t VALUES ('" + SUMMER + "+00:00')",
                "CALL sys.compact('default.t')",
                "INSERT INTO t VALUES ('" + DECEMBER + "+00:00')");
        assertThat(query(SEEN, "UTC")).containsExactly(WINTER, SUMMER, DECEMBER);
        moveTo("Asia/Shanghai");
        assertThat(paimon.rows("t")).containsExactly(WINTER, SUMMER, DECEMBER);
    }

    @Test
    void aNewTableHoldsTrueInstantsForPaimonToo() throws Exception {
        String skippedHour = "2024-03-10 02:30:00";
        skiff.execute(
                "CREATE TABLE t (seen TIMESTAMP_LTZ(6)) WITH ('file.format' = 'orc')",
                "INSERT INTO t VALUES ('" + skippedHour + "+00:00')");
        paimon.write(paimon.table("t"), rows(SUMMER));
        moveTo("Asia/Shanghai");
        assertThat(paimon.rows("t")).containsExactly(skippedHour, SUMMER);
        assertThat(query(SEEN, "UTC")).containsExactly(skippedHour, SUMMER);
    }

    /** Paimon hashes and bounds such a key by one calendar, and reads it by another. */
    @Test
    void aKeyBefore1582IsChangedWhereItIs() throws Exception {
        moveTo("UTC");
        Schema.Builder schema = orc().column("since", DataTypes.TIMESTAMP(3))
                .column("n", DataTypes.INT())
                .primaryKey("since")
                .option("bucket", "5");
        paimon.create("t", schema);
        for (String year : List.of("0001", "0900", "1500")) {
            paimon.write(
                    paimon.table("t"),
                    List.of(GenericRow.of(instant(year + "-01-01 00:00:00"), Integer.valueOf(year))));
        }
        skiff.execute("UPDATE t SET n = n + 1");
        assertThat(skiff.query("SELECT n FROM t ORDER BY n")).containsExactly("2", "901", "1501");
        assertThat(paimon.rows("t")).hasSize(3);
        skiff.execute("DELETE FROM t WHERE n > 0");
        assertThat(agreedRows("t")).isEmpty();
    }

    private List<String> query(String sql, String zone) throws SQLException {
        try (Skiff reader = Skiff.open(paimon.warehouse(), "timeZone=" + zone)) {
            return reader.query(sql);
        }
    }

    private static Schema.Builder orc() {
        return Schema.newBuilder().option("file.format", "orc");
    }

    private static List<GenericRow> rows(String... inUtc) {
        return Stream.of(inUtc).map(text -> GenericRow.of(instant(text))).toList();
    }

    private static Timestamp instant(String inUtc) {
        return Timestamp.fromInstant(Instant.parse(inUtc.replace(' ', 'T') + "Z"));
    }

    private static void moveTo(String zone) {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
    }
}
