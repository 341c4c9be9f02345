package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the format, a column keeps the whole of a value or the load fails. */
class LoadedValuesTest extends FileScenario {
    private record Kept(String value, String type, String stored) {}

    private record Lost(String value, String type) {}

    private static final List<Kept> KEPT = List.of(
            new Kept("2.00", "INT", "2"),
            new Kept("CAST(-0.0 AS DOUBLE)", "INT", "0"),
            new Kept("1.2500", "DECIMAL(5, 2)", "1.25"),
            new Kept("CAST(0.1 AS DOUBLE)", "DECIMAL(5, 2)", "0.1"),
            new Kept("CAST(0.1 AS FLOAT)", "DECIMAL(5, 2)", "0.1"),
            new Kept("CAST(0.1 AS DOUBLE)", "FLOAT", "0.1"),
            new Kept("1", "BOOLEAN", "true"),
            new Kept("'13 Apr 2026'", "DATE", "2026-04-13"),
            new Kept("TIMESTAMP '2026-09-01 00:00:00'", "DATE", "2026-09-01"),
            new Kept("CAST('2026-09-01 10:00:00.25' AS TIMESTAMP(9))", "TIMESTAMP(3)", "2026-09-01 10:00:00.25"),
            new Kept("'2026-09-01T10:00:00-04:00'", "TIMESTAMP", "2026-09-01 16:00:00"),
            new Kept("'1 Sep 2026 10:00Z'", "TIMESTAMP", "2026-09-01 12:00:00"),
            new Kept("CAST('2026-10-25 01:30:00Z' AS TIMESTAMP_LTZ(6))", "TIMESTAMP(0)", "2026-10-25 02:30:00"),
            new Kept("TIMESTAMP '2026-03-29 02:30:00'", "TIMESTAMP(0)", "2026-03-29 02:30:00"),
            new Kept("ARRAY[2.0, NULL]", "ARRAY<INT>", "[2, NULL]"),
            new Kept("ARRAY['a, b']", "STRING", "[\"a, b\"]"),
            new Kept("CAST(ROW(1, 2) AS ROW<b INT, a INT>)", "ROW<a INT, b INT, c INT>", "(2, 1, NULL)"),
            new Kept("CAST(ROW(1, 2) AS ROW<b INT, a INT>)", "ROW<a INT, b INT>", "(2, 1)"));

    private static final List<Lost> LOST = List.of(
            new Lost("1.75", "INT"),
            new Lost("CAST(1.75 AS DOUBLE)", "BIGINT"),
            new Lost("1.255", "DECIMAL(5, 2)"),
            new Lost("CAST(0.00001 AS DOUBLE)", "DECIMAL(5, 2)"),
            new Lost("'1.255'", "DECIMAL(30, 2)"),
            new Lost("'1255e-3'", "DECIMAL(5, 2)"),
            new Lost("'1.255 '", "DECIMAL(5, 2)"),
            new Lost("300", "TINYINT"),
            new Lost("2", "BOOLEAN"),
            new Lost("'abcd'", "VARCHAR(3)"),
            new Lost("1234", "VARCHAR(3)"),
            new Lost("x'00010203'", "VARBINARY(3)"),
            new Lost("TIMESTAMP '2026-09-01 10:00:00'", "DATE"),
            new Lost("'1 Sep 2026 0:01'", "DATE"),
            new Lost("TIMESTAMP '2026-09-01 10:00:00'", "TIME"),
            new Lost("TIMESTAMP '2026-09-01 10:00:00.1234'", "TIMESTAMP(3)"),
            new Lost("TIMESTAMP '2026-09-01 10:00:00.1234'", "TIMESTAMP_LTZ(3)"),
            new Lost("'2026-09-01 10:00:00.1234567891'", "TIMESTAMP(9)"),
            new Lost("'2026-09-01 10:00:00 BST'", "TIMESTAMP"),
            new Lost("TIME '10:00:00.5'", "TIME(0)"),
            new Lost("'10:00:00.1234'", "TIME(6)"),
            new Lost("ARRAY[1.75]", "ARRAY<INT>"),
            new Lost("ARRAY[1.0, NULL]", "ARRAY<INT NOT NULL>"),
            new Lost("MAP['1', 1, '01', 2]", "MAP<INT, INT>"),
            new Lost("CAST(ROW(1, 2) AS ROW<a INT, x INT>)", "ROW<a INT, b INT>"));

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "parquet", "arrow"})
    void aValueThatItsColumnHoldsIsLoaded(String format) throws Exception {
        for (Kept kept : KEPT) {
            Path file = export("SELECT " + kept.value() + " AS v", "in." + format);
            assertThat(load("v " + kept.type(), file)).as(kept.toString()).containsExactly(kept.stored());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "parquet", "arrow"})
    void aValueThatWouldLoseAPartIsRefusedWithItsPlace(String format) throws Exception {
        for (Lost lost : LOST) {
            Path file = export("SELECT " + lost.value() + " AS v", "in." + format);
            assertRefused(() -> load("v " + lost.type(), file), file + ", ", "column 'v'");
        }
    }

    @Test
    void valuesWithAndWithoutOffsetsMayShareAColumn() throws Exception {
        assertThat(load("t TIMESTAMP", csv("t\n2026-09-01T10:00:00Z\n2026-03-29 02:30:00\n")))
                .containsExactly("2026-09-01 12:00:00", "2026-03-29 02:30:00");
        assertThat(load("d DATE", csv("d\n2026-09-01T00:00:00Z\n2026-08-31T22:00:00Z\n")))
                .containsExactly("2026-09-01", "2026-09-01");
    }

    @Test
    void noCharacterIsReplacedAndNoMemberDropped() throws Exception {
        assertRefused(() -> load("v STRING", export("SELECT x'ff' AS v", "in.parquet")), "row 1", "UTF-8");
        assertRefused(() -> load("v STRING", write("in.jsonl", "{\"v\": \"\\udc01\"}")), "surrogate");
        assertRefused(() -> load("v ROW<a INT>", write("in.jsonl", "{\"v\": {\"a\": 1, \"A\": 2}}")), "twice");
    }

    @Test
    void anExportCutsNoTime() throws Exception {
        String query = "SELECT CAST('10:00:00.123456' AS TIME(6)) AS v";
        assertRefused(() -> export(query, "out.parquet"), "'v'", "10:00:00.123456");
        assertThat(export(query, "out.csv")).hasContent("v\n10:00:00.123456");
        assertRefused(() -> load("v TIME(6)", export(query, "out.arrow")), "10:00:00.123456");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "parquet", "arrow"})
    void foldersGiveTheColumnsThatTheirFilesLack(String format) throws Exception {
        export("SELECT 1 AS id", "in/dt=2026-09-01/shop=a%2Fb+c/part." + format);
        export("SELECT 2 AS id", "in/dt=2026-09-02/shop=__HIVE_DEFAULT_PARTITION__/part." + format);
        export("SELECT 3 AS id, DATE '2026-09-03' AS dt", "in/dt=20699/shop=d/part." + format);
        export("SELECT 4 AS id", "in/_temporary/dt=2026-09-04/part." + format);
        write("in/_SUCCESS", "");
        skiff.execute("CREATE TABLE sales (id INT, dt DATE NOT NULL, shop STRING) PARTITIONED BY (dt)");

        for (String target : List.of("sales", "sales (id)")) {
            skiff.execute("TRUNCATE TABLE sales", "COPY " + target + " FROM '" + folder + "/in/**'");
            assertThat(skiff.query("SELECT * FROM sales ORDER BY id"))
                    .containsExactly("1 | 2026-09-01 | a/b+c", "2 | 2026-09-02 | NULL", "3 | 2026-09-03 | d");
        }
        skiff.execute("CREATE TABLE days (id INT, dt DATE)");
        assertThat(warning("COPY days FROM '" + folder + "/in/**'")).contains("no column 'shop'");
    }

    @Test
    void aFileWithoutAHeaderMayLeaveOutItsFoldersColumns() throws Exception {
        Path file = write("dt=2026-09-01/part.csv", "1,a\n");
        assertThat(load("dt DATE, id INT, name STRING", file, "'date-format' = 'dd-MM-yyyy'"))
                .containsExactly("2026-09-01 | 1 | a");
        assertRefused(() -> load("dt INT, id INT, name STRING", file), "column 'dt'", "2026-09-01");
    }
}
