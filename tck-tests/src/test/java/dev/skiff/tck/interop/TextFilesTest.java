package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose {@code file.format} is CSV or JSON, written by each engine and read by both. */
class TextFilesTest extends SharedWarehouse {
    private static final String SCALARS = """
            b BOOLEAN, ti TINYINT, si SMALLINT, i INT, bi BIGINT, f FLOAT, d DOUBLE, n DECIMAL(38, 10), s STRING, c CHAR(3),
            bin BYTES, dt DATE, t TIME(3), ts TIMESTAMP(0), ts9 TIMESTAMP(9), ltz TIMESTAMP_LTZ(3)""";
    private static final String SCALAR_VALUES = """
            TRUE, -128, 32767, -2147483648, 9223372036854775807, 0.1, CAST('-Infinity' AS DOUBLE), -0.0000000001, ' "a", é😀 ', 'x',
            x'00ff', DATE '0001-01-01', TIME '23:59:00.010', TIMESTAMP '9999-12-31 00:00:00',
            TIMESTAMP '1969-12-31 23:59:59.999999999', TIMESTAMP '2026-06-01 01:30:00.5'""";
    private static final String NESTED = """
            , a ARRAY<STRING>, m MAP<DATE, ARRAY<DECIMAL(5, 1)>>, mt MAP<TIME(0), TIMESTAMP(3)>, r ROW<x DOUBLE, y ROW<z BYTES>>""";
    private static final String NESTED_VALUES = """
            , ARRAY['', NULL, 'two
            lines\\'], MAP[DATE '2024-02-29', ARRAY[1.5]], MAP[TIME '01:02:03', TIMESTAMP '2024-01-01 10:00:00'], ROW(1E-300, ROW(x'01'))""";

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json"})
    void everyTypeGoesBothWays(String format) throws Exception {
        boolean nests = format.equals("json");
        String columns = "(" + SCALARS + (nests ? NESTED : "") + ")";
        for (String table : List.of("plain", "ours", "theirs")) {
            skiff.execute("CREATE TABLE " + table + columns
                    + (table.equals("plain") ? "" : " WITH ('file.format' = '" + format + "')"));
        }
        skiff.execute(
                "INSERT INTO plain VALUES (" + SCALAR_VALUES + (nests ? NESTED_VALUES : "") + ")",
                "INSERT INTO plain (s) VALUES (NULL)",
                "INSERT INTO ours SELECT * FROM plain");
        paimon.write(paimon.table("theirs"), rowsOf(paimon.table("plain")));

        assertThat(agreedRows("ours")).hasSize(2).isEqualTo(agreedRows("plain")).isEqualTo(agreedRows("theirs"));
    }

    @ParameterizedTest
    @CsvSource({
        "csv,none,.csv",
        "csv,gzip,.csv.gz",
        "json,bzip2,.json.bz2",
        "csv,deflate,.csv.deflate",
        "json,snappy,.json.snappy",
        "csv,lz4,.csv.lz4"
    })
    void tablesTakeTurnsUnderEachCodec(String format, String codec, String ending) throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT"
                        + (format.equals("json")
                                ? " PRIMARY KEY, v STRING) WITH ('bucket' = '1', "
                                : ", v STRING) WITH (")
                        + "'file.format' = '" + format + "', 'file.compression' = '" + codec + "')",
                "INSERT INTO t SELECT n, 'ours ' || n FROM generate_series(1, 10000) AS g(n)");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(20000, BinaryString.fromString("theirs"))));
        skiff.execute("DELETE FROM t WHERE k = 2", "ALTER TABLE t RENAME v TO w");

        assertThat(skiff.query("SELECT w FROM t WHERE k IN (2, 5000, 20000) ORDER BY k"))
                .containsExactly("ours 5000", "theirs");
        assertThat(skiff.query("SELECT file_path FROM t$files")).allMatch(path -> path.endsWith(ending));
        assertThat(skiff.query("SELECT DISTINCT file_format FROM t$files")).containsExactly(format);
        skiff.execute("CALL sys.compact('default.t')");
        List<String> theirs = paimon.rows("t");
        assertThat(theirs.size()).isEqualTo(10_000);
        assertThat(skiff.query("SELECT * FROM t").stream().sorted().toList().equals(theirs))
                .isTrue();
    }

    /** Paimon itself would need Hadoop's native library. */
    @Test
    void zstdFilesAreOrdinaryFrames() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, v STRING) WITH ('file.format' = 'csv', 'file.compression' = 'zstd')",
                "INSERT INTO t VALUES (1, 'a')");
        Path file = Path.of(skiff.query("SELECT file_path FROM t$files").get(0));
        try (InputStream text = new com.github.luben.zstd.ZstdInputStream(Files.newInputStream(file))) {
            assertThat(text).hasContent("1,a");
        }
        assertThat(file.toString()).endsWith(".csv.zst");
        assertThat(skiff.query("SELECT * FROM t")).containsExactly("1 | a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'csv.null-literal' = '\\N'",
                "'csv.include-header' = 'true', 'csv.field-delimiter' = '\t', 'csv.line-delimiter' = '\r\n'",
                "'field-delimiter' = ';', 'csv.quote-character' = '''', 'csv.escape-character' = '^', 'csv.line-delimiter' = '|~'"
            })
    void awkwardTextsSurviveEachDialect(String options) throws Exception {
        skiff.execute(
                "CREATE TABLE t (a STRING, b STRING) WITH ('file.format' = 'csv', " + options + ")",
                "CREATE TABLE plain (a STRING, b STRING)");
        Random random = new Random(7);
        try (PreparedStatement insert = skiff.connection().prepareStatement("INSERT INTO plain VALUES (?, ?)")) {
            for (int row = 0; row < 500; row++) {
                insert.setString(1, random.nextInt(9) == 0 ? null : text(random, "\uFEFF\"'\\^,;\t a"));
                insert.setString(2, random.nextInt(9) == 0 ? null : text(random, "\"'\\^,;\t b"));
                insert.addBatch();
            }
            insert.executeBatch();
        }
        skiff.execute("INSERT INTO t SELECT * FROM plain");

        assertThat(agreedRows("t")).isEqualTo(paimon.rows("plain"));
    }

    /** Paimon does not escape a backslash when it writes, and drops it when it reads. */
    @Test
    void paimonsOwnCsvIsReadAsPaimonReadsIt() throws Exception {
        skiff.execute("CREATE TABLE t (a STRING, k INT) WITH ('file.format' = 'csv')");
        Random random = new Random(8);
        paimon.write(
                paimon.table("t"),
                IntStream.range(0, 300)
                        .mapToObj(k -> GenericRow.of(
                                BinaryString.fromString(text(random, k % 2 == 0 ? "\\, a" : "\", a") + "z"), k))
                        .toList());

        assertThat(agreedRows("t")).hasSize(300);
    }

    @Test
    void whatWouldNotComeBackIsRefused() throws Exception {
        skiff.execute(
                "CREATE TABLE c (s STRING) WITH ('file.format' = 'csv')",
                "CREATE TABLE j (s STRING) WITH ('file.format' = 'json', 'json.line-delimiter' = '|')",
                "INSERT INTO c VALUES (' '), (NULL)");
        Map.of(
                        "INSERT INTO c VALUES ('')",
                        "csv.null-literal",
                        "INSERT INTO c VALUES ('a\nb')",
                        "csv.line-delimiter",
                        "INSERT INTO j VALUES ('a|b')",
                        "json.line-delimiter",
                        "ALTER TABLE c SET ('csv.field-delimiter' = ';')",
                        "csv.field-delimiter",
                        "ALTER TABLE c ADD a ARRAY<INT>",
                        "ARRAY",
                        "CREATE TABLE x (k INT PRIMARY KEY) WITH ('file.format' = 'csv')",
                        "primary key",
                        "CREATE TABLE x (m MAP<BYTES, INT>) WITH ('file.format' = 'json')",
                        "MAP",
                        "CREATE TABLE x (k INT) WITH ('file.format' = 'csv', 'csv.field-delimiter' = '||')",
                        "one character",
                        "CREATE TABLE x (k INT) WITH ('file.format' = 'csv', 'file.compression' = 'lzo')",
                        "lzo")
                .forEach((sql, cause) ->
                        assertThatThrownBy(() -> skiff.execute(sql)).as(sql).hasMessageContaining(cause));

        assertThat(agreedRows("c")).hasSize(2);
        assertThat(agreedRows("j")).isEmpty();
    }

    @Test
    void aFileThatPaimonGarbledIsReportedAsDamaged() throws Exception {
        Map<String, String> causes = Map.of("a\nb", "has 2 rows, but its manifest says 1", "a,\\", "in record 1");
        for (Map.Entry<String, String> garbled : causes.entrySet()) {
            skiff.execute("DROP TABLE IF EXISTS t", "CREATE TABLE t (s STRING, k INT) WITH ('file.format' = 'csv')");
            paimon.write(paimon.table("t"), List.of(GenericRow.of(BinaryString.fromString(garbled.getKey()), 1)));

            assertThatThrownBy(() -> skiff.query("SELECT * FROM t")).hasMessageContaining(garbled.getValue());
        }
    }

    private static String text(Random random, String alphabet) {
        return random.ints(1 + random.nextInt(5), 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(Collectors.joining());
    }

    private static List<InternalRow> rowsOf(Table table) throws IOException {
        InternalRowSerializer copier = new InternalRowSerializer(table.rowType());
        List<InternalRow> rows = new ArrayList<>();
        ReadBuilder read = table.newReadBuilder();
        read.newRead().createReader(read.newScan().plan()).forEachRemaining(row -> rows.add(copier.copy(row)));
        return rows;
    }
}
