package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Effort;
import dev.skiff.tck.Paimon;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Writers in JVMs of their own, on the real disk. Every commit that was acknowledged must be there, once and whole. */
@Timeout(value = 30, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RealProcessesTest {
    private final List<Process> writers = new ArrayList<>();
    /** By writer, the number of commits that it acknowledged. */
    private final List<Integer> acknowledged = new ArrayList<>();

    @TempDir
    Path warehouse;

    @BeforeEach
    void createTables() {
        WriterProcess.createTables(warehouse);
    }

    @AfterEach
    void stopWriters() throws InterruptedException {
        for (Process writer : writers) {
            writer.destroyForcibly().waitFor();
        }
    }

    @Test
    void racingWritersLoseNothing() throws Exception {
        int count = Effort.of(3, 8);
        int commits = Effort.of(10, 200);
        for (int i = 0; i < count; i++) {
            writers.add(WriterProcess.start(warehouse, i, commits));
        }
        for (Process writer : writers) {
            writer.getOutputStream().close();
        }
        for (Process writer : writers) {
            awaitEnd(writer, 0);
        }
        assertThat(acknowledged).containsOnly(commits);
        checkTables();
        try (Paimon paimon = Paimon.open(warehouse)) {
            assertThat(paimon.rows(WriterProcess.COUNTER))
                    .containsExactly("0 | 0 | " + count * commits / WriterProcess.COMMITS_PER_INCREMENT);
        }
    }

    @Test
    void killedWritersLoseNothing() throws Exception {
        Random random = new Random(6);
        while (writers.size() < Effort.of(2, 100)) {
            List<Process> pair = List.of(startEndless(), startEndless());
            for (Process writer : pair) {
                writer.inputReader().readLine();
            }
            for (Process writer : pair) {
                Thread.sleep(random.nextInt(250));
                // The process's own method would also close the pipe with the last acknowledgements.
                writer.toHandle().destroyForcibly();
            }
            for (Process writer : pair) {
                awaitEnd(writer, 1);
            }
        }
        checkTables();
    }

    private Process startEndless() throws IOException {
        Process writer = WriterProcess.start(warehouse, writers.size(), Integer.MAX_VALUE);
        writers.add(writer);
        writer.getOutputStream().close();
        return writer;
    }

    private void awaitEnd(Process writer, int linesRead) throws Exception {
        try (BufferedReader lines = writer.inputReader()) {
            int number = acknowledged.size();
            acknowledged.add(linesRead + (int) lines.lines().count());
            writer.waitFor();
            assertThat(warehouse.resolve("errors-" + number)).content().doesNotContain("Exception");
        }
    }

    /** A write comes first, since it brings to light what a killed writer left on level 0. */
    private void checkTables() throws Exception {
        try (DirectSession sql = DirectSession.open(new LocalFileIo(), warehouse, Map.of());
                Paimon paimon = Paimon.open(warehouse)) {
            for (String table : WriterProcess.TABLES) {
                sql.execute("INSERT INTO " + table + " VALUES (0, -1, 0)");
                sql.execute("CALL sys.remove_orphan_files(`table` => 'default." + table + "', older_than => '"
                        + LocalDateTime.now(ZoneId.systemDefault())
                                .truncatedTo(ChronoUnit.MILLIS)
                                .toString()
                                .replace('T', ' ')
                        + "')");
                List<String> rows = sql.query("SELECT * FROM " + table);
                assertThat(rows).as(table).isEqualTo(expected(table, rows)).isEqualTo(paimon.rows(table));
            }
        }
    }

    /** The commit that a writer was killed in may be there or not, but not by half. */
    private List<String> expected(String table, List<String> found) {
        List<String> rows = new ArrayList<>(List.of("0 | -1 | 0"));
        for (int writer = 0; writer < acknowledged.size(); writer++) {
            for (int i = 0; i <= acknowledged.get(writer); i++) {
                String rest = " | " + writer + " | " + i;
                if (WriterProcess.tableOf(writer, i).equals(table)
                        && (i < acknowledged.get(writer) || found.contains("0" + rest))) {
                    rows.addAll(List.of("0" + rest, "1" + rest));
                }
            }
        }
        return rows.stream().sorted().toList();
    }
}
