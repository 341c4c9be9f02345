package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Indexes that span files are Paimon's to search, so its filtered reads judge what Skiff builds, keeps and drops. */
class GlobalIndexTest extends SharedWarehouse {
    private static final String EVOLVING = "'row-tracking.enabled' = 'true', 'data-evolution.enabled' = 'true'";
    private static final String INDEXES =
            "SELECT index_field_name, row_range_start, row_range_end FROM `t$table_indexes` WHERE index_field_id IS NOT NULL ORDER BY 1, 2";

    @ParameterizedTest
    @ValueSource(strings = {"btree", "bitmap"})
    void paimonFindsExactlyTheMatchingRows(String kind) throws Exception {
        skiff.execute(
                "CREATE TABLE t (tiny TINYINT, big BIGINT, text STRING, day DATE, clock TIME(3), moment TIMESTAMP(6), single FLOAT,"
                        + " money DECIMAL(9, 2), huge DECIMAL(30, 2), flag BOOLEAN, void INT) WITH (" + EVOLVING
                        + ", 'btree-index.block-size' = '64 b', 'bitmap-index.dictionary-block-size' = '64 b', 'index-file-in-data-file-dir' = 'true')",
                "INSERT INTO t SELECT n, n * 1000000000000, 'é' || CAST(n AS STRING), DATE '1970-01-01' + n * INTERVAL '1' DAY,"
                        + " TIME '12:00:00' + n * INTERVAL '1' SECOND, TIMESTAMP '1970-01-01 00:00:00.000001' + n * INTERVAL '1' SECOND,"
                        + " n * 0.25, n * 0.25, n * 10.25, n > 0, NULL"
                        + " FROM (SELECT NULLIF(i * 7 % 61 - 30, 30) AS n FROM generate_series(1, 150) g(i))");
        List<InternalRow> rows = read(null);
        for (String column : paimon.table("t").rowType().getFieldNames()) {
            skiff.execute("CALL sys.create_global_index('default.t', '" + column + "', '" + kind + "')");
        }
        skiff.execute(
                "CALL sys.remove_orphan_files(`table` => 'default.t', older_than => CAST(localtimestamp AS STRING))");

        RowType type = paimon.table("t").rowType();
        PredicateBuilder is = new PredicateBuilder(type);
        for (int at = 0; at < type.getFieldCount(); at++) {
            Object literal =
                    InternalRow.createFieldGetter(type.getTypeAt(at), at).getFieldOrNull(rows.get(2));
            for (Predicate condition : literal == null
                    ? List.of(is.isNull(at))
                    : List.of(is.isNull(at), is.equal(at, literal), is.greaterThan(at, literal))) {
                assertThat(read(condition))
                        .as("%s", condition)
                        .allMatch(condition::test)
                        .hasSize((int) rows.stream().filter(condition::test).count());
            }
        }
    }

    @Test
    void anIndexGrowsByRangesAndGuardsItsColumn() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, sku STRING) WITH (" + EVOLVING + ")",
                "INSERT INTO t VALUES (1, 'x'), (2, 'y')",
                "CALL sys.create_global_index('default.t', 'sku', 'btree')",
                "INSERT INTO t VALUES (3, 'x'), (4, 'z')",
                "CALL sys.compact('default.t')",
                "CALL sys.create_global_index('default.t', 'sku', 'btree')",
                "UPDATE t SET k = k + 10");
        assertThat(skiff.query(INDEXES)).containsExactly("sku | 0 | 1", "sku | 2 | 3");
        assertThat(keysOf("x")).containsExactly(11, 13);

        for (String change :
                List.of("UPDATE t SET sku = 'x'", "ALTER TABLE t DROP COLUMN sku", "ALTER TABLE t MODIFY sku BYTES")) {
            assertThatThrownBy(() -> skiff.execute(change)).hasMessageContaining("sys.drop_global_index");
        }
        assertThat(
                        skiff.query(
                                "CALL sys.drop_global_index(`table` => 'default.t', index_column => 'sku', index_type => 'btree', dry_run => true)"))
                .containsExactly("Dry run: 2 btree global index files would be dropped for columns 'sku' on table 't'");
        skiff.execute(
                "ALTER TABLE t SET ('global-index.column-update-action' = 'drop_partition_index')",
                "UPDATE t SET sku = 'x' WHERE k = 12");
        assertThat(skiff.query(INDEXES)).isEmpty();

        skiff.execute("CALL sys.create_global_index('default.t', 'sku', 'bitmap')");
        assertThat(keysOf("x")).containsExactly(11, 12, 13);
        skiff.execute("CALL sys.drop_global_index('default.t', 'sku', 'bitmap')", "ALTER TABLE t DROP COLUMN sku");
    }

    @Test
    void reassignedIdsTakeColumnsAndIndexesAlong() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, sku STRING, p INT) PARTITIONED BY (p) WITH (" + EVOLVING + ")",
                "INSERT INTO t VALUES (1, 'x', 0), (2, 'y', 0), (3, 'x', 1)",
                "INSERT INTO t VALUES (4, 'x', 0)",
                "CALL sys.create_global_index('default.t', 'sku', 'btree')",
                "UPDATE t SET k = 5 WHERE k = 1");

        assertThat(skiff.query("CALL sys.reassign_row_id('default.t')"))
                .containsExactly(
                        "Success. Reassigned row IDs for table 'default.t': snapshot 4 -> 5, nextRowId 4 -> 7, files=3, rows=3, indexFiles=2.");
        assertThat(skiff.query("CALL sys.reassign_row_id('default.t')").get(0)).startsWith("Skipped");
        assertThatThrownBy(
                        () -> skiff.execute("CALL sys.rollback_to_as_latest(`table` => 'default.t', snapshot_id => 3)"))
                .hasMessageContaining("reassigned");
        skiff.execute("CALL sys.compact('default.t')", "INSERT INTO t VALUES (6, 'z', 1)");

        assertThat(keysOf("x")).containsExactly(3, 4, 5);
        assertThat(agreedRows("t$row_tracking"))
                .containsExactly(
                        "2 | y | 0 | 5 | 4",
                        "3 | x | 1 | 2 | 1",
                        "4 | x | 0 | 6 | 4",
                        "5 | x | 0 | 4 | 4",
                        "6 | z | 1 | 7 | 7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pk-btree", "pk-bitmap"})
    void aLevelThatSkiffCompactsLosesItsPrimaryKeyIndex(String kind) throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY, sku STRING) WITH ('bucket' = '1', 'deletion-vectors.enabled' = 'true', '"
                        + kind + ".index.columns' = 'sku')");
        BinaryString x = BinaryString.fromString("x");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(1, x), GenericRow.of(2, x)));
        paimon.write(
                paimon.table("t").copy(Map.of("full-compaction.delta-commits", "1")),
                List.of(GenericRow.of(1, x), GenericRow.of(3, x)));
        assertThat(skiff.query(INDEXES)).isNotEmpty();

        skiff.execute("INSERT INTO t VALUES (1, 'y'), (4, 'x')");
        assertThat(keysOf("x")).containsExactly(2, 3, 4);
        skiff.execute("CALL sys.compact('default.t')");

        assertThat(skiff.query(INDEXES)).isEmpty();
        assertThat(keysOf("x")).containsExactly(2, 3, 4);
    }

    private List<Integer> keysOf(String sku) throws Exception {
        Predicate condition = new PredicateBuilder(paimon.table("t").rowType()).equal(1, BinaryString.fromString(sku));
        return read(condition).stream()
                .filter(condition::test)
                .map(row -> row.getInt(0))
                .sorted()
                .toList();
    }

    private List<InternalRow> read(Predicate condition) throws Exception {
        return PrunedRead.read(paimon.table("t"), condition);
    }
}
