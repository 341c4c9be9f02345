package dev.skiff.storage.scan;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The files that wait in bucket -2 of a table with postponed buckets. Their records are in the order of their arrival. */
public final class PendingFiles {

    private PendingFiles() {}

    public static boolean isPending(ManifestEntry entry) {
        return entry.bucket() == DataPaths.POSTPONED_BUCKET;
    }

    /** The pending ones among the files, in the order in which their records count. */
    public static List<ManifestEntry> in(List<ManifestEntry> files) {
        return files.stream()
                .filter(PendingFiles::isPending)
                .sorted(Comparator.comparing(
                        entry -> entry.file().creationTime(), Comparator.nullsFirst(Comparator.naturalOrder())))
                .toList();
    }

    /** The files that are in real buckets. */
    public static List<ManifestEntry> without(List<ManifestEntry> files) {
        return files.stream().filter(entry -> !isPending(entry)).toList();
    }

    /** Refuses a schema under which no engine would place the rows that wait. */
    public static void checkNoneStranded(TableState state, TableSchema before, TableSchema after, TaskContext context) {
        if (before.bucketMode() == BucketMode.POSTPONE
                && after.bucketMode() != BucketMode.POSTPONE
                && state.liveFiles(context).stream().anyMatch(PendingFiles::isPending)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The option 'bucket' of " + state.store().name()
                            + " cannot change while rows wait for their buckets. CALL sys.compact first");
        }
    }

    /** The pending files that the state has in some partitions. */
    public static List<ManifestEntry> of(TableState state, Collection<BinaryRow> partitions, TaskContext context) {
        Set<BucketId> buckets = partitions.stream()
                .map(partition -> new BucketId(partition, DataPaths.POSTPONED_BUCKET))
                .collect(Collectors.toSet());
        return in(state.liveFiles(buckets, context));
    }
}
