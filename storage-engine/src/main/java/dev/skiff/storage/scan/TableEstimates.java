package dev.skiff.storage.scan;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableStatistics;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.Scalars;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a planner can know of a table, at a cost that does not grow with the table. */
public final class TableEstimates {
    private static final int MAX_ENTRIES = 2000;
    private static final int MAX_BOUNDS = 20_000;
    private static final int LEAST_REPEATS = 2;

    private TableEstimates() {}

    /** Stored values bound the merged ones only if every merged row is one of the records: {@code wholeRecords}. */
    public static RelationStatistics of(
            TableState state, Predicate predicate, boolean wholeRecords, TaskContext context) {
        TableSchema schema = state.schema();
        // Only buckets that span partitions keep a key unique across them.
        List<Integer> uniqueKey = schema.hasPrimaryKey()
                ? Stream.concat(schema.primaryKeyPositions().stream(), schema.partitionPositions().stream())
                        .distinct()
                        .toList()
                : List.of();
        FileFilter filter = new FileFilter(state, predicate);
        List<ManifestFile> manifests = state.manifests();
        long entries = entryCount(manifests.stream().filter(filter::mayMatch));
        Snapshot snapshot = state.snapshot();
        if (snapshot != null && entries > MAX_ENTRIES) {
            double share = (double) entries / entryCount(manifests.stream());
            return new RelationStatistics(
                    Math.round(share * snapshot.totalRecordCount()), List.of(), uniqueKey, distinctCounts(state));
        }
        List<ManifestEntry> files = filter.matching(state.liveFiles(filter, context));
        List<ColumnBounds> columns = (long) files.size() * schema.rowType().size() > MAX_BOUNDS
                ? List.of()
                : schema.rowType().fields().stream()
                        .map(column -> wholeRecords || schema.primaryKeys().contains(column.name())
                                ? bounds(files, column, filter)
                                : ColumnBounds.UNKNOWN)
                        .toList();
        return new RelationStatistics(RowSource.countRows(schema, files), columns, uniqueKey, distinctCounts(state));
    }

    /** From ANALYZE, for the columns whose values repeat. The others would grow with the table, and the rows bound them. */
    private static Map<Integer, Long> distinctCounts(TableState state) {
        Map<Integer, Long> counts = new HashMap<>();
        analysed(state).ifPresent(statistics -> {
            long rows = Objects.requireNonNullElse(statistics.rows(), 0L);
            for (TableStatistics.Column column : statistics.columns().values()) {
                int position = state.schema().rowType().indexOfId(column.id());
                if (position >= 0 && column.distinct() != null && column.distinct() <= rows / LEAST_REPEATS) {
                    counts.put(position, column.distinct());
                }
            }
        });
        return counts;
    }

    private static Optional<TableStatistics> analysed(TableState state) {
        try {
            return TableStatistics.of(state.store(), state.snapshot());
        } catch (SkiffException e) {
            // No answer depends on the file, so its loss must not fail a query.
            if (e.code() != ErrorCode.FILE_NOT_FOUND && e.code() != ErrorCode.CORRUPT_FILE) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static long entryCount(Stream<ManifestFile> manifests) {
        return manifests.mapToLong(ManifestFile::entryCount).sum();
    }

    /** The bounds of a column over all these files. */
    public static ColumnBounds bounds(List<ManifestEntry> files, Field column, FileFilter filter) {
        return files.stream()
                .map(file -> filter.bounds(file, column))
                .reduce(TableEstimates::union)
                .orElse(ColumnBounds.UNKNOWN);
    }

    private static ColumnBounds union(ColumnBounds left, ColumnBounds right) {
        boolean nulls = left.mayHaveNulls() || right.mayHaveNulls();
        if (!left.mayHaveValues() || !right.mayHaveValues()) {
            ColumnBounds other = left.mayHaveValues() ? left : right;
            return new ColumnBounds(other.min(), other.max(), nulls, other.mayHaveValues());
        }
        return new ColumnBounds(outer(left.min(), right.min(), -1), outer(left.max(), right.max(), 1), nulls, true);
    }

    private static @Nullable Object outer(@Nullable Object left, @Nullable Object right, int direction) {
        if (left == null || right == null) {
            return null;
        }
        return Integer.signum(Scalars.compare(left, right)) == direction ? left : right;
    }
}
