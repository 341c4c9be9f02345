package dev.skiff.tck.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Skiff makes of the options that Paimon stored without a look, and what it tells its user. */
class StoredOptionsTest {
    private static final String INSERT = "INSERT INTO t VALUES (2, 3, 30)";
    private static final List<String> ROWS = List.of("1 | 1 | 10", "2 | 2 | 20");

    private Paimon paimon;
    private Skiff skiff;

    @BeforeEach
    void open(@TempDir Path warehouse) throws SQLException {
        paimon = Paimon.open(warehouse);
        skiff = Skiff.open(warehouse);
    }

    @AfterEach
    void close() throws Exception {
        skiff.close();
        paimon.close();
    }

    @ParameterizedTest
    @CsvSource({
        "owner, billing, false",
        "source.system, crm, false",
        "primary_key, k, false",
        "connector, jdbc, false",
        "sink.parallelism, many, false",
        "compaction.max.file-num, 50, false",
        "fields.n.aggregate-function, sum, false",
        "fields.n.aggregation-function, sum, true",
        "fields.n.sensitive, true, true",
        "deletion-vectors.enable, true, true",
        "snapshot.shiny-new-cache, true, true",
        "tag.automatic-creation, watermark, false",
        "tag.create-success-file, true, true",
        "file-index.bitmap.columns, n, false"
    })
    void aTableThatWorkedGoesOnWorking(String key, String value, boolean warns) throws Exception {
        create(Map.of(key, value));
        assertThat(rows()).isEqualTo(ROWS);
        assertThat(warnings(INSERT)).hasSize(warns ? 1 : 0).allMatch(warning -> warning.contains(key));
        skiff.execute("ALTER TABLE t ADD extra INT", "ALTER TABLE t RENAME n TO m", "ALTER TABLE t SET ('a' = 'b')");
        assertThat(paimon.rows("t")).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({
        "sequence.by-moonlight, true",
        "primary-key.collation, nocase",
        "parquet.crypto.factory.class, x.Keys",
        "parquet.encryption.footer.key, k1",
        "orc.encrypt, pii:n",
        "commit.strict-mode.last-safe-snapshot, 5"
    })
    void whatAWriteWouldDisregardStopsWritesUntilItIsReset(String key, String value) throws Exception {
        create(Map.of());
        paimon.catalog().alterTable(Identifier.create("default", "t"), SchemaChange.setOption(key, value), false);
        assertThat(rows()).isEqualTo(ROWS);
        for (String sql : List.of(
                INSERT,
                "DELETE FROM t WHERE k = 1",
                "INSERT INTO t /*+ OPTIONS('" + key + "' = '') */ VALUES (2, 3, 30)",
                "CALL sys.compact('t')")) {
            assertThatThrownBy(() -> skiff.execute(sql)).as(sql).hasMessageContaining(key);
        }
        skiff.execute("ALTER TABLE t RESET ('" + key + "')", INSERT);
        assertThat(paimon.rows("t")).hasSize(3);
    }

    @Test
    void aQueryIsToldOfAnUnknownOptionThatMayChangeItsRows() throws Exception {
        create(Map.of("sequence.by-moonlight", "true"));
        assertThat(warnings("SELECT * FROM t")).singleElement().asString().contains("sequence.by-moonlight");
    }

    @Test
    void keysThatMayBeNullAreRefusedByName() throws Exception {
        create(Map.of("primary-key.nullable", "true"));
        for (String sql : List.of(
                "SELECT * FROM t", "SELECT * FROM t /*+ OPTIONS('primary-key.nullable' = 'false') */", INSERT)) {
            assertThatThrownBy(() -> skiff.execute(sql)).hasMessageContaining("primary-key.nullable");
        }
        assertThat(skiff.query("SELECT count(*) FROM `t$snapshots`")).containsExactly("1");
        // This Paimon passed over the option, and made the key NOT NULL.
        skiff.execute("ALTER TABLE t RESET ('primary-key.nullable')");
        assertThat(rows()).isEqualTo(ROWS);
    }

    @Test
    void storedPartitionsNarrowQueriesAndStopChanges() throws Exception {
        create(Map.of("lookup.dynamic-partition", "max_pt()"));
        skiff.execute(INSERT);
        assertThat(rows()).containsExactly("2 | 2 | 20", "2 | 3 | 30");
        assertThat(warnings("SELECT * FROM t")).singleElement().asString().contains("scan.partitions");
        assertThatThrownBy(() -> skiff.execute("DELETE FROM t")).hasMessageContaining("scan.partitions");
        assertThat(paimon.rows("t")).hasSize(3);
    }

    @Test
    void aBucketHasTheRowsThatPaimonFindsInIt() throws Exception {
        create(Map.of("bucket", "3"));
        skiff.execute("INSERT INTO t VALUES (1, 3, 0), (1, 4, 0), (1, 5, 0), (2, 6, 0), (2, 7, 0), (1, 1, 11)");
        for (String bucket : List.of("0", "1", "2")) {
            assertThat(skiff.query("SELECT * FROM t /*+ OPTIONS('scan.bucket' = '" + bucket + "') */"))
                    .hasSizeLessThan(7)
                    .containsExactlyInAnyOrderElementsOf(
                            Paimon.rows(paimon.table("t").copy(Map.of("scan.bucket", bucket))));
        }
    }

    /** Such a writer takes its next sequence number from the latest snapshot, if that has one. */
    @Test
    void aWriterThatTrustsTheSnapshotStillWinsAfterSkiff() throws Exception {
        Table table = create(Map.of("write.sequence-number-init-mode", "snapshot", "write-only", "true"));
        skiff.execute("INSERT INTO t VALUES (1, 1, 11), (1, 5, 0), (1, 6, 0)", "INSERT INTO t VALUES (1, 1, 12)");
        paimon.write(table, List.of(GenericRow.of(1, 1, 13)));
        assertThat(paimon.rows("t")).contains("1 | 1 | 13");
    }

    @Test
    void createAndAlterWarnOfWhatTheyOnlyStore() throws Exception {
        assertThat(
                        warnings(
                                "CREATE TABLE u (d STRING, n INT) PARTITIONED BY (d) WITH ('owner' = 'me',"
                                        + " 'compaction.force-rewrite-all-files' = 'true', 'clustering.strategy' = 'order', 'manifest-sort.enabled' = 'false')"))
                .singleElement()
                .asString()
                .contains("compaction.force-rewrite-all-files");
        assertThat(warnings("ALTER TABLE u SET ('source.system' = 'crm')"))
                .singleElement()
                .asString()
                .contains("source.system")
                .doesNotContain("did you mean");
        assertThat(warnings("SELECT * FROM u")).isEmpty();
    }

    @Test
    void aStreamReadsOnlyTheChosenPartitions() throws Exception {
        create(Map.of());
        try (Statement statement = skiff.connection().createStatement();
                ResultSet stream =
                        statement.executeQuery("SELECT STREAM n FROM t /*+ OPTIONS('scan.partitions' = 'p=2') */");
                Skiff writer = Skiff.open(paimon.warehouse())) {
            writer.execute("INSERT INTO t VALUES (1, 7, 70)", INSERT);
            for (int expected : List.of(20, 30)) {
                assertThat(stream.next()).isTrue();
                assertThat(stream.getInt("n")).isEqualTo(expected);
            }
        }
    }

    private Table create(Map<String, String> options) throws Exception {
        Table table = paimon.create(
                "t",
                Schema.newBuilder()
                        .column("p", DataTypes.INT())
                        .column("k", DataTypes.INT())
                        .column("n", DataTypes.INT())
                        .primaryKey("p", "k")
                        .partitionKeys("p")
                        .option("bucket", "1")
                        .options(options));
        paimon.write(table, List.of(GenericRow.of(1, 1, 10), GenericRow.of(2, 2, 20)));
        return table;
    }

    private List<String> rows() throws SQLException {
        return skiff.query("SELECT * FROM t ORDER BY k");
    }

    private List<String> warnings(String sql) throws SQLException {
        List<String> messages = new ArrayList<>();
        try (Statement statement = skiff.connection().createStatement()) {
            statement.execute(sql);
            for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                messages.add(warning.getMessage());
            }
        }
        return messages;
    }
}
