package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Effort;
import dev.skiff.tck.Paimon;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Two threads insert rising numbers while the table is taken back to its first row, again and again. What was acknowledged
 * before must not return, and what began afterwards must not be lost.
 */
class UpkeepBesideWritersTest {
    private final AtomicInteger lastBegun = new AtomicInteger();
    private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean stopped = new AtomicBoolean();

    @TempDir
    Path warehouse;

    @ParameterizedTest
    @ValueSource(strings = {"rollback_to('default.t', 'start')", "fast_forward('default.t', 'b')"})
    void noRowReturnsAndNoneIsLost(String call) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try (DirectSession sql = open();
                Paimon paimon = Paimon.open(warehouse)) {
            sql.execute("CREATE TABLE t (n INT) WITH ('write-only' = 'true')");
            sql.execute("INSERT INTO t VALUES (0)");
            sql.execute("CALL sys.create_tag('default.t', 'start')");
            sql.execute("CALL sys.create_branch('default.t', 'b', 'start')");
            for (int round = 0; round < Effort.of(4, 40); round++) {
                sql.execute("INSERT INTO `t$branch_b` VALUES (0)");
                sql.execute("CALL sys.create_tag('default.t$branch_b', 'round" + round + "')");
                if (round % 2 == 0) {
                    sql.execute("INSERT INTO `t$branch_b` VALUES (0)");
                }
                stopped.set(false);
                List<Future<?>> writers = List.of(threads.submit(this::write), threads.submit(this::write));
                awaitCommits(writers);
                Set<Integer> before = Set.copyOf(acknowledged);
                sql.execute("CALL sys." + call);
                int begunMeanwhile = lastBegun.get();
                awaitCommits(writers);
                stopped.set(true);
                for (Future<?> writer : writers) {
                    writer.get();
                }

                List<String> rows = sql.query("SELECT n FROM t");
                List<Integer> later = new ArrayList<>(acknowledged);
                later.removeIf(n -> n <= begunMeanwhile);
                assertThat(rows)
                        .map(Integer::valueOf)
                        .doesNotContainAnyElementsOf(before)
                        .containsAll(later);
                assertThat(paimon.rows("t")).isEqualTo(rows);
                assertThat(sql.query("SELECT MAX(snapshot_id) - COUNT(*) FROM t$snapshots"))
                        .containsExactly("0");
            }
        } finally {
            stopped.set(true);
            threads.shutdown();
        }
    }

    private void awaitCommits(List<Future<?>> writers) throws InterruptedException {
        int wanted = acknowledged.size() + 5;
        while (acknowledged.size() < wanted && writers.stream().noneMatch(Future::isDone)) {
            Thread.sleep(1);
        }
    }

    private void write() {
        try (DirectSession sql = open()) {
            while (!stopped.get()) {
                int n = lastBegun.incrementAndGet();
                try {
                    sql.execute("INSERT INTO t VALUES (" + n + ")");
                    acknowledged.add(n);
                } catch (SkiffException e) {
                    assertThat(e.code()).as(e.getMessage()).isIn(ErrorCode.CONFLICT, ErrorCode.COMMIT_UNKNOWN);
                }
            }
        }
    }

    private DirectSession open() {
        return DirectSession.open(new LocalFileIo(), warehouse, Map.of("threads", "1"));
    }
}
