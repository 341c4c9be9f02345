package dev.skiff.storage.compact;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.index.global.GlobalKeys;
import dev.skiff.storage.index.global.SortedIndexFile;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.file.RawReader;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.read.merge.ExternalSort;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.LongVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Writes a global index of one column, for the rows of a table with data evolution that it does not cover yet. */
public final class GlobalIndexer {
    private static final String EXTERNAL_PATH = "global-index.external-path";

    private final TableState state;
    private final Field column;
    private final String kind;
    private final TaskContext context;

    /** The kind is one that {@link SortedIndexFile} has. */
    public GlobalIndexer(TableState state, Field column, String kind, TaskContext context) {
        TableSchema schema = state.schema();
        if (!RowTracking.spreadsRows(schema)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "A global index needs a table with the options '" + RowTracking.OPTION + "' and '"
                            + RowTracking.EVOLUTION + "'");
        }
        if (!GlobalKeys.canHold(column.type())) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "A " + kind + " index cannot hold '" + column.name() + "', which is " + column.type());
        }
        if (!schema.options().string(EXTERNAL_PATH, "").isBlank()) {
            throw Features.refusal("index", "the option '" + EXTERNAL_PATH + "'");
        }
        this.state = state;
        this.column = column;
        this.kind = kind;
        this.context = context;
    }

    /** The new index files for the partitions of these files, which are all that those have. */
    public List<IndexEntry> index(List<ManifestEntry> files) {
        List<IndexEntry> written = new ArrayList<>();
        FileScan.byBucket(files).forEach((bucket, own) -> {
            List<RowSource> sources = RowSource.allOf(state.schema(), own);
            List<RowRange> covered = state.indexEntries().stream()
                    .filter(entry -> entry.bucketId().equals(bucket) && entry.isGlobal(kind, List.of(column.id())))
                    .map(entry -> Objects.requireNonNull(entry.globalIndex()).rowIds())
                    .toList();
            for (RowRange ids : RowRanges.difference(RowSource.idsOf(own), RowRanges.union(covered, List.of()))) {
                try (ExternalSort sort = new ExternalSort(List.of(0, 1), context)) {
                    sources.forEach(source -> read(source, ids, sort));
                    write(bucket, ids, sort, written);
                }
            }
        });
        return written;
    }

    private void read(RowSource source, RowRange ids, ExternalSort sort) {
        RowRange own = source.anchor().file().rowIds();
        if (own.end() <= ids.start() || own.start() >= ids.end()) {
            return;
        }
        context.tally().planRows(source.rowCount());
        List<Integer> columns = List.of(state.schema().rowType().indexOfId(column.id()), RecordColumns.ROW_ID);
        try (BatchReader batches = RawReader.of(state, source, columns, context)) {
            for (Batch rows = batches.next(); rows != null; rows = batches.next()) {
                LongVector rowIds = (LongVector) rows.column(1).flatten();
                sort.add(rows.where(row -> rowIds.get(row) >= ids.start() && rowIds.get(row) < ids.end()));
            }
        }
    }

    /** A range of many rows gets several files, each with a part of the values. */
    private void write(BucketId bucket, RowRange ids, ExternalSort sort, List<IndexEntry> written) {
        TableOptions options = state.schema().options();
        long mostRows = options.longInteger("sorted-index.records-per-range", 10_000_000);
        try (BatchReader sorted = sort.sorted()) {
            Batch rows = sorted.next();
            while (rows != null) {
                Location location = state.store()
                        .paths()
                        .data(state.schema())
                        .newGlobalIndexFile(kind)
                        .location();
                try (SortedIndexFile file =
                        SortedIndexFile.create(kind, options, state.store().io(), location, context)) {
                    do {
                        context.checkCancelled();
                        List<FlatVector> columns = rows.flatColumns();
                        for (int row = 0; row < rows.size(); row++) {
                            file.add(columns.get(0), row, ((LongVector) columns.get(1)).get(row) - ids.start());
                        }
                        file.reserve();
                        rows = sorted.next();
                    } while (rows != null && file.rowCount() < mostRows);
                    written.add(new IndexEntry(
                            bucket.partition(),
                            bucket.bucket(),
                            kind,
                            location.name(),
                            file.finish(),
                            file.rowCount(),
                            List.of(),
                            null,
                            new IndexEntry.GlobalIndex(
                                    ids.start(), ids.end() - 1, column.id(), null, file.summary(), null)));
                }
            }
        }
    }
}
