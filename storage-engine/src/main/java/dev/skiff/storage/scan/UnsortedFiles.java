package dev.skiff.storage.scan;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.DataType;
import java.util.List;

/**
 * The files of a primary-key table whose records are not in the order of their keys, and whose {@code minKey} and
 * {@code maxKey} bound no keys: {@link PendingFiles}, and those above level 0 under {@code pk-clustering-override}. The
 * statistics of their keys hold as in any file.
 */
public final class UnsortedFiles {

    private UnsortedFiles() {}

    public static boolean isUnsorted(TableSchema schema, ManifestEntry entry) {
        return PendingFiles.isPending(entry) || isClustered(schema, entry);
    }

    public static boolean anyIn(TableSchema schema, List<ManifestEntry> files) {
        boolean clusters = schema.overridesKeyOrder();
        for (ManifestEntry entry : files) {
            if (PendingFiles.isPending(entry) || (clusters && entry.file().level() > 0)) {
                return true;
            }
        }
        return false;
    }

    /** The types of a file's {@code minKey} and {@code maxKey}. */
    public static List<DataType> boundTypes(TableSchema schema, ManifestEntry entry) {
        return isClustered(schema, entry)
                ? schema.rowType().project(schema.clusteringPositions()).types()
                : schema.keyType().types();
    }

    /**
     * As {@link SortedRuns#sections}, for a bucket that may have unsorted files; its sections then have no order. Clustered
     * files have one live record for each key among them, and so need no merge with each other.
     */
    public static List<Section> sections(TableSchema schema, List<ManifestEntry> files) {
        if (!anyIn(schema, files)) {
            return SortedRuns.sections(files, schema.keyType().types());
        }
        return files.stream().allMatch(entry -> entry.file().level() > 0)
                ? files.stream().map(entry -> Section.raw(List.of(entry))).toList()
                : List.of(merging(files));
    }

    /** One section of them all, since any two may share keys. */
    static Section merging(List<ManifestEntry> files) {
        return new Section(files.stream().map(List::of).toList(), true);
    }

    private static boolean isClustered(TableSchema schema, ManifestEntry entry) {
        return entry.file().level() > 0 && schema.overridesKeyOrder();
    }
}
