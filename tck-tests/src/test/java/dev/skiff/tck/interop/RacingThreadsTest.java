package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Connections that write one table at once, each with its own compaction and expiry, and Paimon as the judge. */
@Timeout(300)
class RacingThreadsTest {
    private static final int WRITERS = 4;
    private static final int COMMITS = 12;

    @TempDir
    Path warehouse;

    private interface Turn {
        String sql(int writer, int commit);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'bucket' = '1'",
                "'dynamic-bucket.target-row-num' = '3'",
                "'bucket' = '2', 'deletion-vectors.enabled' = 'true'",
                "'changelog-producer' = 'lookup'",
                "'bucket' = '1', 'snapshot.num-retained.min' = '3', 'snapshot.num-retained.max' = '3'"
            })
    void everyInsertIntoASumCountsOnce(String options) throws Exception {
        List<String> rows = race(
                (writer, commit) -> "INSERT INTO t VALUES (" + (commit + 3 * writer) % COMMITS + ", 1)",
                "CREATE TABLE t (k INT PRIMARY KEY, n INT) WITH ('merge-engine' = 'aggregation',"
                        + " 'fields.n.aggregate-function' = 'sum', " + options + ")");

        assertThat(rows)
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, COMMITS)
                        .mapToObj(key -> key + " | " + WRITERS)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'bucket' = '-1'",
                "'primary-key' = 'k'",
                "'primary-key' = 'k', 'deletion-vectors.enabled' = 'true'",
                "'deletion-vectors.enabled' = 'true'"
            })
    void noIncrementIsLost(String options) throws Exception {
        List<String> rows = race(
                (writer, commit) -> "UPDATE t SET n = n + 1 WHERE k = 1",
                "CREATE TABLE t (k INT, n INT) WITH (" + options + ")",
                "INSERT INTO t VALUES (1, 0), (2, 0)");

        assertThat(rows).containsExactly("1 | " + WRITERS * COMMITS, "2 | 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'bucket' = '-1'", "'bucket' = '1'"})
    void appendedRowsSurviveARacingCompactionJob(String options) throws Exception {
        List<String> rows = race(
                (writer, commit) -> writer == 0
                        ? "CALL sys.compact(`table` => 'default.t')"
                        : "INSERT INTO t VALUES (" + writer + ", " + commit + ")",
                "CREATE TABLE t (writer INT, n INT) WITH (" + options + ")");

        assertThat(rows).hasSize((WRITERS - 1) * COMMITS).doesNotHaveDuplicates();
    }

    private List<String> race(Turn turn, String... setUp) throws Exception {
        try (Skiff skiff = Skiff.open(warehouse)) {
            skiff.execute(setUp);
        }
        List<Callable<Integer>> writers = new ArrayList<>();
        IntStream.range(0, WRITERS)
                .forEach(writer -> writers.add(() -> {
                    try (Skiff skiff = Skiff.open(warehouse)) {
                        for (int commit = 0; commit < COMMITS; commit++) {
                            skiff.execute(turn.sql(writer, commit));
                        }
                    }
                    return writer;
                }));
        ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
        try (Paimon paimon = Paimon.open(warehouse)) {
            for (Future<Integer> writer : threads.invokeAll(writers)) {
                writer.get();
            }
            return paimon.rows("t");
        } finally {
            threads.shutdown();
        }
    }
}
