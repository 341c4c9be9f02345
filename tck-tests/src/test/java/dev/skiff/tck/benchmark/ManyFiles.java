package dev.skiff.tck.benchmark;

import dev.skiff.tck.Paimon;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.types.DataTypes;

/**
 * A table of many files that takes seconds to make. Paimon writes the files of the first partition, and commits them
 * under other names for all the others, which can therefore be planned and not read.
 */
record ManyFiles(int partitions, Layout layout) {
    static final int FILES_PER_PARTITION = 100;
    static final int ROWS_PER_FILE = 10;
    private static final int COMMITS = 100;

    /** How the partitions are spread over the manifests. */
    enum Layout {
        /** Each of a hundred manifests has a few partitions. */
        CLUSTERED,
        /** Each of a hundred manifests has a file of every partition. */
        INTERLEAVED,
        /** The same commits, whose manifests Paimon merges as it does by default. */
        MERGED
    }

    static String partition(int number) {
        return "day-" + (100_000 + number);
    }

    void createAppendTable(Paimon paimon, String name) throws Exception {
        fill(paimon.create(name, columns()), 0);
    }

    /** Its files are on the top level, as a full compaction leaves them. */
    void createKeyedTable(Paimon paimon, String name, Map<String, String> options) throws Exception {
        fill(
                paimon.create(
                        name,
                        columns().primaryKey("dt", "id").option("bucket", "1").options(options)),
                5);
    }

    private Schema.Builder columns() {
        return Schema.newBuilder()
                .column("dt", DataTypes.STRING())
                .column("id", DataTypes.BIGINT())
                .column("amount", DataTypes.DECIMAL(10, 2))
                .column("address", DataTypes.STRING())
                .column("ts", DataTypes.TIMESTAMP(3))
                .partitionKeys("dt")
                .options(layout == Layout.MERGED ? Map.of() : Map.of("manifest.merge-min-count", "1000"));
    }

    private void fill(Table table, int level) throws Exception {
        List<CommitMessageImpl> real = new ArrayList<>();
        for (int file = 0; file < FILES_PER_PARTITION; file++) {
            real.add(writeFile(table.copy(Map.of("write-only", "true")), file));
        }
        int perCommit = partitions * FILES_PER_PARTITION / COMMITS;
        for (int commit = 0; commit < COMMITS; commit++) {
            List<CommitMessage> messages = new ArrayList<>();
            for (int i = commit * perCommit; i < (commit + 1) * perCommit; i++) {
                messages.add(
                        layout == Layout.CLUSTERED
                                ? copy(real.get(i % FILES_PER_PARTITION), i / FILES_PER_PARTITION, level)
                                : copy(real.get(i / partitions), i % partitions, level));
            }
            try (BatchTableCommit committer = table.newBatchWriteBuilder().newCommit()) {
                committer.commit(messages);
            }
        }
    }

    private static CommitMessageImpl writeFile(Table table, int file) throws Exception {
        try (BatchTableWrite write = table.newBatchWriteBuilder().newWrite()) {
            for (long id = (long) file * ROWS_PER_FILE; id < (file + 1L) * ROWS_PER_FILE; id++) {
                write.write(GenericRow.of(
                        BinaryString.fromString(partition(0)),
                        id,
                        Decimal.fromUnscaledLong(id * 7919 % 100_000, 10, 2),
                        BinaryString.fromString(id * 104_729 % 9999 + " Harbour Road"),
                        Timestamp.fromEpochMillis(1_790_000_000_000L + id * 61_001)));
            }
            return (CommitMessageImpl) write.prepareCommit().get(0);
        }
    }

    private static CommitMessage copy(CommitMessageImpl real, int partition, int level) {
        DataFileMeta file = real.newFilesIncrement().newFiles().get(0);
        file = partition == 0 ? file : file.rename("data-" + UUID.randomUUID() + "-0.parquet");
        return new CommitMessageImpl(
                BinaryRow.singleColumn(partition(partition)),
                real.bucket(),
                real.totalBuckets(),
                new DataIncrement(List.of(level == 0 ? file : file.upgrade(level)), List.of(), List.of()),
                CompactIncrement.emptyIncrement());
    }
}
