package dev.skiff.tck.interop;

import static org.apache.iceberg.expressions.Expressions.equal;
import static org.apache.iceberg.expressions.Expressions.isNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Iceberg's library reads of tables that Skiff and Paimon write. */
class IcebergTest extends SharedWarehouse {
    private static final String IN_TABLE = "'metadata.iceberg.storage' = 'table-location'";
    private static final String IN_WAREHOUSE = "'metadata.iceberg.storage' = 'hadoop-catalog'";
    private static final String VECTORS = "'deletion-vectors.enabled' = 'true', 'deletion-vectors.bitmap64' = 'true',"
            + " 'metadata.iceberg.format-version' = '3'";

    @Test
    void everyTypeIsReadAndFilteredByItsBounds() throws Exception {
        String values = """
                TRUE, 1, 2, 3, 4.5, 5.5, -6.25, 'seven and a long tail', x'08', DATE '2024-01-09', TIME '10:00:00.5',
                TIMESTAMP '2024-01-11 00:00:00.123', TIMESTAMP '1969-12-31 00:00:00.000012', ARRAY[1, NULL], MAP['a', ARRAY[2]], ROW(1, 'x')""";
        skiff.execute("""
                CREATE TABLE t (b BOOLEAN, ti TINYINT, i INT, bi BIGINT, f FLOAT, d DOUBLE, n DECIMAL(20, 2), s STRING, bin BYTES, dt DATE,
                  t TIME(3), ts TIMESTAMP(3), ltz TIMESTAMP_LTZ(6), a ARRAY<INT>, m MAP<STRING, ARRAY<INT>>, r ROW<x INT, y STRING>)
                WITH (""" + IN_TABLE + ")", "INSERT INTO t VALUES (" + values + ")", "INSERT INTO t (i) VALUES (NULL)");
        Iceberg iceberg = inTable("t");

        assertThat(iceberg.rows()).hasSize(2).isEqualTo(paimon.rows("t"));
        for (Expression filter : List.<Expression>of(
                equal("b", true),
                equal("ti", 1),
                equal("bi", 3L),
                equal("f", 4.5f),
                equal("d", 5.5),
                equal("n", new BigDecimal("-6.25")),
                equal("s", "seven and a long tail"),
                equal("dt", "2024-01-09"),
                equal("t", "10:00:00.5"),
                equal("ts", "2024-01-11T00:00:00.123"))) {
            assertThat(iceberg.table().newScan().filter(filter).planFiles())
                    .as(filter.toString())
                    .hasSize(2);
        }
        assertThat(iceberg.table().newScan().filter(equal("i", 3)).planFiles())
                .as("only the file without bounds")
                .hasSize(1);
    }

    @Test
    void partitionsOfAnyTypeAndNullOnesAreKeptByBothEngines() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, s STRING, dt DATE, n DECIMAL(5, 2), ts TIMESTAMP(3), b BOOLEAN)"
                        + " PARTITIONED BY (s, dt, n, ts, b) WITH (" + IN_WAREHOUSE + ")",
                "INSERT INTO t VALUES (1, 'a b/c', DATE '2024-01-01', 1.5, TIMESTAMP '2024-01-01 01:02:03.4', TRUE)",
                "INSERT INTO t VALUES (2, 'z', DATE '2025-01-01', -1, TIMESTAMP '2025-01-01 00:00:00', FALSE)",
                "INSERT INTO t (k) VALUES (3)");
        assertThat(inWarehouse("t").rowsWhere(equal("dt", "2024-01-01")))
                .singleElement()
                .asString()
                .startsWith("1 |");
        assertThat(inWarehouse("t").rowsWhere(isNull("n")))
                .singleElement()
                .asString()
                .startsWith("3 |");

        try (BatchTableCommit commit = paimon.table("t").newBatchWriteBuilder().newCommit()) {
            commit.truncatePartitions(List.of(Map.of("s", "z")));
        }
        assertThat(inWarehouse("t").rows()).hasSize(2).isEqualTo(paimon.rows("t"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"file:", ""})
    void theEnginesTakeTurnsHoweverPaimonSpellsItsWarehouse(String scheme) throws Exception {
        Paimon other = new Paimon(
                CatalogFactory.createCatalog(
                        CatalogContext.create(new org.apache.paimon.fs.Path(scheme + paimon.warehouse()))),
                paimon.warehouse());
        skiff.execute("CREATE TABLE t (p INT, v STRING) PARTITIONED BY (p) WITH (" + IN_WAREHOUSE
                + ", 'snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '3',"
                + " 'metadata.iceberg.compaction.max.file-num' = '4', 'metadata.iceberg.manifest-legacy-version' = '"
                + scheme.isEmpty() + "')");
        skiff.execute("INSERT INTO t VALUES (0, 'first')");
        other.write(other.table("t"), List.of(GenericRow.of(1, BinaryString.fromString("second"))));
        skiff.execute("INSERT INTO t VALUES (2, 'third')");
        UUID uuid = inWarehouse("t").table().uuid();
        Random random = new Random(3);
        for (int step = 0; step < 24; step++) {
            int p = random.nextInt(3);
            switch (random.nextInt(7)) {
                case 0 -> skiff.execute("DELETE FROM t WHERE p = " + p + " AND v LIKE '%1%'");
                case 1 -> skiff.execute("CALL sys.compact('default.t')");
                case 2 -> {
                    try (BatchTableCommit commit =
                            other.table("t").newBatchWriteBuilder().newCommit()) {
                        commit.truncatePartitions(List.of(Map.of("p", "" + p)));
                    }
                }
                case 3, 4 ->
                    other.write(other.table("t"), List.of(GenericRow.of(p, BinaryString.fromString("p" + step))));
                default -> skiff.execute("INSERT INTO t VALUES (" + p + ", 's" + step + "')");
            }
            assertThat(inWarehouse("t").rows()).as("step " + step).isEqualTo(paimon.rows("t"));
        }
        assertThat(inWarehouse("t").table().uuid()).isEqualTo(uuid);
        assertNothingIsLeftOver(paimon.warehouse().resolve("iceberg/default/t"));
    }

    @Test
    void racingConnectionsLeaveTheLatestState() throws Exception {
        skiff.execute("CREATE TABLE t (k INT) WITH (" + IN_TABLE
                + ", 'snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '5')");
        List<FutureTask<Void>> writers = IntStream.range(0, 3)
                .mapToObj(writer -> new FutureTask<Void>(() -> {
                    try (Skiff own = Skiff.open(paimon.warehouse())) {
                        for (int k = 0; k < 12; k++) {
                            own.execute("INSERT INTO t VALUES (" + (writer * 100 + k) + ")");
                        }
                    }
                    return null;
                }))
                .toList();
        writers.forEach(writer -> new Thread(writer).start());
        for (FutureTask<Void> writer : writers) {
            writer.get();
        }

        Iceberg iceberg = inTable("t");
        assertThat(iceberg.rows()).hasSize(36).isEqualTo(paimon.rows("t"));
        iceberg.snapshotIds().forEach(id -> assertThat(iceberg.rowsAt(id)).isNotEmpty());
    }

    @Test
    void aKeyedTableShowsItsLastFullCompaction() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY, v STRING) WITH ('bucket' = '2', " + IN_TABLE + ")",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')",
                "CALL sys.compact('default.t')",
                "INSERT INTO t VALUES (2, 'new')",
                "DELETE FROM t WHERE k = 3");
        assertThat(inTable("t").rows()).containsExactly("1 | a", "2 | b", "3 | c");

        skiff.execute("CALL sys.compact('default.t')");
        assertThat(inTable("t").rows()).containsExactly("1 | a", "2 | new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"k INT PRIMARY KEY", "k INT"})
    void deletionVectorsShowEachChangeAtOnce(String key) throws Exception {
        skiff.execute("CREATE TABLE t (" + key + ", v STRING) WITH (" + IN_TABLE + ", " + VECTORS + ")");
        for (String sql : List.of(
                "INSERT INTO t SELECT n, 'v' FROM generate_series(1, 3000) AS g(n)",
                "DELETE FROM t WHERE k = 2",
                "UPDATE t SET v = 'w' WHERE k = 3",
                "CALL sys.compact('default.t')",
                "DELETE FROM t WHERE k = 4")) {
            skiff.execute(sql);
            assertThat(inTable("t").rows().equals(paimon.rows("t"))).as(sql).isTrue();
        }
        assertThat(inTable("t").table().currentSnapshot().summary()).containsEntry("total-position-deletes", "1");
    }

    @Test
    void tagsExpiryAndRollbackAreFollowed() throws Exception {
        skiff.execute("CREATE TABLE t (k INT) WITH (" + IN_TABLE + ")");
        for (int k = 1; k <= 5; k++) {
            skiff.execute("INSERT OVERWRITE t VALUES (" + k + ")");
        }
        skiff.execute("CALL sys.create_tag('default.t', 'two', 2)", "CALL sys.create_tag('default.t', 'main', 1)");
        assertThat(inTable("t").rowsOfTag("two")).containsExactly("2");

        skiff.execute(
                "CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 2)",
                "CALL sys.delete_tag('default.t', 'main')");
        assertThat(inTable("t").snapshotIds()).containsExactly(2L, 4L, 5L);
        assertNothingIsLeftOver(tableFolder("t"));

        skiff.execute("CALL sys.rollback_to(`table` => 'default.t', tag => 'two')");
        assertThat(inTable("t").rows()).containsExactly("2");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(6)));
        skiff.execute("INSERT INTO t VALUES (7)");
        assertThat(inTable("t").rows()).containsExactly("2", "6", "7");
        assertThat(inTable("t").rowsAt(3)).containsExactly("2", "6");
        assertNothingIsLeftOver(tableFolder("t"));
    }

    @Test
    void aTableIsPublishedWithItsTagsWhenTheOptionIsSetAndFollowsItsSchema() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, v STRING)",
                "INSERT INTO t VALUES (1, 'a')",
                "CALL sys.create_tag('default.t', 'old')",
                "INSERT INTO t VALUES (2, 'b')",
                "ALTER TABLE t SET (" + IN_WAREHOUSE + ")");
        assertThat(inWarehouse("t").rowsOfTag("old")).containsExactly("1 | a");

        skiff.execute("ALTER TABLE t RENAME v TO w", "ALTER TABLE t MODIFY k BIGINT", "ALTER TABLE t ADD x INT");
        assertThat(inWarehouse("t").rowsWhere(equal("w", "b"))).containsExactly("2 | b | NULL");
        assertThat(inWarehouse("t").rowsWhere(equal("k", 1L))).containsExactly("1 | a | NULL");
    }

    @Test
    void aColumnGetsOnlyATypeThatIcebergReadsOldFilesAs() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, d DECIMAL(5, 1), r ROW<f FLOAT>) WITH (" + IN_TABLE + ")",
                "INSERT INTO t VALUES (1, 2.5, NULL)");
        for (String change : List.of("k STRING", "k DOUBLE", "d DECIMAL(9, 2)", "r ROW<f STRING>")) {
            assertThatThrownBy(() -> skiff.execute("ALTER TABLE t MODIFY " + change))
                    .hasMessageContaining("Iceberg's readers could not read its older files");
        }
        skiff.execute("ALTER TABLE t MODIFY d DECIMAL(20, 1)", "ALTER TABLE t MODIFY r ROW<f DOUBLE>");
        assertThat(Iceberg.open(paimon.warehouse().resolve("default.db/t")).rows())
                .containsExactly("1 | 2.5 | NULL");
    }

    @ParameterizedTest
    @ValueSource(strings = {IN_TABLE, IN_WAREHOUSE})
    void wholeTablesTakeTheirMetadataAlong(String option) throws Exception {
        Path parent = paimon.warehouse().resolve(option.equals(IN_TABLE) ? "default.db" : "iceberg/default");
        skiff.execute("CREATE TABLE t WITH (" + option + ") AS SELECT 1 AS k");
        assertThat(Iceberg.open(parent.resolve("t")).rows()).containsExactly("1");

        skiff.execute("ALTER TABLE t RENAME TO u");
        assertThat(Iceberg.open(parent.resolve("u")).rows()).containsExactly("1");
        assertThat(parent.resolve("t")).doesNotExist();

        skiff.execute("CREATE OR REPLACE TABLE u PARTITIONED BY (p) WITH (" + option + ") AS SELECT 'x' AS s, 2 AS p");
        assertThat(Iceberg.open(parent.resolve("u")).rows()).containsExactly("x | 2");
        assertNothingIsLeftOver(parent.resolve("u"));

        skiff.execute("DROP TABLE u");
        assertThat(parent.resolve("u")).doesNotExist();
    }

    @Test
    void aBranchShowsOnlyOnceItIsFastForwarded() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT) WITH (" + IN_TABLE + ")",
                "INSERT INTO t VALUES (1)",
                "CALL sys.create_tag('default.t', 'start')",
                "CALL sys.create_branch('default.t', 'b', 'start')",
                "INSERT INTO `t$branch_b` VALUES (2)");
        assertThat(inTable("t").rows()).containsExactly("1");

        skiff.execute("CALL sys.fast_forward('default.t', 'b')");
        assertThat(inTable("t").rows()).containsExactly("1", "2");
    }

    @Test
    void lostMetadataIsMendedAndOrphansAreRemoved() throws Exception {
        Path metadata = tableFolder("t").resolve("metadata");
        skiff.execute("CREATE TABLE t (k INT) WITH (" + IN_TABLE + ")", "INSERT INTO t VALUES (1)");
        Files.write(metadata.resolve("v1.metadata.json"), new byte[0]);
        skiff.execute("INSERT INTO t VALUES (2)");
        for (String name : namesIn(metadata)) {
            Files.setLastModifiedTime(metadata.resolve(name), FileTime.fromMillis(0));
        }
        assertThat(skiff.query("CALL sys.remove_orphan_files('default.t')").get(0))
                .startsWith("2");

        assertThat(inTable("t").rows()).containsExactly("1", "2");
        assertNothingIsLeftOver(tableFolder("t"));
    }

    @Test
    void aTableOfIcebergsOwnIsLeftAlone() throws Exception {
        Path theirs = paimon.warehouse().resolve("iceberg/default/t");
        skiff.execute("CREATE TABLE model (k INT) WITH (" + IN_TABLE + ")", "INSERT INTO model VALUES (1)");
        new org.apache.iceberg.hadoop.HadoopTables(new org.apache.hadoop.conf.Configuration())
                .create(inTable("model").table().schema(), theirs.toString());
        Set<String> files = namesIn(theirs.resolve("metadata"));

        skiff.execute("CREATE TABLE t (k INT) WITH (" + IN_WAREHOUSE + ")");
        try (Statement insert = skiff.connection().createStatement()) {
            insert.execute("INSERT INTO t VALUES (1)");
            assertThat(insert.getWarnings().getMessage()).contains("belongs to another table");
        }
        skiff.execute("DROP TABLE t");

        assertThat(namesIn(theirs.resolve("metadata"))).isEqualTo(files);
        assertThat(Iceberg.open(theirs).rows()).isEmpty();
    }

    @Test
    void whatIcebergWouldMisreadIsRefused() {
        Map.of(
                        "(k INT) WITH ('metadata.iceberg.storage' = 'hive-catalog')",
                        "hive-catalog",
                        "(k INT) WITH ('metadata.iceberg.storage' = 'rest-catalog')",
                        "rest-catalog",
                        "(k INT) WITH ('metadata.iceberg.format-version' = '1', " + IN_TABLE + ")",
                        "2 or 3",
                        "(k INT) WITH ('deletion-vectors.enabled' = 'true', " + IN_TABLE + ")",
                        "deleted rows",
                        "(k INT) WITH ('file.format' = 'json', " + IN_TABLE + ")",
                        "json",
                        "(a ARRAY<TIMESTAMP(9)>) WITH (" + IN_TABLE + ")",
                        "TIMESTAMP(9)")
                .forEach((rest, cause) -> assertThatThrownBy(() -> skiff.execute("CREATE TABLE t " + rest))
                        .hasMessageContaining(cause));
    }

    private static void assertNothingIsLeftOver(Path folder) throws IOException {
        Iceberg iceberg = Iceberg.open(folder);
        Set<String> expected = new HashSet<>(iceberg.namedFiles());
        expected.addAll(List.of(
                "version-hint.text", "v" + iceberg.table().currentSnapshot().snapshotId() + ".metadata.json"));
        assertThat(namesIn(folder.resolve("metadata"))).containsExactlyInAnyOrderElementsOf(expected);
    }

    private static Set<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).collect(Collectors.toSet());
        }
    }

    private Path tableFolder(String table) {
        return paimon.warehouse().resolve("default.db/" + table);
    }

    private Iceberg inTable(String table) {
        return Iceberg.open(tableFolder(table));
    }

    private Iceberg inWarehouse(String table) {
        return Iceberg.open(paimon.warehouse().resolve("iceberg/default/" + table));
    }
}
