package dev.skiff.tck.interop;

import static dev.skiff.tck.interop.PrunedRead.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.Predicate.Comparison;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.table.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each engine filters by the other's indexes, and finds the rows that it finds without them. */
class FileIndexTest extends SharedWarehouse {
    private static final String COLUMNS =
            "k INT, tiny TINYINT, small SMALLINT, big BIGINT, text STRING, day DATE, clock TIME(3),"
                    + " millis TIMESTAMP(3), micros TIMESTAMP(6), single FLOAT, wide DOUBLE, flag BOOLEAN, money DECIMAL(9, 2), raw BYTES,"
                    + " nanos TIMESTAMP(9), void INT";
    private static final String COMMON = "k,tiny,small,big,text,day,clock,millis,micros,single,wide,void";

    /** Even numbers from -60 to 58 and NULL, most of them twice, so that the odd ones lie within the statistics. */
    private static final String ROWS =
            "SELECT n, n, n * 100, n * 1000000000000, 'é' || CAST(n AS STRING), DATE '1970-01-01' + n * INTERVAL '1' DAY,"
                    + " TIME '12:00:00' + n * INTERVAL '1' SECOND, TIMESTAMP '1970-01-01 00:00:00.001' + n * INTERVAL '1' SECOND,"
                    + " TIMESTAMP '1970-01-01 00:00:00.000001' + n * INTERVAL '1' SECOND, n * 0.25, n * 0.5, n > 0, n * 0.25,"
                    + " CAST(CAST(n AS STRING) AS BYTES), TIMESTAMP '1970-01-01 00:00:00.000000001' + n * INTERVAL '1' SECOND, NULL"
                    + " FROM (SELECT NULLIF(i * 14 % 122 - 60, 60) AS n FROM generate_series(1, 110) g(i))";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "bloom-filter | raw,nanos | items | 200",
                "bitmap | flag,nanos | index-block-size | 64 b",
                "bitmap | flag,nanos | version | 1",
                "range-bitmap | flag,money | chunk-size | 40 b"
            })
    void bothEnginesTrustEachOthersIndexes(String kind, String more, String setting, String value) throws Exception {
        List<String> indexed = List.of((COMMON + "," + more).split(","));
        String options = "'file-index." + kind + ".columns' = '" + String.join(",", indexed)
                + "', 'parquet.enable.dictionary' = 'false'"
                + indexed.stream()
                        .map(column -> ", 'file-index." + kind + "." + column + "." + setting + "' = '" + value + "'")
                        .collect(Collectors.joining());
        skiff.execute(
                "CREATE TABLE ours (" + COLUMNS + ") WITH (" + options + ")",
                "CREATE TABLE theirs (" + COLUMNS + ") WITH (" + options + ")",
                "INSERT INTO ours " + ROWS);
        Table ours = paimon.table("ours");
        List<InternalRow> rows = read(ours, null);
        paimon.write(paimon.table("theirs"), rows);

        PredicateBuilder is = new PredicateBuilder(ours.rowType());
        for (String column : indexed) {
            int at = ours.rowType().getFieldIndex(column);
            List<Predicate> conditions = new ArrayList<>(List.of(is.isNull(at), is.isNotNull(at)));
            for (int row = 0; row < rows.size(); row += 55) {
                Object literal = InternalRow.createFieldGetter(ours.rowType().getTypeAt(at), at)
                        .getFieldOrNull(rows.get(row));
                if (literal != null) {
                    conditions.addAll(
                            List.of(is.equal(at, literal), is.notEqual(at, literal), is.lessThan(at, literal)));
                }
            }
            for (Predicate condition : conditions) {
                assertThat(read(ours, condition).stream().filter(condition::test))
                        .as("%s", condition)
                        .hasSize((int) rows.stream().filter(condition::test).count());
            }
        }
        for (String table : List.of("ours", "theirs")) {
            for (String condition : List.of(
                    "k = 4",
                    "k IN (-60, 5, 58)",
                    "k <> 4",
                    "k IS NULL",
                    "tiny < -8",
                    "small >= 5800",
                    "big > 3000000000000",
                    "text = 'é-2'",
                    "text <= 'é2'",
                    "day = DATE '1969-12-30'",
                    "clock = TIME '12:00:02'",
                    "millis = TIMESTAMP '1969-12-31 23:59:58.001'",
                    "micros < TIMESTAMP '1970-01-01 00:00:00'",
                    "wide = -0.0",
                    "flag",
                    "money BETWEEN 1 AND 1.25",
                    "raw = x'34'",
                    "nanos = TIMESTAMP '1970-01-01 00:00:02.000000001'",
                    "void IS NULL",
                    "k = 4 OR text = 'é6'")) {
                assertThat(skiff.query("SELECT k FROM " + table + " WHERE " + condition))
                        .as(table + ": " + condition)
                        .isNotEmpty()
                        .isEqualTo(skiff.query(
                                "SELECT k FROM ours /*+ OPTIONS('file-index.read.enabled' = 'false') */ WHERE "
                                        + condition));
            }
            assertThat(analyzed(table, "k = 5 AND text = 'é7'"))
                    .contains("files opened=0", "rows skipped by indexes=110");
        }
        assertThat(read(ours, PredicateBuilder.and(is.equal(0, 5), is.equal(3, 7_000_000_000_000L))))
                .isEmpty();
    }

    @Test
    void aBitmapSkipsRowsInsideAFile() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, code INT) WITH ('file-index.bitmap.columns' = 'code')",
                "INSERT INTO t SELECT i, CASE WHEN i IN (10, 9000) THEN 1 ELSE i % 2 * 2 END FROM generate_series(1, 10000) g(i)");

        assertThat(skiff.query("SELECT k FROM t WHERE code = 1")).containsExactly("10", "9000");
        assertThat(analyzed("t", "code = 1")).contains("rows skipped by indexes=9998");
    }

    @Test
    void oldFilesGetTheIndexesOfRenamedColumnsAndSurviveExpiry() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, s STRING) WITH ('deletion-vectors.enabled' = 'true')",
                "INSERT INTO t VALUES (1, 'a'), (2, 'z'), (3, 'a'), (9, 'c')",
                "DELETE FROM t WHERE k = 1",
                "ALTER TABLE t RENAME COLUMN s TO name");
        for (String columns : List.of("name", "k", "name", "name")) {
            skiff.execute(
                    "ALTER TABLE t SET ('file-index.bitmap.columns' = '" + columns + "')",
                    "CALL sys.rewrite_file_index('default.t')");
        }
        skiff.execute("CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1, retain_min => 1)");

        assertThat(skiff.query("SELECT snapshot_id FROM `t$snapshots`")).containsExactly("5");
        assertThat(agreedRows("t")).containsExactly("2 | z", "3 | a", "9 | c");
        assertThat(analyzed("t", "name = 'b'")).contains("files opened=0");
        Table table = paimon.table("t");
        assertThat(read(table, new PredicateBuilder(table.rowType()).equal(1, BinaryString.fromString("a"))))
                .hasSize(1);
    }

    @Test
    void aValueThatDoesNotMatchStillHidesAnOlderOneThatDoes() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY, s STRING) WITH ('bucket' = '1', 'file-index.bitmap.columns' = 'k,s')",
                "INSERT INTO t VALUES (1, 'm'), (2, 'm')",
                "INSERT INTO t VALUES (1, 'a'), (3, 'z')");

        assertThat(skiff.query("SELECT k FROM t WHERE s = 'm'")).containsExactly("2");
    }

    @Test
    void bothEnginesTrustEachOthersParquetBloomFilters() throws Exception {
        String definition = " (" + COLUMNS
                + ") WITH ('parquet.bloom.filter.enabled' = 'true', 'parquet.enable.dictionary' = 'false')";
        skiff.execute("CREATE TABLE ours" + definition, "CREATE TABLE theirs" + definition, "INSERT INTO ours " + ROWS);
        Table ours = paimon.table("ours");
        List<InternalRow> rows = read(ours, null);
        paimon.write(paimon.table("theirs"), rows);
        PredicateBuilder is = new PredicateBuilder(ours.rowType());

        assertThat(read(ours, is.equal(0, 5))).isEmpty();
        for (int n = -60; n < 60; n += 14) {
            assertThat(read(
                            ours,
                            PredicateBuilder.and(
                                    is.equal(0, n),
                                    is.equal(4, BinaryString.fromString("é" + n)),
                                    is.equal(10, n * 0.5))))
                    .isNotEmpty();
        }
        for (String table : List.of("ours", "theirs")) {
            assertThat(
                            skiff.query(
                                    "SELECT DISTINCT k FROM " + table
                                            + " WHERE k = -4 AND text = 'é-4' AND money = -1 AND big IN"
                                            + " (1, 2, 3, 4, -4000000000000) AND day = DATE '1969-12-28' AND millis = TIMESTAMP '1969-12-31 23:59:56.001'"))
                    .containsExactly("-4");
            assertThat(candidateRows(table, 4)).isPositive();
            assertThat(candidateRows(table, 5)).isZero();
        }
    }

    private long candidateRows(String table, int k) throws Exception {
        Location file = Location.of(Path.of(
                skiff.query("SELECT file_path FROM `" + table + "$files`").get(0)));
        try (DataFileReader reader = FileFormats.named("parquet", Map.of())
                .open(new LocalFileIo(), file, Files.size(Path.of(file.path())), TaskContext.standalone())) {
            return reader.candidateRows(new Comparison(new Field("k", SimpleType.INT), Operator.EQUAL, k))
                    .size();
        }
    }

    private String analyzed(String table, String condition) throws SQLException {
        return String.join("\n", skiff.query("EXPLAIN ANALYZE SELECT * FROM " + table + " WHERE " + condition));
    }
}
