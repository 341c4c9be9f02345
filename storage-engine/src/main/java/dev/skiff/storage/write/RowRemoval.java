package dev.skiff.storage.write;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.file.RawReader;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Removes rows from an append table: by deletion vectors if it has them, and otherwise by rewriting their files. */
public final class RowRemoval {
    private final TableState state;
    private final Map<String, DeletionVector> doomed;
    private final Set<String> inserted;
    private final TaskContext context;

    /**
     * @param inserted the transaction's own files of inserted rows, which are always rewritten, as files of that kind
     */
    public RowRemoval(TableState state, RowPositions rows, Set<String> inserted, TaskContext context) {
        this.state = state;
        this.doomed = rows.byFile();
        this.inserted = inserted;
        this.context = context;
    }

    /** The rows must come from scans with the given predicate, which saves listing the other files. */
    public FileChanges write(Predicate scanned) {
        List<RowSource> sources = RowSource.allOf(state.schema(), state.liveFiles(scanned, context)).stream()
                .filter(source -> doomed.containsKey(source.anchor().file().fileName()))
                .toList();
        if (sources.size() != doomed.size()) {
            throw new SkiffException(ErrorCode.INTERNAL, "Rows to remove lie in files that the table does not have");
        }
        List<ManifestEntry> touched = sources.stream().map(RowSource::anchor).toList();
        boolean masks = state.schema().hasDeletionVectors();
        List<RowSource> leaving = sources.stream()
                .filter(source -> !masks || isInserted(source.anchor()) || isEmptied(source.anchor()))
                .toList();
        Set<String> leavingNames = leaving.stream()
                .map(source -> source.anchor().file().fileName())
                .collect(Collectors.toSet());
        leaving.forEach(source -> context.tally().planRows(source.rowCount()));
        TableOutput output = new TableOutput(state);
        List<FileChanges> changes = new ArrayList<>(context.map(
                leaving,
                source -> FileChanges.ofData(
                        isEmptied(source.anchor()) ? List.of() : rewrite(source, output), source.files())));
        DeletionVectorEditor editor = new DeletionVectorEditor(state);
        FileScan.byBucket(touched).forEach((bucket, files) -> {
            Map<String, DeletionVector> deletions = new HashMap<>();
            files.forEach(entry -> deletions.put(entry.file().fileName(), doomedIn(entry)));
            deletions.keySet().removeIf(leavingNames::contains);
            changes.add(editor.edit(bucket, deletions, leavingNames));
        });
        return FileChanges.union(changes);
    }

    private DeletionVector doomedIn(ManifestEntry entry) {
        return doomed.getOrDefault(entry.file().fileName(), DeletionVector.EMPTY);
    }

    private boolean isInserted(ManifestEntry entry) {
        return inserted.contains(entry.file().fileName());
    }

    private boolean isEmptied(ManifestEntry entry) {
        return doomedIn(entry).union(state.deletionVector(entry)).cardinality()
                == entry.file().rowCount();
    }

    /** The new file keeps the old one's sequence numbers, and so its place in the bucket's order. */
    private List<ManifestEntry> rewrite(RowSource source, TableOutput output) {
        ManifestEntry entry = source.anchor();
        TableSchema schema = state.schema();
        if (RowTracking.spreadsRows(schema) && !isInserted(entry)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot delete rows from " + state.store().name() + ": under '" + RowTracking.EVOLUTION
                            + "' a row's id is its place in its files, so that needs 'deletion-vectors.enabled' = 'true'");
        }
        List<Integer> columns =
                isInserted(entry) ? RecordColumns.all(schema.rowType().size()) : RecordColumns.rewritten(schema);
        columns.add(RecordColumns.POSITION);
        try (BatchReader all = RawReader.of(state, source, columns, context);
                RollingWriter files = (isInserted(entry)
                                ? output.newFiles(entry.bucketId(), context)
                                : output.rewrittenFiles(entry, 0, context))
                        .numberedFrom(entry.file().minSequenceNumber())) {
            DeletionVector removed = doomedIn(entry);
            for (Batch rows = all.next(); rows != null; rows = all.next()) {
                int width = rows.columnCount() - 1;
                LongVector positions = (LongVector) rows.column(width).flatten();
                int[] kept = IntStream.range(0, rows.size())
                        .filter(row -> !removed.contains(positions.get(row)))
                        .toArray();
                Batch values = new Batch(rows.columns().subList(0, width), rows.size());
                files.write(kept.length == rows.size() ? values : values.gather(kept, kept.length));
            }
            return files.finish();
        }
    }
}
