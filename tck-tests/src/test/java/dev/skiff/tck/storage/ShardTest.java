package dev.skiff.tck.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The hidden column that divides a table among tasks. */
class ShardTest {
    private static final String PIN = "CALL sys.create_tag('default.t', 'filled')";
    private static final int TASKS = 8;
    private static final int ROWS = 480_000;
    private static final String VALUES =
            "i, i * 2654435761 % 1000003, 'a note on the number ' || CAST(i * 7919 % 1000033 AS STRING)";
    private static final String UNEQUAL_PARTITIONS =
            "INSERT INTO t SELECT " + VALUES + ", floor(sqrt(i * 1600e0 / $n)) FROM range($n) r(i)";
    // The files are a tenth of the usual size or less, so their pages and blocks are made smaller too.
    private static final String PARQUET =
            "'file.compression' = 'none', 'parquet.page.row.count.limit' = '2500', 'parquet.dictionary.page.size' = '16384'";
    private static final String ORC =
            "'file.format' = 'orc', 'file.compression' = 'none', 'orc.row.index.stride' = '2500'";

    @TempDir
    Path warehouse;

    /** A way to fill the table {@code t}; {@code $n} stands for the number of ids. */
    enum Filling {
        ONE_FILE(") WITH (" + PARQUET + ")", insert("true")),
        ORC_FILE(") WITH (" + ORC + ")", insert("true")),
        AVRO_FILE(") WITH ('file.format' = 'avro')", insert("true")),
        AVRO_PARTITIONS(", p INT) PARTITIONED BY (p) WITH ('file.format' = 'avro')", UNEQUAL_PARTITIONS),
        PARTITIONS(", p INT) PARTITIONED BY (p) WITH (" + PARQUET + ")", UNEQUAL_PARTITIONS),
        BUCKETS(keyed("id", 8, PARQUET), insert("true"), insert("i % 3 = 0")),
        OVERLAPPING_RUNS(keyed("id", 1, PARQUET), insert("true"), insert("i % 2 = 0"), insert("i % 3 = 0")),
        RUNS_OF_TEXT_AND_NUMBER(keyed("note, id", 1, PARQUET), insert("true"), insert("i % 2 = 0")),
        RUNS_THAT_BARELY_OVERLAP(keyed("id", 1, PARQUET), insert("i < $n / 2 + 9"), insert("i >= $n / 2")),
        ORC_RUNS(keyed("id", 1, ORC), insert("true"), insert("i % 2 = 0")),
        DELETION_VECTORS(
                ") WITH ('deletion-vectors.enabled' = 'true', " + PARQUET + ")",
                insert("true"),
                "DELETE FROM t WHERE id < $n / 2 AND id % 4 > 0"),
        KEYS_WITH_DELETION_VECTORS(
                keyed("id", 1, "'deletion-vectors.enabled' = 'true', " + PARQUET),
                insert("true"),
                insert("i < $n / 5"));

        private final String definition;
        private final List<String> changes;

        Filling(String definition, String... changes) {
            this.definition = definition;
            this.changes = List.of(changes);
        }

        void fill(Skiff skiff, int rows) throws SQLException {
            skiff.execute("CREATE TABLE t (id BIGINT, n BIGINT, note STRING" + definition);
            for (String change : changes) {
                skiff.execute(change.replace("$n", Integer.toString(rows)));
            }
        }

        private static String keyed(String key, int buckets, String options) {
            return ", PRIMARY KEY (%s) NOT ENFORCED) WITH ('bucket' = '%d', %s)".formatted(key, buckets, options);
        }

        private static String insert(String condition) {
            return "INSERT INTO t SELECT " + VALUES + " FROM range($n) r(i) WHERE " + condition;
        }
    }

    /** The condition of one of Spark's tasks, as Spark spells it. */
    static String share(int task) {
        int from = task * 1024 / TASKS;
        int to = from + 1024 / TASKS;
        return task == 0
                ? "\"_shard\" < " + to + " or \"_shard\" is null"
                : "\"_shard\" >= " + from + (task == TASKS - 1 ? "" : " AND \"_shard\" < " + to);
    }

    @ParameterizedTest
    @EnumSource(names = "AVRO_FILE", mode = EnumSource.Mode.EXCLUDE)
    void tasksGetEvenSharesAndTogetherFetchLittleMoreThanOneScan(Filling filling) throws Exception {
        try (FakeS3 s3 = new FakeS3()) {
            Store store = s3.store().newFolder();
            checkShares(
                    filling,
                    store,
                    (skiff, query) -> s3.takeLog().stream()
                            .filter(request -> request.method().equals("GET"))
                            .mapToLong(FakeS3.Request::answerBytes)
                            .sum());
        }
    }

    /** Only here can a task step from block to block without fetching them. */
    @Test
    void tasksShareAnAvroFileOnALocalDisk() throws Exception {
        checkShares(Filling.AVRO_FILE, new Store("local disk", warehouse.toString(), Map.of()), (skiff, query) -> {
            Matcher read = Pattern.compile("bytes read=(\\d+) kB")
                    .matcher(String.join("", skiff.query("EXPLAIN ANALYZE " + query)));
            assertThat(read.find()).isTrue();
            return 1000 * Long.parseLong(read.group(1));
        });
    }

    /** Tells the bytes that a query has just read. */
    private interface Meter {
        long bytes(Skiff skiff, String query) throws SQLException;
    }

    private record Scan(long rows, long checksum, long bytes) {}

    private static void checkShares(Filling filling, Store store, Meter meter) throws SQLException {
        try (Skiff skiff = store.connect()) {
            filling.fill(skiff, ROWS);
            skiff.execute(PIN);
        }
        List<Scan> shares = new ArrayList<>();
        // The first scan only takes what the filling has read off the meter.
        scan(store, "t WHERE id = 0", meter);
        Scan whole = scan(store, "t", meter);
        for (int task = 0; task < TASKS; task++) {
            shares.add(scan(store, "(SELECT *, _shard FROM t VERSION AS OF 'filled') t WHERE " + share(task), meter));
        }
        assertThat(shares.stream().mapToLong(Scan::rows).sum()).isEqualTo(whole.rows());
        assertThat(shares.stream().mapToLong(Scan::checksum).sum()).isEqualTo(whole.checksum());
        assertThat(shares)
                .allSatisfy(share -> assertThat(share.rows()).isCloseTo(whole.rows() / TASKS, withinPercentage(35)));
        assertThat(shares.stream().mapToLong(Scan::bytes).sum()).isLessThanOrEqualTo(whole.bytes() * 12 / 10);
    }

    /** On a connection of its own, as each of Spark's tasks has. */
    private static Scan scan(Store store, String from, Meter meter) throws SQLException {
        String query = "SELECT count(*), sum(id + n + length(note)) FROM " + from;
        try (Skiff skiff = store.with("threads", "1").connect()) {
            String[] answer = skiff.query(query).get(0).split(" \\| ");
            return new Scan(Long.parseLong(answer[0]), Long.parseLong(answer[1]), meter.bytes(skiff, query));
        }
    }

    @ParameterizedTest
    @EnumSource(
            names = {"AVRO_FILE", "AVRO_PARTITIONS", "ORC_FILE"},
            mode = EnumSource.Mode.EXCLUDE)
    void aRowsShardDependsOnTheSnapshotAlone(Filling filling) throws SQLException {
        String query = "SELECT id, _shard FROM t VERSION AS OF 'filled' WHERE %s ORDER BY id";
        Map<String, List<String>> expected = new LinkedHashMap<>();
        try (Skiff skiff = Skiff.open(warehouse, "disable=push_down")) {
            filling.fill(skiff, 3000);
            skiff.execute(PIN);
            for (String condition : List.of(
                    "true",
                    "id = 2000",
                    "id > 1700 AND n % 2 = 0",
                    "n < 100000 OR _shard IN (300, 700, 701)",
                    "_shard % 5 = 1",
                    "_shard IN (SELECT i * 9 FROM range(100) r(i))",
                    share(0),
                    share(3))) {
                expected.put(condition, skiff.query(query.formatted(condition)));
            }
            assertThat(expected.values()).noneMatch(List::isEmpty);
            assertThat(skiff.query("SELECT count(DISTINCT _shard / 128), count(*) - count(DISTINCT id) FROM t"))
                    .containsExactly("8 | 0");
        }
        for (String setting :
                List.of("threads=1", "threads=4&batchSize=7", "disable=raw_read,file_pruning,page_pruning,splitting")) {
            try (Skiff skiff = Skiff.open(warehouse, setting)) {
                for (Map.Entry<String, List<String>> each : expected.entrySet()) {
                    assertThat(skiff.query(query.formatted(each.getKey())))
                            .as("%s with %s", each.getKey(), setting)
                            .isEqualTo(each.getValue());
                    assertThat(skiff.query("SELECT count(*) FROM t VERSION AS OF 'filled' WHERE " + each.getKey()))
                            .containsExactly(Integer.toString(each.getValue().size()));
                }
            }
        }
    }
}
