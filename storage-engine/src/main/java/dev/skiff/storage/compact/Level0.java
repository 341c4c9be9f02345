package dev.skiff.storage.compact;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.SortedRuns;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.TableOutput;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The level on which a primary-key table's new files start. */
public final class Level0 {
    private Level0() {}

    public static Set<BucketId> buckets(List<ManifestEntry> files) {
        return files.stream().map(ManifestEntry::bucketId).collect(Collectors.toSet());
    }

    /** Of the given files, which are all that their buckets have, moves those to the top level that need no merge. */
    public static FileChanges upgrade(TableOutput table, List<ManifestEntry> files) {
        if (table.schema().overridesKeyOrder()) {
            return FileChanges.NONE;
        }
        int top = table.schema().levelCount() - 1;
        List<ManifestEntry> moving = FileScan.byBucket(PendingFiles.without(files)).values().stream()
                .filter(bucket -> bucket.stream()
                        .allMatch(entry -> !entry.file().mayHaveRetractions() && table.suitsLevel(entry.file(), top)))
                .filter(bucket ->
                        SortedRuns.sections(bucket, table.schema().keyType().types())
                                        .size()
                                == bucket.size())
                .flatMap(List::stream)
                .toList();
        return FileChanges.ofData(
                moving.stream()
                        .map(entry -> entry.withFile(entry.file().withLevel(top)))
                        .toList(),
                moving);
    }

    /** Whether a writer that compacts would have work in one of the buckets, of which these are all the files. */
    public static boolean isCompactionDue(TableSchema schema, List<ManifestEntry> files) {
        int trigger = UniversalPolicy.of(schema).trigger();
        boolean liftsAll = schema.hidesLevel0() || schema.completesLiftedRecords();
        return FileScan.byBucket(files).values().stream()
                .map(SortedRun::of)
                .anyMatch(runs ->
                        runs.size() >= trigger || (liftsAll && runs.get(0).level() == 0));
    }
}
