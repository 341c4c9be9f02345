package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.fs.Location;
import dev.skiff.tck.Skiff;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** COPY INTO a table, and its memory of files. */
class CopyIntoTest extends FileScenario {
    private static final String CSV = "FILE_FORMAT = (TYPE = CSV)";

    @BeforeEach
    void create() throws SQLException {
        skiff.execute("CREATE TABLE t (id INT NOT NULL, note STRING DEFAULT 'none')");
    }

    @Test
    void eachFileLandsOnceUntilItIsForced() throws Exception {
        write("in/a-10.csv", "2,b\n3,c\n");
        write("in/a-9.csv", "1,a\n");
        write("in/empty.csv", "");
        write("in/_SUCCESS", "x");
        write("in/below/b.csv", "9,z\n");
        assertThat(copy(CSV))
                .containsExactly(
                        "a-9.csv | LOADED | 1 | 1 | 0 | NULL",
                        "a-10.csv | LOADED | 2 | 2 | 0 | NULL",
                        "empty.csv | LOADED | 0 | 0 | 0 | NULL");
        assertThat(statuses(CSV)).containsOnly("SKIPPED");
        assertThat(skiff.query("SELECT count(*) FROM t$snapshots")).containsExactly("1");
        assertThat(copy(CSV + " PATTERN = '9\\.csv' FORCE = TRUE")).hasSize(1);
        assertThat(ids()).isEqualTo("1 1 2 3");
        assertThat(skiff.query("SELECT status, sum(rows_loaded), count(loaded_at) FROM t$loads GROUP BY 1"))
                .containsExactly("LOADED | 4 | 4");
        assertThat(skiff.query("COPY INTO t FROM '" + folder + "/in/*/*.csv' " + CSV))
                .hasSize(1);
    }

    @Test
    void theFormatsFollowPaimonsOptions() throws Exception {
        write("in/a.csv", "x|y\n1|\"a\\\"|b\"\n2|n/a\n3|\"\"\n");
        copy("FILE_FORMAT = (TYPE = CSV, SKIP_HEADER = 1, FIELD_DELIMITER = '|', NULL_IF = ('n/a', '\\\\N', ''))");
        write("in/b.json", "[{\"note\": \"j\", \"ID\": 4,\n \"other\": [1]}]");
        copy("FILE_FORMAT = (TYPE = JSON, MULTI_LINE = TRUE) PATTERN = 'json'");
        export("SELECT 5 AS id, 1 AS other", "in/c.parquet");
        copy("PATTERN = 'parquet' FILE_FORMAT = (TYPE = 'parquet', COMPRESSION = SNAPPY)");
        export("SELECT 6", "in/d.csv.gz", "header false");
        skiff.query("COPY INTO t (id) FROM '" + folder.resolve("in/d.csv.gz") + "' " + CSV);
        assertThat(skiff.query("SELECT * FROM t ORDER BY id"))
                .containsExactly("1 | a\"|b", "2 | none", "3 | none", "4 | j", "5 | none", "6 | none");

        write("in/e.tsv", "note,id\n7,8\n");
        assertRefused(() -> copy("FILE_FORMAT = (TYPE = CSV, SKIP_HEADER = 1) PATTERN = 'tsv'"), "HEADER = TRUE");
        copy("FILE_FORMAT = (TYPE = CSV, HEADER = TRUE) PATTERN = 'tsv'");
        assertThat(skiff.query("SELECT note FROM t WHERE id = 8")).containsExactly("7");
        assertRefused(() -> copy("FILE_FORMAT = (TYPE = CSV, SKIP_HEADER = 2)"), "SKIP_HEADER");
        assertRefused(() -> copy("FILE_FORMAT = (TYPE = JSON, FIELD_DELIMITER = ';')"), "FIELD_DELIMITER");
        assertRefused(() -> copy("FILE_FORMAT = (TYPE = AVRO)"), "AVRO");
        assertRefused(() -> copy(CSV + " ON_ERROR = SKIP_FILE_3"), "SKIP_FILE");
        assertRefused(() -> copy(CSV + " PATTERN = '*.csv'"), "regular expression");
        assertRefused(() -> skiff.query("COPY INTO t FROM '" + folder + "/nowhere' " + CSV), "nowhere");
        for (String property : List.of("fileAccess=false", "readOnly=true")) {
            try (Skiff other = Skiff.open(folder.resolve("warehouse"), property)) {
                assertRefused(() -> other.query(statement(CSV)), property.startsWith("file") ? "fileAccess" : "read");
            }
        }
    }

    @Test
    void aFileUnderAKnownNameIsJudgedByItsBytes() throws Exception {
        String format = "FILE_FORMAT = (TYPE = CSV, SKIP_HEADER = 1) ON_ERROR = CONTINUE";
        String start = "id,note\n1,\"a\nb\"\nbad,x\n2,b";
        Path file = write("in/a.csv", start);
        copy(format);
        Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
        assertThat(statuses(format)).containsExactly("SKIPPED");

        write("in/a.csv", start + "\nworse,y\n3,c\n4,cu");
        assertThat(copy(format).get(0))
                .startsWith("a.csv | PARTIALLY_LOADED | 2 | 3 | 1 | ")
                .contains("line 6");
        Files.writeString(file, "t off\n", StandardOpenOption.APPEND);
        assertThat(copy(format).get(0)).contains("LOAD_FAILED", "line 8 was not complete");

        write("in/a.csv", "id,note\n5,e\n");
        assertThat(warning(statement(format))).contains("other content");
        write("in/a.csv", start);
        assertThat(statuses(format)).containsExactly("SKIPPED");
        assertThat(ids()).isEqualTo("1 2 3 4 5");
    }

    @Test
    void badRowsCostTheStatementTheirFileOrThemselves() throws Exception {
        write("in/a.csv", "1,a\n");
        write("in/b.csv", "2,b\nx,c\n,d\n3\n4,e\n");
        write("in/c.csv.gz", "not gzip");
        assertRefused(() -> copy(CSV), "b.csv", "line");
        assertThat(skiff.query("SELECT * FROM t$loads")).isEmpty();

        assertThat(statuses(CSV + " ON_ERROR = SKIP_FILE")).containsExactly("LOADED", "LOAD_FAILED", "LOAD_FAILED");
        assertThat(statuses(CSV + " ON_ERROR = SKIP_FILE")).containsExactly("LOAD_FAILED", "LOAD_FAILED", "SKIPPED");
        assertThat(skiff.query("SELECT count(*) FROM t$snapshots")).containsExactly("1");
        assertThat(ids()).isEqualTo("1");

        assertThat(copy(CSV + " ON_ERROR = CONTINUE").get(0)).startsWith("b.csv | PARTIALLY_LOADED | 2 | 5 | 3 | ");
        assertThat(ids()).isEqualTo("1 2 4");
        assertThat(skiff.query(
                        "SELECT DISTINCT right(file_path, 5), line, column_name, row_text, cause LIKE '%NOT NULL%'"
                                + " FROM t$load_errors ORDER BY line"))
                .containsExactly(
                        "b.csv | 2 | id | x,c | false",
                        "b.csv | 3 | id | ,d | true",
                        "b.csv | 4 | note | 3 | false",
                        "sv.gz | NULL | NULL | NULL | false");
    }

    @Test
    void theMemoryGoesWithTheCommits() throws Exception {
        write("in/a.csv", "1,a\n");
        copy(CSV);
        write("in/b.csv", "2,b\n");
        skiff.execute("BEGIN");
        assertThat(statuses(CSV)).containsExactly("LOADED", "SKIPPED");
        assertThat(statuses(CSV)).containsOnly("SKIPPED");
        skiff.execute("ROLLBACK");
        assertThat(statuses(CSV)).containsExactly("LOADED", "SKIPPED");

        skiff.query("CALL sys.rollback_to('default.t', snapshot_id => 1)");
        assertThat(statuses(CSV)).containsExactly("LOADED", "SKIPPED");
        assertThat(ids()).isEqualTo("1 2");

        skiff.execute("TRUNCATE t", "INSERT OVERWRITE t VALUES (7, 'g')");
        skiff.query("CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1, retain_min => 1)");
        skiff.query("CALL sys.remove_orphan_files('default.t', CAST(localtimestamp AS STRING))");
        assertThat(statuses(CSV)).containsOnly("SKIPPED");

        skiff.execute("CREATE OR REPLACE TABLE t (id INT, note STRING)");
        assertThat(statuses(CSV)).containsOnly("LOADED");
    }

    @Test
    void connectionsThatRaceLoadEachFileOnceAndKeepFewFilesOfMemory() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try (Skiff other = Skiff.open(folder.resolve("warehouse"), "fileAccess=true")) {
            for (int round = 0; round < 12; round++) {
                for (int id = 3 * round; id < 3 * round + 3; id++) {
                    write("in/" + id + ".csv", id + ",x\n");
                }
                List<Callable<List<String>>> loads = List.of(() -> copy(CSV), () -> other.query(statement(CSV)));
                List<String> rows = new ArrayList<>();
                for (Future<List<String>> load : threads.invokeAll(loads)) {
                    rows.addAll(load.get());
                }
                assertThat(rows).filteredOn(row -> row.contains("LOADED")).hasSize(3);
            }
        } finally {
            threads.shutdown();
        }
        assertThat(skiff.query("SELECT count(*), count(DISTINCT id) FROM t")).containsExactly("36 | 36");
        skiff.query("CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1, retain_min => 1)");
        try (Stream<Path> files = Files.walk(folder.resolve("warehouse"))) {
            assertThat(files.filter(file -> file.getFileName().toString().contains("ledger-file")))
                    .hasSizeBetween(1, 4);
        }
    }

    /** SparkCopyIntoIT shows that Spark writes and reads these records. */
    @Test
    void sparksHistoryCountsAndIsAddedTo() throws Exception {
        skiff.execute("INSERT INTO t VALUES (1, 'a')");
        Path file = write("in/a.csv", "1,a\n");
        byte[] hash = MessageDigest.getInstance("SHA-256")
                .digest(Location.of(file).toUri().getBytes(StandardCharsets.UTF_8));
        Path record = write(
                "warehouse/default.db/t/copy-into/history/load-"
                        + HexFormat.of().formatHex(hash, 0, 8) + "-1",
                "{\"fileSize\": 4, \"lastModified\": %d, \"loadedAt\": %d, \"snapshotId\": 1}"
                        .formatted(Files.getLastModifiedTime(file).toMillis(), System.currentTimeMillis()));
        assertThat(statuses(CSV)).containsExactly("SKIPPED");
        write("in/a.csv", "2,bc\n");
        assertThat(warning(statement(CSV))).contains("when Spark loaded it");
        assertThat(record.getParent().toFile().list()).hasSize(2);
    }

    @Test
    void newColumnsAreAddedOnRequestAndOnlyWithTheirRows() throws Exception {
        Path file = write("in/a.csv", "extra,id\n1.5,1\n2.5,bad\n");
        String merging = "COPY INTO t /*+ OPTIONS('write.merge-schema' = 'true') */ FROM '" + folder + "/in' ";
        assertRefused(() -> skiff.query(merging + "FILE_FORMAT = (TYPE = CSV, SKIP_HEADER = 1)"), "line 3");
        assertRefused(() -> skiff.execute("COPY t FROM '" + file + "' ('write.merge-schema' = 'true')"), "line 3");
        assertThat(skiff.query("SELECT count(*) FROM t$schemas")).containsExactly("1");

        skiff.query(merging + "FILE_FORMAT = (TYPE = CSV, SKIP_HEADER = 1) ON_ERROR = CONTINUE");
        write("in/b.json", "{\"id\": 2, \"home\": {\"zip\": 5}}");
        skiff.query(merging + "FILE_FORMAT = (TYPE = JSON) PATTERN = 'json'");
        write("in/c.txt", "3,c,0.5,\n");
        skiff.query(merging + CSV + " PATTERN = 'txt'");
        skiff.execute("COPY t FROM '" + export("SELECT 5000000000 AS id, TRUE AS flag", "d.parquet")
                + "' ('write.merge-schema' = 'true', 'write.merge-schema.type-widening' = 'true')");
        assertThat(skiff.query("SELECT id, CAST(extra AS DOUBLE), home.zip, flag FROM t ORDER BY id"))
                .containsExactly(
                        "1 | 1.5 | NULL | NULL",
                        "2 | NULL | 5 | NULL",
                        "3 | 0.5 | NULL | NULL",
                        "5000000000 | NULL | NULL | true");
    }

    @Test
    void aFileWhoseColumnsCannotBeAddedIsNamed() throws Exception {
        skiff.execute("ALTER TABLE t SET ('write.merge-schema' = 'true')");
        String json = "FILE_FORMAT = (TYPE = JSON)";
        write("in/a.json", "{\"id\": 1, \"extra\": 1}");
        Path blank = write("in/b.json", "{\"id\": 2, \"\": 2}");
        write("in/c.json", "{\"id\": 3, \"_VALUE_KIND\": 3}");
        write("in/d.json", "{\"id\": 4, \"x\": 4, \"X\": 5}");
        assertRefused(() -> copy(json), "b.json: '' cannot be the name of a column");
        assertRefused(() -> skiff.execute("COPY t FROM '" + blank + "'"), "b.json: '' cannot be");

        List<String> results = copy(json + " ON_ERROR = CONTINUE");
        assertThat(results.get(2)).contains("LOAD_FAILED", "c.json: '_VALUE_KIND' cannot be");
        assertThat(results.get(3)).contains("LOAD_FAILED", "d.json: The column 'X' already exists");
        assertThat(skiff.query("SELECT * FROM t")).containsExactly("1 | none | 1");
    }

    private String statement(String clauses) {
        return "COPY INTO t FROM '" + folder.resolve("in") + "' " + clauses;
    }

    private List<String> copy(String clauses) throws SQLException {
        return skiff.query(statement(clauses));
    }

    private List<String> statuses(String clauses) throws SQLException {
        return copy(clauses).stream().map(row -> row.split(" \\| ", -1)[1]).toList();
    }

    private String ids() throws SQLException {
        return String.join(" ", skiff.query("SELECT id FROM t ORDER BY id"));
    }
}
