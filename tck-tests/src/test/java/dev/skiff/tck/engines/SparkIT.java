package dev.skiff.tck.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.skiff.tck.Skiff;
import dev.skiff.tck.storage.FakeS3;
import dev.skiff.tck.storage.Servers;
import dev.skiff.tck.storage.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark's own JDBC source, with the jar given to it as {@code spark-submit --jars} does. */
class SparkIT {
    private static final int TASKS = 8;

    private static Path folder;
    private static ChildEngine spark;

    @BeforeAll
    static void start(@TempDir Path temporary) throws IOException {
        folder = temporary;
        List<String> flags = new ArrayList<>(EngineProgram.QUICK_START);
        flags.addAll(List.of(
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
                "-Duser.timezone=America/New_York",
                "-Dspark.driver.host=127.0.0.1",
                "-Dspark.driver.bindAddress=127.0.0.1",
                "-Dspark.ui.enabled=false",
                "-Dspark.sql.shuffle.partitions=2"));
        spark = EngineProgram.compile("spark", "SparkJob", folder)
                .start(
                        flags,
                        "org.apache.spark.deploy.SparkSubmit",
                        "--master=local[2]",
                        "--jars=" + Skiff.jar(),
                        "--class=SparkJob",
                        "spark-internal");
    }

    @AfterAll
    static void stop() {
        spark.close();
    }

    @Test
    void eightTasksGetTheRowsOfOneConnectionAndEachFetchesItsShare() throws Exception {
        try (FakeS3 s3 = new FakeS3()) {
            Store store = s3.store().newFolder();
            String totals = "SELECT count(*), count(DISTINCT id), sum(id % 1000 * amount), max(note) FROM orders";
            List<String> expected;
            try (Skiff skiff = store.connect()) {
                String insert =
                        "INSERT INTO orders SELECT i, i * %d %% 1000003, md5(CAST(i AS STRING)) FROM range(0, 1000000, %d) r(i)";
                skiff.execute(
                        "CREATE TABLE orders (id BIGINT PRIMARY KEY, amount BIGINT, note STRING) WITH ('bucket' = '2')",
                        insert.formatted(7919, 1),
                        insert.formatted(104729, 3),
                        "DELETE FROM orders WHERE id % 1000 = 7");
                String snapshot = skiff.query("SELECT max(snapshot_id) FROM orders$snapshots")
                        .get(0);
                sharded("orders", store, "SELECT *, _shard FROM orders VERSION AS OF " + snapshot);
            }
            s3.takeLog();
            try (Skiff skiff = store.connect()) {
                expected = skiff.query(totals);
                long oneScan = bytes(s3);
                skiff.execute("DELETE FROM orders WHERE id < 1000");
                s3.takeLog();

                assertThat(spark.ask("sql", totals)).isEqualTo(expected);
                long together = bytes(s3);
                assertThat(together).isBetween(oneScan * 9 / 10, oneScan * 12 / 10);
            }
            assertThat(spark.ask(
                            "sql",
                            "SELECT count(*), max(_shard) - min(_shard) FROM orders GROUP BY spark_partition_id()"))
                    .hasSize(TASKS)
                    .allSatisfy(task -> {
                        String[] figures = task.split(" \\| ");
                        assertThat(Long.parseLong(figures[0])).isCloseTo(999_000 / TASKS, withinPercentage(25));
                        assertThat(Long.parseLong(figures[1])).isLessThan(1024 / TASKS);
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(id BIGINT, n BIGINT)",
                "(id BIGINT PRIMARY KEY, n BIGINT) WITH ('bucket' = '1')",
                "(id BIGINT PRIMARY KEY, n BIGINT) WITH ('bucket' = '-1')",
                "(id BIGINT PRIMARY KEY, n BIGINT) WITH ('bucket' = '2', 'deletion-vectors.enabled' = 'true')"
            })
    void parallelWritesLoseNothing(String definition) throws Exception {
        Store store = local();
        try (Skiff skiff = store.connect()) {
            skiff.execute("CREATE TABLE t " + definition);
            spark.ask("write", "SELECT id, id * 3 AS n FROM range(0, 40000, 1, 8)", url(store), "t", "append");
            assertThat(skiff.query("SELECT count(*), count(DISTINCT id), sum(n) FROM t"))
                    .containsExactly("40000 | 40000 | 2399940000");
        }
    }

    @Test
    void typesSurviveATableThatSparkCreates() throws Exception {
        Store store = local();
        String values = """
                SELECT * FROM VALUES
                (1, true, -128Y, -32768S, 9223372036854775807L, 1.5F, 0.1D, 12345678901234567890.123456BD, 'São 漢',
                 X'00FF', DATE '1999-12-31', TIMESTAMP '2024-07-01 10:00:00.123456'),
                (2, null, null, null, null, null, null, null, null, null, null, null)
                AS v(id, flag, tiny, small, big, single, wide, exact, words, bytes, day, moment)""";
        spark.ask("write", "SELECT 1 AS other", url(store), "t", "errorifexists");
        spark.ask("write", values, url(store), "t", "overwrite");
        try (Skiff skiff = store.connect()) {
            assertThat(skiff.query("SELECT * FROM t WHERE id = 1"))
                    .containsExactly(
                            "1 | true | -128 | -32768 | 9223372036854775807 | 1.5 | 0.1 | 12345678901234567890.123456"
                                    + " | São 漢 | x'00ff' | 1999-12-31 | 2024-07-01 10:00:00.123456");
        }
        sharded("typed", store, "SELECT *, _shard FROM t" + latest(store));
        assertThat(spark.ask("sql", "SELECT * EXCEPT (_shard) FROM typed EXCEPT ALL (" + values + ")"))
                .isEmpty();
        assertThat(spark.ask("sql", "SELECT count(*) FROM typed")).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void typesSurviveInEachFormatBesideSparksOwnLibraries(String format) throws Exception {
        Store store = local();
        String columns = """
                (id INT, flag BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, single FLOAT, wide DOUBLE, exact DECIMAL(30, 6),
                 words STRING, code VARCHAR(5), bytes BYTES, day DATE, clock TIMESTAMP(6), moment TIMESTAMP_LTZ(6))""";
        try (Skiff skiff = store.with("timeZone", "UTC").connect()) {
            // By default, Paimon's ORC files shift an instant between JVMs in different zones, as these two are.
            for (String table : List.of("t", "copy")) {
                skiff.execute("CREATE TABLE " + table + columns + " WITH ('file.format' = '" + format
                        + "', 'orc.timestamp-ltz.legacy.type' = 'false')");
            }
            skiff.execute("""
                    INSERT INTO t VALUES (1, true, -128, -32768, 9223372036854775807, 1.5, 0.1, 12345678901234567890.123456,
                    'São 漢', 'ab', X'00FF', '1999-12-31', '2024-01-02 03:04:05.678901', '2024-07-01 14:00:00.123456')""", "INSERT INTO t (id) VALUES (2)");
            sharded("source", store, "SELECT *, _shard FROM t" + latest(store));
            assertThat(spark.ask("sql", """
                    SELECT flag, tiny, small, big, single, wide, exact, words, code, hex(bytes), day, clock, moment FROM source
                    WHERE clock > '2024-01-02 03:00:00' AND day = '1999-12-31' AND words LIKE 'S%' AND flag AND code IN ('ab', 'c')"""))
                    .containsExactly(
                            "true | -128 | -32768 | 9223372036854775807 | 1.5 | 0.1 | 12345678901234567890.123456 | São 漢"
                                    + " | ab | 00FF | 1999-12-31 | 2024-01-02 03:04:05.678901 | 2024-07-01 10:00:00.123456");
            spark.ask("write", "SELECT * EXCEPT (_shard) FROM source", url(store), "copy", "append");
            assertThat(skiff.query("SELECT * FROM copy ORDER BY id"))
                    .isEqualTo(skiff.query("SELECT * FROM t ORDER BY id"));
        }
    }

    @Test
    void anOverwriteKeepsTheKeyAndTheHistory() throws Exception {
        Store store = local();
        try (Skiff skiff = store.connect()) {
            skiff.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, note VARCHAR(9), n INT) WITH ('bucket' = '2')",
                    "INSERT INTO t VALUES (9, 'old', 9)");
            List<String> definition = skiff.query("SHOW CREATE TABLE t");
            for (String note : List.of("first", "second")) {
                spark.ask(
                        "write",
                        "SELECT 1 AS N, '" + note + "' AS note, id FROM range(2)",
                        url(store),
                        "t",
                        "overwrite");
                assertThat(skiff.query("SELECT * FROM t ORDER BY id"))
                        .containsExactly("0 | " + note + " | 1", "1 | " + note + " | 1");
            }
            assertThat(skiff.query("SHOW CREATE TABLE t")).isEqualTo(definition);

            assertThatThrownBy(() -> spark.ask("write", "SELECT 1 AS n", url(store), "t", "overwrite"))
                    .hasMessageContaining("Cannot overwrite t");
            assertThat(skiff.query("TABLE t")).hasSize(2);

            spark.ask(
                    "write", "SELECT 1 AS id, 1.25 AS n, true AS `a, \"b` FROM range(2)", url(store), "t", "overwrite");
            assertThat(skiff.query("SELECT id, n, `a, \"b` FROM t")).containsExactly("1 | 1.25 | true");
            assertThat(skiff.query("SELECT note FROM t VERSION AS OF 1")).containsExactly("old");

            String catalog = "SET spark.sql.catalog.lake";
            spark.ask("sql", catalog + "=org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog");
            spark.ask("sql", catalog + ".driver=dev.skiff.jdbc.SkiffDriver");
            spark.ask("sql", catalog + ".url=" + url(store));
            spark.ask("sql", "DROP TABLE lake.default.t");
            assertThat(skiff.query("SHOW TABLES")).isEmpty();
        }
    }

    /** The first reading is one that Spark's zone skips. */
    @Test
    void aWallClockReadingDoesNotShift() throws Exception {
        Store store = local();
        List<String> readings = List.of("2026-03-08 02:30:00.000001", "2026-07-01 10:00:00", "1500-01-02 03:04:05");
        for (String reading : readings) {
            spark.ask("write", "SELECT TIMESTAMP_NTZ '" + reading + "' AS clock", url(store), "t", "append");
        }
        try (Skiff skiff = store.connect()) {
            assertThat(skiff.query("SELECT CAST(clock AS STRING) FROM t"))
                    .containsExactlyInAnyOrderElementsOf(readings);
        }
        spark.ask("sql", """
                CREATE OR REPLACE TEMPORARY VIEW clocks USING jdbc OPTIONS (driver 'dev.skiff.jdbc.SkiffDriver', url '%s',
                  dbtable '(SELECT clock, now() AS moment FROM t)', preferTimestampNTZ true)""".formatted(url(store)));
        for (String reading : readings) {
            assertThat(spark.ask(
                            "sql", "SELECT string(clock), typeof(moment) FROM clocks WHERE clock = '" + reading + "'"))
                    .containsExactly(reading + " | timestamp");
        }
    }

    @Test
    void nestedValuesTravelAsJson() throws Exception {
        Store store = local();
        try (Skiff skiff = store.connect()) {
            skiff.execute("CREATE TABLE t (tags ARRAY<STRING>)", "INSERT INTO t VALUES (ARRAY['a', 'b'])");
        }
        sharded("nested", store, "SELECT to_json(tags) AS tags, _shard FROM t" + latest(store));
        assertThat(spark.ask("sql", "SELECT from_json(tags, 'ARRAY<STRING>')[1] FROM nested"))
                .containsExactly("b");
    }

    @Test
    void hdfsIsReachedThroughSparksOwnHadoop() throws Exception {
        try (Servers servers = new Servers(folder)) {
            Store store = servers.startHdfs().newFolder();
            spark.ask("write", "SELECT id FROM range(0, 1000, 1, 4)", url(store), "t", "append");
            sharded("numbers", store, "SELECT *, _shard FROM t" + latest(store));
            assertThat(spark.ask("sql", "SELECT count(*), sum(id) FROM numbers"))
                    .containsExactly("1000 | 499500");
        }
    }

    private static String latest(Store store) throws Exception {
        try (Skiff skiff = store.connect()) {
            return " VERSION AS OF "
                    + skiff.query("SELECT max(snapshot_id) FROM t$snapshots").get(0);
        }
    }

    private static void sharded(String view, Store store, String query) throws Exception {
        spark.ask("sql", """
                CREATE OR REPLACE TEMPORARY VIEW %s USING jdbc OPTIONS (
                  driver 'dev.skiff.jdbc.SkiffDriver', url '%s', dbtable '(%s)',
                  partitionColumn '_shard', lowerBound 0, upperBound 1024, numPartitions %d)""".formatted(view, url(store), query, TASKS));
    }

    private static Store local() {
        return new Store("local disk", folder.toString(), Map.of()).newFolder();
    }

    private static String url(Store store) {
        return "jdbc:paimon:" + store.url()
                + store.properties().entrySet().stream()
                        .map(Object::toString)
                        .collect(Collectors.joining("&", "?", ""));
    }

    private static long bytes(FakeS3 s3) {
        return s3.takeLog().stream().mapToLong(FakeS3.Request::answerBytes).sum();
    }
}
