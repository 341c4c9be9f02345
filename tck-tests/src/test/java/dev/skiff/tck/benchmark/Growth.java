package dev.skiff.tck.benchmark;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import dev.skiff.tck.benchmark.GrowthTimer.Need;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * The same work at one and at ten times the rows, overlapping files, partitions, files and snapshots. It runs in a JVM of its own with a small
 * heap, and fails if that runs out.
 */
public final class Growth {
    private static final String HEAP = "192m";
    private static final String BUDGET = "64mb";
    private static final int ROWS = 300_000;
    private static final int RUNS = 20;
    private static final int ROWS_PER_RUN = 10_000;
    private static final int PARTITIONS = 200;
    private static final int FILES = 10_000;
    private static final int SNAPSHOTS = 100;

    /** Times its operations on a table of the given size. */
    private interface Dimension {
        void measure(int size, GrowthTimer timer) throws Exception;
    }

    private Growth() {}

    static void measure() throws Exception {
        for (int files : List.of(FILES, 10 * FILES)) {
            ManyFiles tables = new ManyFiles(files / ManyFiles.FILES_PER_PARTITION, ManyFiles.Layout.CLUSTERED);
            try (Paimon paimon = Paimon.open(Datasets.scratch("growth-files-" + files))) {
                tables.createAppendTable(paimon, "plain");
                tables.createKeyedTable(paimon, "keyed", Map.of("deletion-vectors.enabled", "true"));
            }
        }
        System.out.println("growth, in a heap of " + HEAP + " with a memory budget of " + BUDGET);
        JavaProcess child = JavaProcess.run(
                "",
                List.of(
                        "-Xmx" + HEAP,
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"),
                        "-Dskiff.jar=" + Skiff.jar(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Growth.class.getName()));
        System.out.print(child.out());
        if (child.status() != 0) {
            throw new AssertionError(child.err());
        }
    }

    public static void main(String[] args) throws Exception {
        compare("rows", ROWS, Growth::rows);
        compare("overlapping files", RUNS, Growth::runs);
        compare("partitions", PARTITIONS, Growth::partitions);
        compare("files", FILES, Growth::files);
        compare("snapshots", SNAPSHOTS, Growth::snapshots);
    }

    /** The smaller size runs first to warm up and again last, so that the JIT cannot flatter the larger. */
    private static void compare(String name, int size, Dimension dimension) throws Exception {
        GrowthTimer small = new GrowthTimer();
        GrowthTimer large = new GrowthTimer();
        dimension.measure(size, new GrowthTimer());
        dimension.measure(10 * size, large);
        dimension.measure(size, small);
        System.out.printf("growth from %,d to %,d %s%n", size, 10 * size, name);
        large.printAgainst(small);
    }

    private static void rows(int rows, GrowthTimer timer) throws Exception {
        Path warehouse = Datasets.scratch("growth");
        try (Skiff skiff = open(warehouse)) {
            skiff.execute("CREATE TABLE t (id BIGINT PRIMARY KEY, n BIGINT, address STRING) WITH ('bucket' = '2')");
            String load =
                    "INSERT INTO t SELECT i * 7368787 %% %d, i, CAST(i * 104729 AS STRING) || ' Harbour Road, by the old quay' FROM range(%d) r(i)";
            timer.once("load", Need.LINEAR, () -> skiff.execute(load.formatted(rows, rows)));
            skiff.execute("CALL sys.compact('t')");
            timer.query("scan", Need.LINEAR, skiff, "SELECT SUM(n), MAX(address) FROM t");
            skiff.execute(load.formatted(rows, rows / 4));
            timer.query("merge", Need.LINEAR, skiff, "SELECT SUM(n), MAX(address) FROM t");
            timer.repeated(
                    "key lookup", Need.FLAT, i -> skiff.query("SELECT * FROM t WHERE id = " + i * 104_729L % rows));
            timer.repeated(
                    "connect and look up", Need.FLAT, i -> firstQuery(warehouse, "SELECT * FROM t WHERE id = 77"));
            timer.once("full compaction", Need.LINEAR, () -> skiff.execute("CALL sys.compact('t')"));
            timer.repeated("one-row commit", Need.FLAT, i -> skiff.execute("INSERT INTO t VALUES (" + i + ", 0, '')"));
            timer.repeated("one-row update", Need.FLAT, i -> skiff.execute("UPDATE t SET n = n + 1 WHERE id = " + i));
        }
    }

    /** One bucket that nobody has compacted, in which each file has keys from the whole range. */
    private static void runs(int runs, GrowthTimer timer) throws Exception {
        try (Skiff skiff = open(Datasets.scratch("growth"))) {
            skiff.execute(
                    "CREATE TABLE t (id BIGINT PRIMARY KEY, n BIGINT, address STRING) WITH ('bucket' = '1', 'write-only' = 'true')");
            for (int run = 0; run < runs; run++) {
                skiff.execute(
                        "INSERT INTO t SELECT i * %d + %d, i, CAST(i * 104729 AS STRING) || ' Harbour Road' FROM range(%d) r(i)"
                                .formatted(runs, run, ROWS_PER_RUN));
            }
            timer.query("scan", Need.LINEAR, skiff, "SELECT SUM(n), MAX(address) FROM t");
            timer.once("full compaction", Need.LINEAR, () -> skiff.execute("CALL sys.compact('t')"));
        }
    }

    /** One commit makes them all, so they share a manifest, which a new connection has to go through. */
    private static void partitions(int partitions, GrowthTimer timer) throws Exception {
        Path warehouse = Datasets.scratch("growth");
        try (Skiff skiff = open(warehouse)) {
            skiff.execute(
                    "CREATE TABLE t (p INT, id BIGINT, n BIGINT, PRIMARY KEY (p, id)) PARTITIONED BY (p) WITH ('bucket' = '1')");
            String load = "INSERT INTO t SELECT CAST(i %% %d AS INT), i, i FROM range(%d) r(i)"
                    .formatted(partitions, 50 * partitions);
            timer.once("load", Need.LINEAR, () -> skiff.execute(load));
            timer.query("scan", Need.LINEAR, skiff, "SELECT SUM(n) FROM t");
            timer.query("one-partition query", Need.FLAT, skiff, "SELECT SUM(n) FROM t WHERE p = 7");
            timer.query("key lookup", Need.FLAT, skiff, "SELECT n FROM t WHERE p = 7 AND id = 7");
            timer.repeated(
                    "connect and query", Need.LINEAR, i -> firstQuery(warehouse, "SELECT SUM(n) FROM t WHERE p = 7"));
            timer.query(
                    "$partitions", Need.LINEAR, skiff, "SELECT MAX(`partition`), SUM(record_count) FROM t$partitions");
            timer.once("overwrite", Need.LINEAR, () -> skiff.execute(load.replace("INTO", "OVERWRITE")));
            timer.repeated("one-row commit", Need.FLAT, i -> skiff.execute("INSERT INTO t VALUES (" + i + ", -1, 0)"));
            timer.repeated(
                    "dropping a partition",
                    Need.FLAT,
                    i -> skiff.execute("ALTER TABLE t DROP PARTITION (p = " + i + ")"));
            timer.once("removing orphans", Need.LINEAR, () -> skiff.execute("CALL sys.remove_orphan_files('t')"));
        }
    }

    /** Each of a hundred manifests has a hundredth of the partitions, and each partition has a hundred files. */
    private static void files(int files, GrowthTimer timer) throws Exception {
        Path warehouse = Datasets.ROOT.resolve("growth-files-" + files);
        String where = " WHERE dt = '" + ManyFiles.partition(0) + "'";
        try (Skiff skiff = open(warehouse)) {
            timer.query("one-partition query", Need.FLAT, skiff, "SELECT SUM(amount) FROM plain" + where);
            timer.query("key lookup", Need.FLAT, skiff, "SELECT * FROM keyed" + where + " AND id = 77");
            timer.repeated(
                    "connect and look up",
                    Need.FLAT,
                    i -> firstQuery(warehouse, "SELECT * FROM keyed" + where + " AND id = 77"));
            // Only the smaller table's manifests fit into the cache, so these start without it.
            timer.repeated(
                    "connect and COUNT(*)", Need.LINEAR, i -> firstQuery(warehouse, "SELECT COUNT(*) FROM plain"));
            timer.repeated(
                    "connect and $files",
                    Need.LINEAR,
                    i -> firstQuery(warehouse, "SELECT MAX(file_path), SUM(record_count) FROM plain$files"));
            timer.repeated(
                    "connect and $partitions",
                    Need.LINEAR,
                    i -> firstQuery(warehouse, "SELECT MAX(record_count) FROM plain$partitions"));
            String row = " (dt, id) VALUES ('today', 1)";
            timer.repeated("one-row commit", Need.FLAT, i -> skiff.execute("INSERT INTO plain" + row));
            timer.repeated("the same, deletion vectors", Need.FLAT, i -> skiff.execute("INSERT INTO keyed" + row));
            timer.repeated(
                    "one-row update",
                    Need.FLAT,
                    i -> skiff.execute("UPDATE plain SET amount = 0" + where + " AND id = " + i));
        }
    }

    private static void snapshots(int commits, GrowthTimer timer) throws Exception {
        Path warehouse = Datasets.scratch("growth");
        try (Skiff skiff = open(warehouse)) {
            skiff.execute("CREATE TABLE t (id INT PRIMARY KEY, n INT) WITH ('bucket' = '1')");
            for (int i = 0; i < commits; i++) {
                skiff.execute("INSERT INTO t VALUES (" + i % 10 + ", " + i + ")");
            }
            String middle = skiff.query("SELECT CAST(commit_time AS STRING) FROM t$snapshots WHERE snapshot_id = 50")
                    .get(0);
            timer.query("travel by id", Need.FLAT, skiff, "SELECT SUM(n) FROM t VERSION AS OF 50");
            timer.query("travel by time", Need.FLAT, skiff, "SELECT SUM(n) FROM t TIMESTAMP AS OF '" + middle + "'");
            timer.repeated("connect and query", Need.FLAT, i -> firstQuery(warehouse, "SELECT SUM(n) FROM t"));
            timer.query("$snapshots", Need.LINEAR, skiff, "SELECT MAX(commit_time) FROM t$snapshots");
            timer.repeated("one-row commit", Need.FLAT, i -> skiff.execute("INSERT INTO t VALUES (1, 1)"));
            timer.once(
                    "expiry",
                    Need.LINEAR,
                    () -> skiff.execute(
                            "CALL sys.expire_snapshots(`table` => 't', retain_max => 1, max_deletes => 1000000)"));
        }
    }

    private static void firstQuery(Path warehouse, String sql) throws SQLException {
        try (Skiff skiff = open(warehouse)) {
            skiff.query(sql);
        }
    }

    private static Skiff open(Path warehouse) throws SQLException {
        return Skiff.open(warehouse, "memory=" + BUDGET);
    }
}
