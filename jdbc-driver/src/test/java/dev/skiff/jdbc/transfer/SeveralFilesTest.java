package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.jdbc.Progress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What all the functions that read files take: a list, differing columns, and columns from the path. */
class SeveralFilesTest extends FileScenario {
    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "parquet"})
    void filesAreMatchedByNameInTheOrderOfTheList(String format) throws Exception {
        Path first = export("SELECT 1 AS id, 'x' AS s", "z." + format);
        export("SELECT true AS ok, 2.5 AS id", "a." + format);
        String files = "SELECT * FROM read_" + format + "(['" + first + "', '" + folder + "/a.*']";
        assertThat(skiff.query(files + ", union_by_name => true)"))
                .containsExactly("1 | x | NULL", "2.5 | NULL | true");
        if (!format.equals("json")) {
            assertRefused(() -> skiff.query(files + ")"), "a." + format, "union_by_name");
        }
        assertRefused(() -> skiff.query("SELECT * FROM read_" + format + "(['" + first + "', NULL])"), "list");
        assertRefused(
                () -> skiff.query("SELECT * FROM read_" + format + "(['" + first + "', 'gone'])"), "no file", "gone");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "parquet"})
    void foldersAndNamesAreColumnsThatPruneFiles(String format) throws Exception {
        Path first = export("SELECT 1 AS id", "in/dt=2026-09-01/n=7/h=01/shop=a%2Fb/p." + format);
        export("SELECT 2 AS id", "in/dt=2026-09-02/n=10/h=10/shop=__HIVE_DEFAULT_PARTITION__/p." + format);
        export("SELECT 3 AS id", "in/dt=2026-09-03/id=9/p." + format);
        String files = " FROM read_" + format + "('" + folder + "/in/**'";
        String folders = files + ", hive_partitioning => true)";
        assertThat(skiff.query("SELECT *" + files + ")")).containsExactly("1", "2", "3");
        assertThat(skiff.query("SELECT id, dt + INTERVAL '1' DAY > DATE '2026-09-02', n + 1, h, shop" + folders))
                .containsExactly(
                        "1 | false | 8 | 01 | a/b", "2 | true | 11 | 10 | NULL", "3 | true | NULL | NULL | NULL");
        for (String condition : List.of("dt = '2026-09-02'", "n > 8", "shop IS NULL AND h IN ('10', '11')")) {
            assertThat(skiff.query("SELECT id" + folders + " WHERE " + condition))
                    .containsExactly("2");
            assertThat(String.join("\n", skiff.query("EXPLAIN SELECT id" + folders + " WHERE " + condition)))
                    .contains("files=1/3");
        }
        assertThat(skiff.query("SELECT COUNT(*)" + folders + " WHERE n = 7 OR id = 3"))
                .containsExactly("2");
        assertThat(skiff.query("SELECT *" + files + ", filename => true) WHERE id = 1"))
                .containsExactly("1 | " + first);
        assertThat(skiff.query("SELECT COUNT(DISTINCT source)" + files + ", filename => 'source')"))
                .containsExactly("3");
        assertRefused(() -> skiff.query("SELECT *" + files + ", filename => 'ID')"), "second column 'ID'");
    }

    @Test
    void theLastFileWinsAKey() throws Exception {
        for (int file = 0; file < 6; file++) {
            write(file + ".json", ("{\"id\": 1, \"n\": " + file + "}\n").repeat(file == 0 ? 40_000 : 1));
        }
        skiff.execute(
                "CREATE TABLE t (id BIGINT PRIMARY KEY, n BIGINT)",
                "INSERT INTO t SELECT * FROM read_json('" + folder + "/*.json')");
        assertThat(skiff.query("SELECT * FROM t")).containsExactly("1 | 5");
    }

    @Test
    void parquetTypesAreWidenedWithoutLoss() throws Exception {
        assertThat(union("CAST(1 AS INT)", "CAST(5000000000 AS BIGINT)")).containsExactly("1", "5000000000");
        assertThat(union("CAST(3 AS BIGINT)", "CAST(0.5 AS DOUBLE)")).containsExactly("3", "0.5");
        assertThat(union("DATE '2026-01-02'", "TIMESTAMP '2026-01-02 03:04:05.678'"))
                .containsExactly("2026-01-02 00:00:00", "2026-01-02 03:04:05.678");
        assertThat(union("1", "'007'")).containsExactly("1", "007");
        assertThat(union("CAST(0.5 AS DECIMAL(38, 30))", "CAST(12345678901 AS BIGINT)"))
                .endsWith("12345678901");
        assertThat(union("[CAST(ROW(1) AS ROW<a INT>)]", "[CAST(ROW('x', 2.5) AS ROW<b STRING, A DECIMAL(3, 1)>)]"))
                .containsExactly("[(1, NULL)]", "[(2.5, x)]");
        assertRefused(
                () -> union("9007199254740993", "CAST(0.5 AS DOUBLE)"), "a.parquet, column 'v'", "9007199254740993");
        assertRefused(() -> union("[1]", "1"), "b.parquet, column 'v'", "no type holds both");
    }

    @Test
    void progressCountsTheBytesOfEachPass() throws Exception {
        for (String format : List.of("csv", "json", "parquet")) {
            Path file = export("SELECT 1 AS id", "in." + format);
            try (Statement statement = skiff.connection().createStatement()) {
                statement.execute("CREATE TABLE t_" + format + " AS SELECT * FROM read_" + format + "('" + file + "')");
                Progress progress = statement.unwrap(Progress.class);
                long bytes = (format.equals("parquet") ? 1 : 2) * Files.size(file);
                assertThat(List.of(progress.bytesRead(), progress.bytesToRead()))
                        .containsExactly(bytes, bytes);
            }
        }
    }

    private List<String> union(String first, String second) throws Exception {
        export("SELECT " + first + " AS v", "a.parquet");
        export("SELECT " + second + " AS v", "b.parquet");
        return skiff.query("SELECT * FROM read_parquet('" + folder + "/*.parquet', union_by_name => true)");
    }
}
