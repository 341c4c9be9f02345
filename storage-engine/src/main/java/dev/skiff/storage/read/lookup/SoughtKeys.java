package dev.skiff.storage.read.lookup;

import dev.skiff.storage.bucket.BucketFunction;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.UnsortedFiles;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The few whole keys among which a scan's predicate has its own. */
public final class SoughtKeys {
    private static final int MAX_KEYS = 1024;

    /** Each key may cost a remote store some requests in turn, where a scan would make them all at once. */
    private static final int MAX_REMOTE_KEYS = 32;

    /** About how much more room than their files packed columns take. */
    private static final int EXPANSION = 2;

    private final TableFiles table;
    private final Batch keys;
    private final Map<Integer, int[]> bucketsByTotal = new HashMap<>();

    private SoughtKeys(TableFiles table, Batch keys) {
        this.table = table;
        this.keys = keys;
    }

    /** None if the sections are to be scanned instead. */
    public static Optional<SoughtKeys> of(
            TableFiles table, Predicate predicate, List<Section> sections, TaskContext context) {
        if (!context.allows(FastPath.KEY_LOOKUPS) || !table.schema().hasPrimaryKey()) {
            return Optional.empty();
        }
        List<List<Object>> rows = List.of(List.of());
        for (Field column : table.keyType().fields()) {
            List<Object> named = isExact(column.type()) ? predicate.valuesOf(column) : null;
            if (named == null || (long) rows.size() * named.size() > (table.isRemote() ? MAX_REMOTE_KEYS : MAX_KEYS)) {
                return Optional.empty();
            }
            List<Object> values = new Predicate.In(column, named).literals();
            rows = rows.stream()
                    .flatMap(row -> values.stream()
                            .map(value -> Stream.concat(row.stream(), Stream.of(value))
                                    .toList()))
                    .toList();
        }
        List<ManifestEntry> files =
                sections.stream().flatMap(section -> section.files().stream()).toList();
        long bytes = Math.min(
                rows.size() * FileBlocks.MAX_BYTES,
                EXPANSION
                        * files.stream()
                                .mapToLong(entry -> entry.file().fileSize())
                                .sum());
        // Keys that would push each other's blocks out of the cache gain nothing from it.
        boolean fits = rows.size() == 1 || bytes <= context.engine().cache().largestEntry();
        return fits && files.stream().allMatch(entry -> canSearch(table, entry))
                ? Optional.of(new SoughtKeys(table, Batch.ofRows(table.keyType().types(), rows)))
                : Optional.empty();
    }

    /** Whether values that SQL finds equal are stored alike, which a CHAR's spellings and the two zeros are not. */
    static boolean isExact(DataType type) {
        return !type.kind().isApproximate() && !Chars.isChar(type);
    }

    /** ORC moves some timestamps, and with them their place among the keys. */
    static boolean canSearch(TableFiles table, ManifestEntry entry) {
        return TableFiles.isSeekable(entry)
                && !UnsortedFiles.isUnsorted(table.schema(), entry)
                && entry.file().rowCount() < Integer.MAX_VALUE
                && !(entry.file().isOrc() && hasTimestamp(table.keyType()));
    }

    /** Whether a key alone tells its bucket. A timestamp's may depend on the format of the file that it went into. */
    static boolean tellBuckets(TableFiles table) {
        TableSchema schema = table.schema();
        return (schema.bucketMode() == BucketMode.FIXED || schema.bucketMode() == BucketMode.POSTPONE)
                && table.keyPositions().containsAll(schema.bucketKeyPositions())
                && !hasTimestamp(schema.rowType().project(schema.bucketKeyPositions()));
    }

    static boolean hasTimestamp(RowType columns) {
        return columns.types().stream().anyMatch(TimestampType.class::isInstance);
    }

    /** The keys, ascending, that the bucket of some files can have. */
    public Batch in(List<ManifestEntry> files) {
        ManifestEntry first = files.get(0);
        int total = first.totalBuckets();
        if (total < 2 || !tellBuckets(table) || files.stream().anyMatch(entry -> entry.totalBuckets() != total)) {
            return keys;
        }
        int[] buckets = bucketsByTotal.computeIfAbsent(total, this::buckets);
        return keys.where(row -> buckets[row] == first.bucket());
    }

    private int[] buckets(int total) {
        List<Vector> columns = table.schema().bucketKeyPositions().stream()
                .map(position -> keys.column(table.keyPositions().indexOf(position)))
                .toList();
        return BucketFunction.of(table.schema()).buckets(columns, keys.size(), total);
    }
}
