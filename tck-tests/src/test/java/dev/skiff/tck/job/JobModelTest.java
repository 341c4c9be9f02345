package dev.skiff.tck.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Effort;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Skiff and Paimon's stream writer change one table at random, with restarts and with rows that wait in the job's buffer. What
 * Skiff does not refuse must have its effect and keep it, the job's later rows must win, and the job must not fail.
 */
class JobModelTest {
    private static final int KEYS = 12;
    /** The job writes these last in each checkpoint, so that Skiff seldom has to wait for a key's number to be passed. */
    private static final int FILLERS = 8;

    enum Change {
        INSERT,
        UPDATE,
        DELETE,
        OVERWRITE,
        TRUNCATE,
        COMPACT
    }

    /**
     * @param allowed what must succeed even where the job is writing
     * @param compactionJob whether a second job compacts the table
     */
    record Kind(String options, Set<Change> allowed, boolean compactionJob) {
        Kind(String options, Change... allowed) {
            this(options, Set.of(allowed), false);
        }

        boolean has(String option) {
            return options.contains(option);
        }
    }

    private final Map<List<Integer>, List<Integer>> rows = new HashMap<>();
    private final List<GenericRow> buffered = new ArrayList<>();
    private final List<String> log = new ArrayList<>();
    private Kind kind;
    private Random random;
    private Skiff skiff;
    private StreamWriter job;
    private int partition;
    private int clock;
    private int serial;

    @TempDir
    Path folder;

    static List<Kind> kinds() {
        String keyed = "'primary-key' = 'p,k', ";
        String fixed = keyed + "'bucket' = '2', ";
        String writeOnly = "'write-only' = 'true', ";
        String sum = "'merge-engine' = 'aggregation', 'fields.v.aggregate-function' = 'sum', ";
        String vectors = "'deletion-vectors.enabled' = 'true', ";
        Change[] all = Change.values();
        Change[] allButCompact =
                EnumSet.complementOf(EnumSet.of(Change.COMPACT)).toArray(Change[]::new);
        Set<Change> ofRows = Set.of(Change.INSERT, Change.UPDATE, Change.DELETE);
        return List.of(
                new Kind("", allButCompact),
                new Kind(vectors, allButCompact),
                new Kind("'bucket' = '2', 'bucket-key' = 'k', ", allButCompact),
                new Kind("'bucket' = '2', 'bucket-key' = 'k', " + vectors, Change.INSERT),
                new Kind(fixed, Change.DELETE),
                new Kind(fixed + "'sequence.field' = 'ts', ", Change.DELETE),
                new Kind(fixed + "'changelog-producer' = 'input', ", Change.DELETE),
                new Kind(fixed + "'changelog-producer' = 'lookup', ", Change.DELETE),
                new Kind(fixed + "'changelog-producer' = 'full-compaction', ", Change.DELETE),
                new Kind(fixed + vectors),
                new Kind(fixed + sum),
                new Kind(fixed + "'merge-engine' = 'first-row', "),
                new Kind(fixed + writeOnly, all),
                new Kind(fixed + writeOnly, ofRows, true),
                new Kind(fixed + writeOnly + "'sequence.field' = 'ts', ", all),
                new Kind(fixed + writeOnly + "'sequence.snapshot-ordering' = 'true', ", all),
                new Kind(fixed + writeOnly + "'sequence.snapshot-ordering' = 'true', ", ofRows, true),
                new Kind(fixed + writeOnly + vectors, all),
                new Kind(fixed + writeOnly + vectors, Set.of(Change.INSERT), true),
                new Kind(fixed + writeOnly + sum, Change.INSERT, Change.COMPACT),
                new Kind(
                        fixed + writeOnly + "'merge-engine' = 'partial-update', ",
                        Set.of(Change.INSERT, Change.UPDATE),
                        true),
                new Kind(keyed, Change.DELETE),
                new Kind(keyed + vectors),
                new Kind(keyed + writeOnly, Change.UPDATE, Change.DELETE, Change.COMPACT));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void noRowIsLostOrComesBack(Kind tableKind) throws Exception {
        kind = tableKind;
        long first = Effort.sampleSeed();
        for (long seed = first; seed < first + Integer.getInteger("histories", Effort.of(1, 10)); seed++) {
            try {
                play(seed, folder.resolve("history-" + seed));
            } catch (Exception | AssertionError e) {
                throw new AssertionError(
                        "Seed " + seed + " failed after " + log.subList(Math.max(0, log.size() - 30), log.size()), e);
            }
        }
    }

    private void play(long seed, Path warehouse) throws Exception {
        random = new Random(seed + kind.options().hashCode());
        rows.clear();
        buffered.clear();
        log.clear();
        partition = 0;
        boolean partitioned = random.nextInt(3) > 0;
        try (Skiff connection = Skiff.open(warehouse);
                Paimon paimon = Paimon.open(warehouse)) {
            skiff = connection;
            skiff.execute(
                    "CREATE TABLE t (p INT, k INT, v INT, ts INT) " + (partitioned ? "PARTITIONED BY (p) " : "")
                            + "WITH (" + kind.options()
                            + "'num-sorted-run.compaction-trigger' = '3', 'compaction.min.file-num' = '3', 'file.format' = 'avro')");
            FileStoreTable table = (FileStoreTable) paimon.table("t");
            try (StreamWriter writer = new StreamWriter(table, "job", folder);
                    StreamWriter compactor =
                            new StreamWriter(table.copy(Map.of("write-only", "false")), "compactor", folder)) {
                job = writer;
                checkpoint();
                compact(compactor, partitioned);
                if (partitioned) {
                    leaveFirstPartition();
                }
                for (int step = 0; step < Effort.of(25, 150); step++) {
                    step(compactor, partitioned);
                    check(paimon, compactor, partitioned);
                }
                checkpoint();
                job.finish();
                compactor.finish();
            }
            skiff.execute("CALL sys.compact('default.t')");
            assertThat(paimonRows(paimon)).isEqualTo(expected());
        }
    }

    private void leaveFirstPartition() throws Exception {
        for (int key = 0; key < KEYS; key++) {
            send(RowKind.INSERT, key);
        }
        checkpoint();
        partition++;
        for (int i = 0; i < 3; i++) {
            checkpoint();
        }
    }

    private void step(StreamWriter compactor, boolean partitioned) throws Exception {
        int choice = random.nextInt(20);
        if (choice < 5) {
            for (int i = random.nextInt(6); i >= 0; i--) {
                send(deletes() && random.nextInt(3) == 0 ? RowKind.DELETE : RowKind.INSERT, random.nextInt(KEYS));
            }
        } else if (choice < 9) {
            checkpoint();
        } else if (choice == 9) {
            restart();
        } else if (choice == 10 && kind.compactionJob()) {
            compact(compactor, partitioned);
        } else if (choice == 10 && !kind.has("write-only")) {
            log.add("the job compacts");
            job.compact(List.of(partitioned ? BinaryRow.singleColumn(partition) : BinaryRow.EMPTY_ROW));
            if (kind.has("primary-key") || kind.has("bucket-key")) {
                checkpoint();
            }
        } else if (choice == 11 && partitioned) {
            // Until its first commit to a partition, nothing shows that a job has opened it.
            checkpoint();
            partition++;
            checkpoint();
        } else {
            change(
                    Change.values()[
                            List.of(0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 4, 5).get(random.nextInt(13))],
                    partitioned);
        }
    }

    private void change(Change change, boolean partitioned) {
        int p = random.nextBoolean() ? partition : random.nextInt(partition + 1);
        int from = random.nextInt(KEYS);
        int value = ++serial;
        String range = " WHERE p = " + p + " AND k BETWEEN " + from + " AND " + Math.min(from + 2, KEYS - 1);
        String values = " VALUES (" + p + ", " + from + ", " + value + ", " + clock + ")";
        String sql = switch (change) {
            case INSERT -> "INSERT INTO t" + values;
            case UPDATE -> "UPDATE t SET v = " + value + range;
            case DELETE -> "DELETE FROM t" + range;
            case OVERWRITE -> "INSERT OVERWRITE t" + values;
            case TRUNCATE -> "TRUNCATE TABLE t";
            case COMPACT -> "CALL sys.compact('default.t')";
        };
        try {
            skiff.execute(sql);
            log.add(sql);
        } catch (SQLException e) {
            log.add(sql + " (refused)");
            assertThat(e.getSQLState()).as(e.getMessage()).isIn("55006", "0A000");
            assertThat(!kind.allowed().contains(change) || e.getMessage().contains("the last that was written"))
                    .as(e.getMessage())
                    .isTrue();
            return;
        }
        List<List<Integer>> matched = rows.keySet().stream()
                .filter(key -> key.get(0) == p && key.get(1) >= from && key.get(1) <= Math.min(from + 2, KEYS - 1))
                .toList();
        switch (change) {
            case INSERT -> insert(p, from, value);
            case UPDATE -> matched.forEach(key -> rows.get(key).replaceAll(old -> value));
            case DELETE -> matched.forEach(rows::remove);
            case OVERWRITE -> {
                rows.keySet().removeIf(key -> !partitioned || key.get(0) == p);
                insert(p, from, value);
            }
            case TRUNCATE -> rows.clear();
            case COMPACT -> {}
        }
    }

    private void check(Paimon paimon, StreamWriter compactor, boolean partitioned) throws Exception {
        if (kind.has("write-only") && kind.has("deletion-vectors")) {
            // Its rows show only after a compaction.
            if (random.nextInt(4) > 0) {
                return;
            }
            compact(compactor, partitioned);
            if (!kind.compactionJob()) {
                skiff.execute("CALL sys.compact('default.t')");
            }
        }
        assertThat(skiff.query("SELECT * FROM t").stream()
                        .map(JobModelTest::withoutTime)
                        .sorted()
                        .toList())
                .isEqualTo(expected());
        assertThat(paimonRows(paimon)).isEqualTo(expected());
    }

    private void send(RowKind rowKind, int key) throws Exception {
        GenericRow row = GenericRow.ofKind(rowKind, partition, key, ++serial, clock);
        log.add("the job buffers " + row);
        buffered.add(row);
        job.send(row);
    }

    private void checkpoint() throws Exception {
        for (int filler = 0; filler < (kind.has("primary-key") ? 3 * FILLERS : 1); filler++) {
            send(RowKind.INSERT, KEYS + filler % FILLERS);
            log.remove(log.size() - 1);
        }
        log.add("checkpoint");
        try {
            job.checkpoint();
        } catch (RuntimeException conflict) {
            // An append table's compaction may find its files gone. The checkpoint's rows are committed before that.
            if (kind.has("primary-key")) {
                throw conflict;
            }
            log.add("the job fails");
            job.restart();
        }
        for (GenericRow row : buffered) {
            if (row.getRowKind() == RowKind.DELETE) {
                rows.remove(List.of(row.getInt(0), row.getInt(1)));
            } else {
                insert(row.getInt(0), row.getInt(1), row.getInt(2));
            }
        }
        buffered.clear();
        clock += random.nextInt(2);
    }

    private void restart() throws Exception {
        log.add("restart");
        job.restart();
        for (GenericRow row : buffered) {
            job.send(row);
        }
    }

    private void compact(StreamWriter compactor, boolean partitioned) throws Exception {
        if (kind.compactionJob()) {
            log.add("the compaction job runs");
            compactor.follow();
            for (int p = 0; p <= partition; p++) {
                compactor.compact(List.of(partitioned ? BinaryRow.singleColumn(p) : BinaryRow.EMPTY_ROW));
            }
            compactor.checkpoint();
        }
    }

    private void insert(int p, int key, int value) {
        List<Integer> values = rows.computeIfAbsent(List.of(p, key), absent -> new ArrayList<>());
        if (!kind.has("primary-key") || values.isEmpty()) {
            values.add(value);
        } else if (!kind.has("first-row")) {
            values.set(0, kind.has("aggregation") ? values.get(0) + value : value);
        }
    }

    private boolean deletes() {
        return kind.has("primary-key") && !kind.has("merge-engine");
    }

    private List<String> expected() {
        return rows.entrySet().stream()
                .flatMap(row -> row.getValue().stream()
                        .map(value -> row.getKey().get(0) + " | " + row.getKey().get(1) + " | " + value))
                .sorted()
                .toList();
    }

    private static List<String> paimonRows(Paimon paimon) throws Exception {
        return paimon.rows("t").stream().map(JobModelTest::withoutTime).sorted().toList();
    }

    private static String withoutTime(String row) {
        return row.substring(0, row.lastIndexOf(" | "));
    }
}
