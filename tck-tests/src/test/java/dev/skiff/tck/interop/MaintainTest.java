package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code sys.maintain} on tables whose writers leave everything to it. */
class MaintainTest extends SharedWarehouse {
    private static final List<String> TASKS = List.of(
            "create_tags", "expire_partitions", "compact", "expire_tags", "expire_consumers", "expire_snapshots");

    @Test
    void aDryRunChangesNothingAndForetellsTheRun() throws Exception {
        neglect("t");
        skiff.execute("CREATE DATABASE other", "CREATE TABLE other.tidy (n INT)", "CREATE VIEW v AS SELECT 1 AS n");
        List<Path> before = everything();
        try (Skiff reader = Skiff.open(folder.resolve("warehouse"), "readOnly=true")) {
            assertThat(brief(reader.query("CALL sys.maintain('default.*', dry_run => TRUE)")))
                    .isEqualTo(TASKS.stream()
                            .map(task -> "default.t | " + task + " | due")
                            .toList());
            assertThatThrownBy(() -> reader.execute("CALL sys.maintain('*')")).hasMessageContaining("dry_run");
        }
        assertThat(everything()).isEqualTo(before);

        assertThat(brief(skiff.query("CALL sys.maintain('t')")))
                .isEqualTo(TASKS.stream()
                        .map(task -> "default.t | " + task + " | done")
                        .toList());
        assertMaintained("t");
        assertThat(brief(skiff.query("CALL sys.maintain('*', TRUE)")))
                .containsExactly("default.t | NULL | ok", "other.tidy | NULL | ok");
    }

    @Test
    void orphansGoOnlyOnRequest() throws Exception {
        skiff.execute("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1)");
        Path orphan = Files.writeString(folder.resolve("warehouse/default.db/t/bucket-0/data-stray.parquet"), "rows");
        Files.setLastModifiedTime(orphan, FileTime.fromMillis(0));
        skiff.execute("CALL sys.maintain('t')");
        assertThat(skiff.query("CALL sys.maintain('t', remove_orphan_files => TRUE)"))
                .containsExactly("default.t | remove_orphan_files | done | 1 file (4 B)");
        assertThat(orphan).doesNotExist();
    }

    @Test
    void oneTablesFailureShowsInTheResultAndTheExitStatus() throws Exception {
        skiff.execute("CREATE TABLE broken (n INT)", "INSERT INTO broken VALUES (1)");
        Files.writeString(folder.resolve("warehouse/default.db/broken/snapshot/snapshot-1"), "{");
        neglect("t");
        JavaProcess run = Skiff.shell(
                "CALL sys.maintain('*');", folder.resolve("warehouse").toString(), "--format", "csv");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("default.broken,compact,failed,", "snapshot-1", "default.t,compact,done,");
        assertThat(run.err()).contains("2 tables: 6 tasks done, 0 skipped, 1 failed", "1 table failed");
        assertMaintained("t");
    }

    @Test
    void runsMayOverlap() throws Exception {
        List<String> tables = List.of("a", "b", "c");
        for (String table : tables) {
            neglect(table);
        }
        Callable<List<String>> run = () -> {
            try (Skiff own = Skiff.open(folder.resolve("warehouse"))) {
                return own.query("CALL sys.maintain('*')");
            }
        };
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<List<String>> result : threads.invokeAll(List.of(run, run, run))) {
                assertThat(result.get()).isNotEmpty().noneMatch(row -> row.contains("| failed |"));
            }
        } finally {
            threads.shutdown();
        }
        for (String table : tables) {
            assertMaintained(table);
        }
    }

    private void neglect(String table) throws Exception {
        skiff.execute("CREATE TABLE " + table
                + " (dt STRING, k INT, PRIMARY KEY (dt, k)) PARTITIONED BY (dt) WITH ('bucket' = '1', "
                + "'write-only' = 'true', 'partition.expiration-time' = '1 d', 'tag.automatic-creation' = 'watermark', "
                + "'end-input.watermark' = '86400000', 'consumer.expiration-time' = '1 h', 'snapshot.expire.limit' = '1', "
                + "'snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '1')");
        for (int k = 0; k < 6; k++) {
            skiff.execute("INSERT INTO " + table + " VALUES ('2001-01-01', " + k + "), ('2999-01-01', " + k + ")");
        }
        skiff.execute(
                "CALL sys.create_tag('" + table + "', 'brief', 2, '1 ms')",
                "CALL sys.reset_consumer('" + table + "', 'gone', 1)");
        Files.setLastModifiedTime(
                folder.resolve("warehouse/default.db/" + table + "/consumer/consumer-gone"), FileTime.fromMillis(0));
    }

    private void assertMaintained(String table) throws Exception {
        assertThat(agreedRows(table)).hasSize(6).allMatch(row -> row.startsWith("2999"));
        assertThat(agreedRows(table + "$files")).hasSize(1);
        assertThat(agreedRows(table + "$snapshots")).hasSize(1);
        assertThat(skiff.query("SELECT tag_name FROM " + table + "$tags")).containsExactly("1970-01-01");
        assertThat(skiff.query("SELECT * FROM " + table + " VERSION AS OF '1970-01-01'"))
                .hasSize(2);
    }

    private List<Path> everything() throws Exception {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted().toList();
        }
    }

    private static List<String> brief(List<String> rows) {
        return rows.stream()
                .map(row -> row.substring(0, row.lastIndexOf(" | ")))
                .toList();
    }
}
