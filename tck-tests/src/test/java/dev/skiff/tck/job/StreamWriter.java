package dev.skiff.tck.job;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.paimon.Snapshot;
import org.apache.paimon.append.AppendCompactCoordinator;
import org.apache.paimon.append.AppendCompactTask;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.index.BucketAssigner;
import org.apache.paimon.index.HashBucketAssigner;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.RowPartitionKeyExtractor;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.apache.paimon.table.source.ScanMode;

/** The long-lived writer that Paimon's Flink sink uses, without Flink. The test makes its checkpoints. */
final class StreamWriter implements AutoCloseable {
    private static final int ASSIGNERS = 2;

    private final FileStoreTable table;
    private final String user;
    private final IOManager scratch;
    private final List<HashBucketAssigner> assigners = new ArrayList<>();
    private final List<CommitMessage> compacted = new ArrayList<>();
    private TableWriteImpl<?> write;
    private TableCommitImpl commit;
    private List<CommitMessage> lastMessages = List.of();
    private long checkpoint;
    private long followed;

    StreamWriter(FileStoreTable table, String user, Path folder) {
        this.table = table;
        this.user = user;
        this.scratch = IOManager.create(folder.toString());
        start();
    }

    /** Buffers a row, which nobody sees before the next checkpoint. */
    void send(InternalRow row) throws Exception {
        if (assigners.isEmpty()) {
            write.write(row);
            return;
        }
        RowPartitionKeyExtractor extractor = new RowPartitionKeyExtractor(table.schema());
        BinaryRow partition = extractor.partition(row).copy();
        int hash = extractor.trimmedPrimaryKey(row).hashCode();
        int assigner = BucketAssigner.computeAssigner(partition.hashCode(), hash, ASSIGNERS, ASSIGNERS);
        write.write(row, assigners.get(assigner).assign(partition, hash));
    }

    /** Throws where a real job would fail and restart. */
    void checkpoint() throws Exception {
        checkpoint++;
        assigners.forEach(assigner -> assigner.prepareCommit(checkpoint));
        lastMessages = new ArrayList<>(write.prepareCommit(true, checkpoint));
        lastMessages.addAll(compacted);
        compacted.clear();
        commit.commit(checkpoint, lastMessages);
    }

    /** Does the compaction that the next checkpoint commits: all of the open buckets, or an append table's small files. */
    void compact(List<BinaryRow> partitions) throws Exception {
        if (table.bucketMode() != BucketMode.BUCKET_UNAWARE) {
            for (ManifestEntry entry : table.store().newScan().withPartitionFilter(partitions).plan().files().stream()
                    .collect(Collectors.toMap(ManifestEntry::bucket, entry -> entry, (first, other) -> first))
                    .values()) {
                write.compact(entry.partition(), entry.bucket(), true);
            }
            return;
        }
        BaseAppendFileStoreWrite rewriter =
                (BaseAppendFileStoreWrite) table.store().newWrite(user);
        for (AppendCompactTask task :
                compacted.isEmpty() ? new AppendCompactCoordinator(table, true).run() : List.<AppendCompactTask>of()) {
            compacted.add(task.doCompact(table, rewriter));
        }
        rewriter.close();
    }

    /** Takes in the files of others' commits since the last call, as a job that only compacts does. */
    void follow() throws Exception {
        long latest = table.snapshotManager().latestSnapshotId();
        for (long id = followed == 0 ? latest : followed + 1; id <= latest; id++) {
            Snapshot snapshot = table.snapshot(id);
            if (snapshot.commitKind() == Snapshot.CommitKind.APPEND) {
                for (ManifestEntry entry : table.store()
                        .newScan()
                        .withSnapshot(snapshot)
                        .withKind(ScanMode.DELTA)
                        .plan()
                        .files()) {
                    write.notifyNewFiles(id, entry.partition(), entry.bucket(), List.of(entry.file()));
                }
            }
        }
        followed = latest;
    }

    /** Starts again from the last checkpoint, without the buffered rows. It commits that again unless a snapshot shows it. */
    void restart() throws Exception {
        write.close();
        commit.close();
        start();
        commit.filterAndCommit(Map.of(checkpoint, lastMessages));
    }

    /** Ends the input, which a job's last snapshot records. */
    void finish() throws Exception {
        commit.commit(Long.MAX_VALUE, write.prepareCommit(true, Long.MAX_VALUE));
    }

    @Override
    public void close() throws Exception {
        write.close();
        commit.close();
        scratch.close();
    }

    private void start() {
        write = table.newWrite(user).withIOManager(scratch);
        commit = table.newCommit(user).ignoreEmptyCommit(false);
        compacted.clear();
        assigners.clear();
        for (int i = 0; i < ASSIGNERS && table.bucketMode() == BucketMode.HASH_DYNAMIC; i++) {
            assigners.add(new HashBucketAssigner(
                    table.snapshotManager(),
                    user,
                    table.store().newIndexFileHandler(),
                    ASSIGNERS,
                    ASSIGNERS,
                    i,
                    1000,
                    -1));
        }
    }
}
