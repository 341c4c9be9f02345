package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.index.HashBucketAssigner;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.RowPartitionKeyExtractor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each writer must find the keys that the other has put into dynamic buckets, or a key would show twice. */
class HashIndexTest {
    private static final int KEYS_PER_BUCKET = 7;

    @TempDir
    Path warehouse;

    @Test
    void bothWritersFollowTheOthersIndex() throws Exception {
        try (Skiff skiff = Skiff.open(warehouse);
                Paimon paimon = Paimon.open(warehouse)) {
            skiff.execute("CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH ('dynamic-bucket.target-row-num' = '"
                    + KEYS_PER_BUCKET + "')");
            for (int key = 0; key < 30; key += 3) {
                skiff.execute("INSERT INTO t VALUES (%d, 1), (%d, 1), (%d, 1)".formatted(key, key + 1, key + 2));
            }

            writeDescending((FileStoreTable) paimon.table("t"), 50);
            assertThat(paimon.rows("t")).hasSize(50).allMatch(row -> row.endsWith("| 2"));
            skiff.execute("INSERT INTO t SELECT 49 - k, 3 FROM t");

            assertThat(paimon.rows("t"))
                    .containsExactlyInAnyOrderElementsOf(
                            IntStream.range(0, 50).mapToObj(key -> key + " | 3").toList());
        }
    }

    private static void writeDescending(FileStoreTable table, int keys) throws Exception {
        HashBucketAssigner assigner = new HashBucketAssigner(
                table.snapshotManager(), "paimon", table.store().newIndexFileHandler(), 1, 1, 0, KEYS_PER_BUCKET, -1);
        RowPartitionKeyExtractor extractor = new RowPartitionKeyExtractor(table.schema());
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            for (int key = keys - 1; key >= 0; key--) {
                GenericRow row = GenericRow.of(key, 2);
                write.write(
                        row,
                        assigner.assign(
                                BinaryRow.EMPTY_ROW,
                                extractor.trimmedPrimaryKey(row).hashCode()));
            }
            commit.commit(write.prepareCommit());
        }
    }
}
