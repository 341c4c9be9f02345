package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** COPY INTO a folder, and exports by partition. */
class FolderExportTest extends FileScenario {
    @Test
    void paimonsStatementWritesAFolderInItsDialect() throws Exception {
        skiff.execute(
                "CREATE TABLE t (id INT, note STRING)", "INSERT INTO t VALUES (1, 'a \"b\" \\'), (2, NULL), (3, '')");
        Path out = folder.resolve("new/out");
        assertThat(skiff.query("COPY INTO '" + out + "' FROM t FILE_FORMAT = (TYPE = CSV)"))
                .containsExactly(out + " | 1 | 3");
        assertThat(content(out)).isEqualTo("1,\"a \\\"b\\\" \\\\\"\n2,\n3,\"\"\n");

        String again = "COPY INTO '" + out + "' FROM (SELECT id, 'x''y' AS n FROM t WHERE id = 1)"
                + " FILE_FORMAT = (TYPE = CSV, HEADER = TRUE, FIELD_DELIMITER = '\\t', QUOTE = '''', ESCAPE = '''')";
        assertRefused(() -> skiff.query(again), "already exists", "OVERWRITE");
        skiff.query(again + " OVERWRITE = TRUE");
        assertThat(content(out)).isEqualTo("id\tn\n1\t'x''y'\n");

        skiff.query(
                "COPY INTO '" + out + "' FROM (SELECT DATE '2026-01-02' AS d, [TIMESTAMP '2026-01-02 03:04:05'] AS t)"
                        + " FILE_FORMAT = (TYPE = JSON, DATE_FORMAT = 'dd.MM.yyyy', TIMESTAMP_FORMAT = 'HH:mm') OVERWRITE = TRUE");
        assertThat(content(out)).isEqualTo("{\"d\":\"02.01.2026\",\"t\":[\"03:04\"]}\n");
        assertThat(files(out.getParent())).hasSize(1);
    }

    @Test
    void valuesNeverBecomePathsAndLoadBack() throws Exception {
        skiff.execute(
                "CREATE TABLE t (id INT, k STRING, d DATE)",
                "INSERT INTO t SELECT id, k, DATE '2026-01-02' FROM (VALUES (1, '../../up'), (2, NULL), (3, ''), (4, 'a=b%2F'),"
                        + " (5, '..'), (6, 'x|y\\z'), (7, '../../up')) v(id, k)");
        Path out = folder.resolve("out");
        skiff.execute("COPY t TO '" + out + "' (FORMAT parquet, PARTITION_BY (k, D), COMPRESSION gzip)");
        assertThat(files(out).stream()
                        .map(file -> out.relativize(file).getName(0).toString()))
                .containsExactlyInAnyOrder(
                        "k=%2E.%2F..%2Fup",
                        "k=__HIVE_DEFAULT_PARTITION__", "k=", "k=a%3Db%252F", "k=%2E%2E", "k=x%7Cy%5Cz");
        assertThat(load("id INT, k STRING, d DATE", out + "/**"))
                .containsExactlyInAnyOrderElementsOf(skiff.query("SELECT * FROM t"));
    }

    @Test
    void partitionsThatSpanBatchesAndSpillGetOneFileEach() throws Exception {
        Path out = folder.resolve("out");
        skiff.execute("SET memory = '1mb'");
        assertThat(skiff.query("COPY INTO '" + out + "' FROM (SELECT i, i % 7 AS p FROM range(100000) r(i))"
                        + " PARTITION BY (p) FILE_FORMAT = (TYPE = CSV, HEADER = TRUE, COMPRESSION = ZSTD)"))
                .containsExactly(out + " | 7 | 100000");
        skiff.execute("CREATE TABLE t (i INT, p INT)", "COPY t FROM '" + out + "/*/*.csv.zst'");
        assertThat(skiff.query("SELECT count(DISTINCT i) FROM t WHERE i % 7 = p"))
                .containsExactly("100000");
    }

    @Test
    void aFileIsCompressedByItsNameOrItsOption() throws Exception {
        assertThat(load("a INT", export("SELECT 1 AS a", "a.jsonl.bz2"))).containsExactly("1");
        assertThat(load("a INT", export("SELECT 2 AS a", "a.csv", "COMPRESSION gzip"), "compression gzip"))
                .containsExactly("2");
        assertRefused(() -> export("SELECT 1", "a.csv.gz", "COMPRESSION zstd"), "leave out the .gz");
        assertRefused(() -> export("SELECT 1", "a.parquet", "COMPRESSION rar"), "rar", "snappy");
    }

    @Test
    void aFailureOrASlipCostsNoFiles() throws Exception {
        Path old = write("exports/out/p=1/old.csv", "kept");
        String target = " TO '" + folder.resolve("exports/out") + "' (FORMAT csv, OVERWRITE, PARTITION_BY ";
        assertRefused(
                () -> skiff.execute("COPY (SELECT i, repeat('x', i * 200) AS p FROM range(3) r(i))" + target + "p)"),
                "too long");
        assertRefused(() -> skiff.execute("COPY (SELECT 1 AS p)" + target + "p)"), "every column");
        assertRefused(() -> skiff.execute("COPY (SELECT 1 AS i, [1] AS p)" + target + "p)"), "cannot name a folder");
        assertRefused(() -> skiff.execute("COPY (SELECT 1 AS i, 2 AS p)" + target + "q)"), "'q'");
        assertThat(files(folder.resolve("exports"))).containsExactly(old);

        String into = "COPY INTO '" + folder + "' FROM (SELECT 1) ";
        assertRefused(() -> skiff.query(into + "FILE_FORMAT = (TYPE = CSV) OVERWRITE = TRUE"), "no export makes");
        assertRefused(() -> skiff.query(into + "FILE_FORMAT = (TYPE = ORC)"), "ORC");
        assertRefused(() -> skiff.query(into + "FILE_FORMAT = (TYPE = CSV, NULL_IF = ('a'))"), "NULL_IF");
        assertRefused(() -> skiff.query(into + "FILE_FORMAT = (TYPE = JSON, DATE_FORMAT = 'HH')"), "DATE_FORMAT");
        assertRefused(() -> skiff.query(into + "FILE_FORMAT = (TYPE = CSV) SINGLE = TRUE"), "SINGLE");
        assertRefused(() -> skiff.query(into), "FILE_FORMAT");
    }

    private static String content(Path out) throws IOException {
        assertThat(files(out)).hasSize(1);
        return Files.readString(files(out).get(0));
    }

    private static List<Path> files(Path below) throws IOException {
        try (Stream<Path> all = Files.walk(below)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
