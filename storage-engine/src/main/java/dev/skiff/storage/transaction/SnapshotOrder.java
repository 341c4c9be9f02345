package dev.skiff.storage.transaction;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.SortedRuns;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.List;
import java.util.stream.Stream;

/**
 * The option {@code sequence.snapshot-ordering}: a new file's records all count as having its snapshot's id for their sequence
 * number, so the later commit wins a key, whoever made it.
 */
final class SnapshotOrder {
    private SnapshotOrder() {}

    static boolean rules(TableSchema schema) {
        return schema.options().flag("sequence.snapshot-ordering");
    }

    /** The draft as the snapshot after its base must have it. One number cannot order a key's records, so they are merged. */
    static Draft stamp(Draft draft, TaskContext context) {
        TableState base = draft.base();
        if (!rules(base.schema())) {
            return draft;
        }
        long id = base.nextSnapshotId();
        FileChanges changes = draft.changes();
        Stream<ManifestEntry> numbered = FileScan.byBucket(PendingFiles.without(changes.added())).values().stream()
                .flatMap(files ->
                        SortedRuns.sections(files, base.schema().keyType().types()).stream())
                .flatMap(section -> (section.files().size() == 1
                                ? section.files()
                                : merge(section.files(), base, context))
                        .stream())
                .map(entry -> entry.withFile(entry.file().withSequences(id, id)));
        List<ManifestEntry> stamped = Stream.concat(numbered, PendingFiles.in(changes.added()).stream())
                .toList();
        return new Draft(
                base,
                new FileChanges(
                        stamped, changes.removed(), changes.changelog(), changes.addedIndex(), changes.removedIndex()),
                draft.cleared());
    }

    private static List<ManifestEntry> merge(List<ManifestEntry> files, TableState state, TaskContext context) {
        if (!MergeEngine.of(state.schema()).keepsRecordsWhole()
                && files.stream().anyMatch(entry -> entry.file().mayHaveRetractions())) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot commit to " + state.store().name()
                            + ": under 'sequence.snapshot-ordering' and its merge engine, one commit cannot both delete a key and write it. "
                            + "Commit the DELETE by itself");
        }
        try (RecordReader merged = new BucketReader(state, context).merged(files, true);
                RollingWriter writer = new TableOutput(
                                state.store(),
                                state.schema().withBucketCount(files.get(0).totalBuckets()))
                        .newFiles(files.get(0).bucketId(), context)) {
            for (Records records = merged.next(); records != null; records = merged.next()) {
                writer.write(records);
            }
            return writer.finish();
        }
    }
}
