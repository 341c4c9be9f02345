package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skiff.tck.Effort;
import dev.skiff.tck.Skiff;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Closing a connection frees all that its abandoned results and transactions held. */
class LeakTest {
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");
    private static final String SPILLING = "SELECT k, REPEAT(s, 40) AS wide FROM log ORDER BY wide";
    private static final List<String> QUERIES = List.of(
            "SELECT k FROM log", "SELECT * FROM keyed", "SELECT STREAM * FROM keyed", "SELECT * FROM keyed$files");

    @TempDir
    Path folder;

    @Test
    void threadsFilesAndTemporaryFilesAreBackWhereTheyBegan() throws Exception {
        assumeTrue(Files.isDirectory(DESCRIPTORS), "Only Linux lists a process's open files");
        Path warehouse = folder.resolve("warehouse");
        Path scratch = Files.createDirectory(folder.resolve("scratch"));
        Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
        createTables(warehouse);
        List<Path> stored = filesBelow(warehouse);
        boolean spilled = false;
        for (int i = 0; i < Effort.of(100, 10_000); i++) {
            try (Skiff skiff = Skiff.open(warehouse, "tempDir=" + scratch, "memory=4mb", "batchSize=64")) {
                if (i % 100 == 0) {
                    abandon(skiff, SPILLING);
                    spilled |= !filesBelow(scratch).isEmpty()
                            || !openFilesBelow(scratch).isEmpty();
                } else if (i % 25 == 1) {
                    skiff.execute("BEGIN", "INSERT INTO keyed VALUES (1, 'never committed')");
                }
                abandon(skiff, QUERIES.get(i % QUERIES.size()));
            }
        }
        assertThat(spilled).as("the sort used temporary files").isTrue();
        Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
        started.removeAll(threadsBefore);
        for (Thread thread : started) {
            thread.join(10_000);
        }
        assertThat(started).noneMatch(Thread::isAlive);
        assertThat(openFilesBelow(folder)).isEmpty();
        assertThat(scratch).isEmptyDirectory();
        assertThat(filesBelow(warehouse)).isEqualTo(stored);
    }

    private static void createTables(Path warehouse) throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse)) {
            skiff.execute(
                    "CREATE TABLE log (k INT, s STRING)",
                    "CREATE TABLE keyed (k INT PRIMARY KEY NOT ENFORCED, s STRING) WITH ('bucket' = '2')",
                    "INSERT INTO log SELECT n, 'row number ' || CAST(n AS STRING) FROM (WITH RECURSIVE d (i) AS (VALUES (0) UNION ALL"
                            + " SELECT i + 1 FROM d WHERE i < 139) SELECT a.i * 140 + b.i AS n FROM d a, d b)",
                    "INSERT INTO keyed SELECT * FROM log WHERE k < 1000",
                    "INSERT INTO keyed SELECT * FROM log WHERE k < 500");
        }
    }

    /** Reads one row, and closes neither the result nor its statement. */
    private static void abandon(Skiff skiff, String query) throws SQLException {
        ResultSet result = skiff.connection().createStatement().executeQuery(query);
        assertThat(result.next()).isTrue();
    }

    private static List<Path> filesBelow(Path root) throws IOException {
        try (Stream<Path> entries = Files.walk(root)) {
            return entries.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static List<Path> openFilesBelow(Path root) throws IOException {
        List<Path> open = new ArrayList<>();
        for (File descriptor : DESCRIPTORS.toFile().listFiles()) {
            try {
                open.add(Files.readSymbolicLink(descriptor.toPath()));
            } catch (NoSuchFileException e) {
                // It was closed after the listing, as the listing's own is.
            }
        }
        Path real = root.toRealPath();
        open.removeIf(file -> !file.startsWith(real));
        return open;
    }
}
