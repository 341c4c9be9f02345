package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.sink.StreamTableCommit;
import org.apache.paimon.table.sink.StreamTableWrite;
import org.apache.paimon.table.sink.StreamWriteBuilder;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

/** The doctor finds each fault, its cure removes it, and its bytes are those of the folder. */
class DoctorTest extends SharedWarehouse {
    private static final String KEYED =
            "CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH ('bucket' = '1', 'write-only' = 'true'";

    private record Row(String table, String severity, String finding, long bytes, String detail, String cure) {}

    @Test
    void sortedRunsAndSmallFiles() throws Exception {
        skiff.execute(KEYED + ")");
        repeat(6, "INSERT INTO t VALUES (1, 1), (2, 2)");

        assertThat(find("sorted runs").detail()).contains("are 6, in bucket 0", "write-only");
        assertThat(find("small files").severity()).isEqualTo("warning");
        cure("sorted runs");
        assertThat(examine("t")).allMatch(row -> row.severity().equals("info"));
    }

    @Test
    void rowsThatWaitOrAreDeleted() throws Exception {
        skiff.execute(KEYED + ", 'deletion-vectors.enabled' = 'true')", "INSERT INTO t VALUES (1, 1)");
        cure("waiting rows");

        skiff.execute(
                "DROP TABLE t",
                "CREATE TABLE t (k INT) WITH ('deletion-vectors.enabled' = 'true')",
                "INSERT INTO t VALUES (1), (2), (3)",
                "DELETE FROM t WHERE k = 2");
        cure("deleted rows");
    }

    @Test
    void skewedAndOversizedBuckets() throws Exception {
        skiff.execute(
                "CREATE TABLE t (a INT, k INT, PRIMARY KEY (a, k)) WITH ('bucket' = '4', 'bucket-key' = 'a')",
                "CREATE TABLE log (a INT, k INT) WITH ('bucket' = '4', 'bucket-key' = 'a')",
                "INSERT INTO t SELECT 7, n FROM generate_series(1, 20000) s(n)",
                "INSERT INTO log SELECT * FROM t");
        for (Row row : examine("default.*")) {
            if (row.finding().equals("skewed buckets")) {
                skiff.execute(row.cure().split("; "));
                assertThat(examine(row.table() + "_even"))
                        .allMatch(other -> other.severity().equals("info"));
            }
        }
        assertThat(paimon.rows("t_even")).hasSize(20_000).isEqualTo(paimon.rows("log_even"));

        skiff.execute(
                "DROP TABLE t",
                KEYED + ")",
                "INSERT INTO t SELECT k, k * 7919 FROM log",
                "ALTER TABLE t SET ('target-file-size' = '4 kb')");
        cure("oversized buckets");
        assertThat(paimon.rows("t")).hasSize(20_000);
    }

    @Test
    void manifests() throws Exception {
        skiff.execute("CREATE TABLE t (k INT) WITH ('manifest.merge-min-count' = '100', 'write-only' = 'true')");
        repeat(32, "INSERT INTO t VALUES (1)");
        cure("manifests");
    }

    @Test
    void eachHoldersShareIsWhatItsCureFrees() throws Exception {
        skiff.execute(KEYED + ", 'snapshot.num-retained.min' = '2', 'snapshot.num-retained.max' = '2')");
        repeat(8, "INSERT OVERWRITE t VALUES (1, 1)");
        skiff.execute(
                "CALL sys.create_tag('t', 'it''s', 1)",
                "CALL sys.create_tag('t', 'one', 2)",
                "CALL sys.create_tag('t', 'two', 2)",
                "CALL sys.reset_consumer('t', 'reader', 5)",
                "CALL sys.create_branch('t', 'side')",
                "INSERT INTO t$branch_side VALUES (5, 5)");
        Files.setLastModifiedTime(
                Files.write(table().resolve("bucket-0/lost.parquet"), new byte[70]), FileTime.fromMillis(0));
        Files.write(table().resolve("bucket-0/fresh.parquet"), new byte[30]);
        Files.write(table().resolve("notes.txt"), new byte[11]);

        assertThat(find("uncommitted").bytes()).isEqualTo(30);
        assertThat(find("other files").bytes()).isEqualTo(11);
        assertThat(find("shared").bytes()).isPositive();
        for (String finding : List.of("orphans", "old snapshots", "stalled consumer")) {
            long before = size();
            long share = find(finding).bytes();
            cure(finding);
            // A hint or a consumer's position comes or goes too.
            assertThat(before - size()).as(finding).isBetween(share - 2, share + 40);
        }
        long before = size();
        Row tag = find("tag");
        skiff.execute(tag.cure());
        assertThat(tag.detail()).contains("it's");
        assertThat(before - size()).isEqualTo(tag.bytes());
        cure("branch");
        cure("recent snapshots");
        assertThat(agreedRows("t")).containsExactly("1 | 1");
    }

    @Test
    void missingFilesAndManifests() throws Exception {
        skiff.execute(
                "CREATE TABLE t (p INT, k INT) PARTITIONED BY (p)", "INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)");
        Files.delete(Path.of(skiff.query("SELECT file_path FROM t$files WHERE `partition` = '{1}'")
                .get(0)));
        Files.write(
                Path.of(skiff.query("SELECT file_path FROM t$files WHERE `partition` = '{2}'")
                        .get(0)),
                new byte[3]);
        assertThat(find("damaged files").detail()).contains("p=2");
        cure("missing files");

        skiff.execute("INSERT INTO t VALUES (4, 4)");
        List<String> manifests = skiff.query("SELECT file_name FROM t$manifests");
        Files.delete(table().resolve("manifest").resolve(manifests.get(manifests.size() - 1)));
        assertThat(find("missing files").cure()).contains("remove_unexisting_manifests");
    }

    @Test
    void idleOptionsAndJobs() throws Exception {
        StreamWriteBuilder job = paimon.create(
                        "t",
                        Schema.newBuilder()
                                .column("k", DataTypes.INT())
                                .option("snapshot.time-retaind", "1 d")
                                .option("team", "a"))
                .newStreamWriteBuilder()
                .withCommitUser("loader");
        assertThat(find("idle option").detail()).contains("snapshot.time-retained");
        cure("idle option");

        try (StreamTableWrite write = job.newWrite();
                StreamTableCommit commit = job.newCommit()) {
            write.write(GenericRow.of(1));
            commit.commit(1, write.prepareCommit(false, 1));
        }
        assertThat(find("running job").detail()).contains("loader");
    }

    @Test
    void itChangesNothingReadsNoRowAndPassesABrokenTable() throws Exception {
        skiff.execute(
                KEYED + ")", "INSERT INTO t VALUES (1, 1)", "CREATE DATABASE d", "CREATE TABLE d.`odd name` (k INT)");
        Files.writeString(paimon.warehouse().resolve("d.db/odd name/schema/schema-0"), "{");
        Path data = Path.of(skiff.query("SELECT file_path FROM t$files").get(0));
        Files.write(data, new byte[(int) Files.size(data)]);
        Map<Path, FileTime> before = files();

        try (Skiff reader = Skiff.open(paimon.warehouse(), "readOnly=true")) {
            assertThat(reader.query("CALL sys.doctor('*')"))
                    .filteredOn(row -> !row.startsWith("default.t | info"))
                    .singleElement()
                    .asString()
                    .startsWith("d.odd name | error | not examined");
        }
        assertThat(files()).isEqualTo(before);
    }

    private void cure(String finding) throws Exception {
        skiff.execute(find(finding).cure().split("; "));
        assertThat(examine("t")).noneMatch(row -> row.finding().equals(finding));
    }

    private Row find(String finding) throws Exception {
        List<Row> rows = examine("default.t");
        assertThat(rows.stream().mapToLong(Row::bytes).sum()).isEqualTo(size());
        return rows.stream()
                .filter(row -> row.finding().equals(finding))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + finding + " in " + rows));
    }

    private List<Row> examine(String pattern) throws SQLException {
        List<Row> rows = new ArrayList<>();
        try (Statement statement = skiff.connection().createStatement();
                ResultSet result = statement.executeQuery("CALL sys.doctor('" + pattern + "')")) {
            while (result.next()) {
                rows.add(new Row(
                        result.getString("table_name"),
                        result.getString("severity"),
                        result.getString("finding"),
                        result.getLong("bytes"),
                        result.getString("detail"),
                        result.getString("cure")));
            }
        }
        return rows;
    }

    private void repeat(int times, String sql) throws SQLException {
        for (int i = 0; i < times; i++) {
            skiff.execute(sql);
        }
    }

    private Path table() {
        return paimon.warehouse().resolve("default.db/t");
    }

    private long size() throws IOException {
        return files().keySet().stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
    }

    private Map<Path, FileTime> files() throws IOException {
        Map<Path, FileTime> files = new HashMap<>();
        try (Stream<Path> all = Files.walk(table())) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(file, Files.getLastModifiedTime(file));
            }
        }
        return files;
    }
}
