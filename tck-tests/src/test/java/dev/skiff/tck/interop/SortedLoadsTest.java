package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inserts that fill the write buffer many times, with each key in several of its runs. */
class SortedLoadsTest {
    private static final String BATCHES = "batchSize=50";
    private static final String SMALL_BUFFER = " /*+ OPTIONS('write-buffer-size' = '200 kb') */ ";
    private static final String COUNT_FILES = "SELECT count(*) FROM t$files";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'bucket' = '2'",
                "'dynamic-bucket.target-row-num' = '200', 'deletion-vectors.enabled' = 'true'",
                "'bucket' = '1', 'sequence.field' = 'rank', 'file.format' = 'orc'",
                "'bucket' = '1', 'merge-engine' = 'first-row'",
                "'bucket' = '1', 'merge-engine' = 'partial-update'",
                "'bucket' = '2', 'merge-engine' = 'aggregation', 'fields.n.aggregate-function' = 'sum'"
            })
    void paimonReadsWhatFlushesWouldHaveLeft(String options) throws Exception {
        try (Skiff skiff = Skiff.open(folder, BATCHES);
                Paimon paimon = Paimon.open(folder)) {
            for (String table : List.of("t", "flushed")) {
                create(skiff, table, options);
                skiff.execute(
                        "INSERT INTO " + table + " " + rows(0, 300),
                        "INSERT INTO " + table + SMALL_BUFFER + rows(300, 3000),
                        "INSERT INTO " + table + " " + rows(3000, 3100),
                        "SET disable = 'sorted_loads'");
            }
            assertThat(paimon.rows("t")).hasSize(1202).isEqualTo(paimon.rows("flushed"));
        }
    }

    @Test
    void aBucketGetsOneFileUntilTheRunsAreTooManyOrTooLarge() throws Exception {
        try (Skiff skiff = Skiff.open(folder, BATCHES)) {
            create(skiff, "t", "'bucket' = '2', 'write-only' = 'true'");
            assertThat(filesAfter(skiff, "'write-buffer-size' = '200 kb'")).isEqualTo(4);
            assertThat(filesAfter(skiff, "'write-buffer-size' = '1 kb'")).isEqualTo(2 * 4);
            assertThat(filesAfter(skiff, "'write-buffer-size' = '200 kb', 'write-buffer-spill.max-disk-size' = '1 mb'"))
                    .isBetween(2 * 4, 4 * 4);
            assertThat(filesAfter(skiff, "'write-buffer-size' = '200 kb', 'write-buffer-spillable' = 'false'"))
                    .isGreaterThan(8 * 4);
        }
    }

    @Test
    void aLoadNeedsNoTemporaryFile() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("temporary"));
        try (Skiff skiff = Skiff.open(folder.resolve("warehouse"), BATCHES, "tempDir=" + temporary)) {
            create(skiff, "t", "'bucket' = '2', 'write-only' = 'true'");
            Files.delete(temporary);
            Files.createFile(temporary);
            assertThat(filesAfter(skiff, "'write-buffer-size' = '200 kb'")).isGreaterThan(8 * 4);
        }
    }

    @Test
    void anOverwriteReplacesItsPartitionsAndAFailureNothing() throws Exception {
        try (Skiff skiff = Skiff.open(folder, BATCHES);
                Paimon paimon = Paimon.open(folder)) {
            create(skiff, "t", "'bucket' = '-1'");
            skiff.execute("INSERT INTO t (p, k) VALUES (0, -1), (1, -1), (2, -1)");
            assertThatThrownBy(() -> skiff.execute(
                            "INSERT OVERWRITE t" + SMALL_BUFFER + rows(0, 3000) + " WHERE 1 / (i - 2900) < 2"))
                    .hasMessageContaining("Division by zero");
            assertThat(paimon.rows("t")).hasSize(3);
            skiff.execute("INSERT OVERWRITE t" + SMALL_BUFFER + rows(0, 3000) + " ORDER BY i % 2, i");
            assertThat(skiff.query("SELECT p, count(*), min(k) FROM t GROUP BY p ORDER BY p"))
                    .containsExactly("0 | 601 | 0", "1 | 601 | 0", "2 | 1 | -1");
            assertThat(paimon.rows("t")).hasSize(1203);
        }
    }

    private static void create(Skiff skiff, String table, String options) throws SQLException {
        skiff.execute("CREATE TABLE " + table + " (p INT, k INT, n BIGINT, rank INT, note STRING, PRIMARY KEY (p, k))"
                + " PARTITIONED BY (p) WITH (" + options + ")");
    }

    /** Of 600 bytes each, so that a run has several pieces. Each of two partitions has 601 keys. */
    private static String rows(int from, int to) {
        return "SELECT CAST(i % 2 AS INT), CAST(i * 37 % 601 AS INT), nullif(i, i / 3 * 3), CAST(i % 5 AS INT), repeat('x', 600) || i"
                + " FROM range(" + from + ", " + to + ") r(i)";
    }

    /** Also checks that the last row of each key has won. */
    private static int filesAfter(Skiff skiff, String hints) throws SQLException {
        skiff.execute("INSERT OVERWRITE t /*+ OPTIONS(" + hints + ") */ " + rows(0, 4000));
        assertThat(skiff.query("SELECT count(*), min(CAST(substr(note, 601) AS INT)) FROM t"))
                .containsExactly("1202 | " + (4000 - 1202));
        return Integer.parseInt(skiff.query(COUNT_FILES).get(0));
    }
}
