package dev.skiff.tck.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.fault.SimulatedDisk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.postpone.PostponeBucketFileStoreWrite;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.PostponeUtils;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.PostponeMergeRead;
import org.apache.paimon.table.source.PostponeMergeReadBuilder;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables with {@code bucket} = -2, beside the streaming job that they are made for, and beside other connections. */
class PostponedBucketsTest {

    private static final String PENDING = "t /*+ OPTIONS('postpone.batch-write-fixed-bucket' = 'false') */";
    private static final String MERGING = "t /*+ OPTIONS('postpone.merge-on-read' = 'true') */";
    private static final String COMPACT = "CALL sys.compact('default.t')";

    @TempDir
    Path folder;

    private DirectSession skiff;
    private DirectSession other;
    private Paimon paimon;
    private StreamWriter job;

    @AfterEach
    void close() throws Exception {
        job.close();
        paimon.close();
        other.close();
        skiff.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'write-only' = 'false'",
                "'deletion-vectors.enabled' = 'true'",
                "'changelog-producer' = 'lookup'",
                "'write-only' = 'true', 'sequence.snapshot-ordering' = 'true'",
                "'postpone.batch-write-fixed-bucket' = 'false'",
                "'postpone.merge-on-read' = 'true'"
            })
    void noRowThatWasWaitingUndoesAChange(String options) throws Exception {
        create(options + ", 'postpone.default-bucket-num' = '3'");
        commit(GenericRow.of(3, 30), GenericRow.of(1, 10), GenericRow.of(2, 20), GenericRow.of(3, 31));
        assertThat(skiff.execute("DELETE FROM t WHERE k = 1")).isEqualTo(1);
        commit(GenericRow.of(2, 21), GenericRow.ofKind(RowKind.DELETE, 3, 31), GenericRow.of(4, 40));
        assertThat(skiff.execute("UPDATE t SET v = v + 100")).isEqualTo(2);
        assertRows("2 | 121", "4 | 140");

        skiff.execute("CALL sys.rescale('default.t', 2)");
        commit(GenericRow.of(4, 41));
        assertThat(skiff.query("SELECT * FROM " + MERGING)).containsExactly("2 | 121", "4 | 41");
        skiff.execute(COMPACT);
        assertRows("2 | 121", "4 | 41");
        assertThat(PostponeUtils.getKnownNumBuckets(table()).values()).containsExactly(2);
        assertThat(PostponeUtils.getPostponeRowCounts(table())).isEmpty();
    }

    @Test
    void paimonReadsPendingFilesInTheOrderInWhichSkiffWroteThem() throws Exception {
        create("'file.format' = 'orc'");
        skiff.execute("INSERT INTO " + PENDING + " VALUES (2, 1), (1, 2), (2, 3)");
        other.execute("INSERT INTO " + PENDING + " VALUES (1, 4)");
        assertThat(skiff.warnings()).singleElement().asString().contains("show after sys.compact");
        assertRows();

        PostponeMergeReadBuilder builder =
                PostponeMergeReadBuilder.create(table(), null).orElseThrow();
        PostponeMergeRead read = builder.newRead();
        List<DataSplit> writers = PostponeUtils.groupPostponeFiles(
                table().newSnapshotReader().withBucket(-2).read().dataSplits());
        assertThat(writers).hasSize(1);
        List<Integer> values = new ArrayList<>();
        read.createPostponeReader(writers.get(0))
                .forEachRemaining(record -> values.add(record.value().getInt(1)));
        assertThat(values).containsExactly(1, 2, 3, 4);
        assertThat(writers.get(0).dataFiles())
                .allMatch(file -> PostponeBucketFileStoreWrite.getWriteId(file.fileName()) == 0);
    }

    @Test
    void theSecondOfTwoWritersTakesTheNumberOfBucketsThatTheFirstChose() throws Exception {
        create("'changelog-producer' = 'input', 'postpone.target-row-num-per-bucket' = '2'");
        skiff.execute("BEGIN");
        skiff.execute("INSERT INTO t VALUES (1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (6, 1)");
        // Another hint makes the transaction write the rows that it has so far.
        skiff.execute("INSERT INTO t /*+ OPTIONS('write-buffer-size' = '1 mb') */ VALUES (7, 1)");
        other.execute("INSERT INTO t VALUES (1, 2), (2, 2), (8, 2)");
        skiff.execute("COMMIT");
        assertRows("1 | 1", "2 | 1", "3 | 1", "4 | 1", "5 | 1", "6 | 1", "7 | 1", "8 | 2");
        assertThat(PostponeUtils.getKnownNumBuckets(table()).values()).containsExactly(2);

        skiff.execute("INSERT OVERWRITE t VALUES (9, 9)");
        assertThat(PostponeUtils.getKnownNumBuckets(table()).values()).containsExactly(2);
    }

    @Test
    void aTransactionChangesItsOwnPendingRows() throws Exception {
        create("'postpone.batch-write-fixed-bucket' = 'false'");
        Stream.of(
                        "BEGIN",
                        "INSERT INTO t VALUES (1, 1), (2, 2)",
                        "DELETE FROM t WHERE k = 1",
                        "INSERT INTO t VALUES (3, 3)",
                        "COMMIT")
                .forEach(skiff::execute);
        assertRows("2 | 2");
        skiff.execute(COMPACT);
        assertRows("2 | 2", "3 | 3");
    }

    @Test
    void aTransactionFailsIfRowsThatItReadAreReplacedByPlacedOnes() throws Exception {
        create("'write-only' = 'false'");
        skiff.execute("INSERT INTO t VALUES (1, 1)");
        commit(GenericRow.of(1, 2));
        skiff.execute("BEGIN");
        assertThat(skiff.query("SELECT v FROM t WHERE k = 1")).containsExactly("1");
        other.execute(COMPACT);
        assertThatThrownBy(() -> skiff.execute("UPDATE t SET v = 11 WHERE k = 1"))
                .isInstanceOfSatisfying(
                        SkiffException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CONFLICT));
        skiff.execute("ROLLBACK");
        assertRows("1 | 2");
    }

    @Test
    void aRowThatFollowsAPendingDeleteGetsNoneOfTheDeletedValues() throws Exception {
        create("'merge-engine' = 'partial-update', 'partial-update.remove-record-on-delete' = 'true'");
        skiff.execute("INSERT INTO t VALUES (1, 1), (2, 2)");
        commit(GenericRow.ofKind(RowKind.DELETE, 1, null), GenericRow.of(1, null), GenericRow.of(2, null));
        assertThat(skiff.query("SELECT * FROM " + MERGING)).containsExactly("1 | NULL", "2 | 2");
        skiff.execute(COMPACT);
        assertRows("1 | NULL", "2 | 2");
    }

    @Test
    void rowsGoOnWaitingThroughAnInsertThatReadsTheTableAndKeepItsBucketsPostponed() throws Exception {
        create("'write-only' = 'false'");
        skiff.execute("INSERT INTO t VALUES (1, 1)");
        commit(GenericRow.of(2, 2));
        skiff.execute("INSERT INTO t SELECT k + 10, v FROM t");
        assertRows("1 | 1", "11 | 1");
        assertThatThrownBy(() -> skiff.execute("ALTER TABLE t SET ('bucket' = '1')"))
                .hasMessageContaining("sys.compact");
    }

    @Test
    void anInsertIsToldThatWaitingRowsWillBeatIt() throws Exception {
        create("'changelog-producer' = 'input'");
        commit(GenericRow.of(1, 1));
        skiff.execute("INSERT INTO t VALUES (1, 2)");
        assertThat(skiff.warnings()).singleElement().asString().contains("will count as newer");
        skiff.execute(COMPACT);
        assertRows("1 | 1");
        assertThat(skiff.query("SELECT v FROM t /*+ OPTIONS('incremental-between' = '2,3') */"))
                .containsExactly("1");
    }

    @Test
    void aQueryMergesMorePendingRowsThanFitInMemory() throws Exception {
        create(
                "'merge-engine' = 'aggregation', 'fields.v.aggregate-function' = 'sum', 'postpone.default-bucket-num' = '3'");
        skiff.execute("INSERT INTO t SELECT CAST(n AS INT), 1 FROM generate_series(0, 999) AS g(n)");
        skiff.execute(
                "INSERT INTO " + PENDING + " SELECT CAST(n % 2000 AS INT), 1 FROM generate_series(1, 300000) AS g(n)");
        try (DirectSession small = open(Map.of("memory", "8mb"))) {
            assertThat(small.query("SELECT v, COUNT(*) FROM " + MERGING + " GROUP BY v"))
                    .containsExactly("150 | 1000", "151 | 1000");
            assertThat(small.query("SELECT v FROM " + MERGING + " WHERE k = 7")).containsExactly("151");
            small.execute(COMPACT);
        }
        assertThat(skiff.query("SELECT SUM(v) FROM t")).containsExactly("301000");
    }

    private void create(String options) throws Exception {
        skiff = open(Map.of());
        other = open(Map.of());
        paimon = Paimon.open(folder.resolve("warehouse"));
        skiff.execute("CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH ('bucket' = '-2', " + options + ")");
        job = new StreamWriter(table(), "job", folder);
    }

    private DirectSession open(Map<String, String> settings) {
        return DirectSession.open(new SimulatedDisk(), folder.resolve("warehouse"), settings);
    }

    private FileStoreTable table() throws Exception {
        return (FileStoreTable) paimon.table("t");
    }

    private void commit(GenericRow... rows) throws Exception {
        for (GenericRow row : rows) {
            job.send(row);
        }
        job.checkpoint();
    }

    private void assertRows(String... rows) throws Exception {
        assertThat(skiff.query("SELECT * FROM t")).isEqualTo(paimon.rows("t")).isEqualTo(List.of(rows));
    }
}
