package dev.skiff.storage.transaction;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.file.RawReader;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.read.merge.ExternalSort;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DedicatedColumns;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.ColumnFiles;
import dev.skiff.storage.write.file.TableOutput;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Under data evolution an update writes only the changed columns, but for every row of each source that it touches. */
final class ColumnUpdates implements TrackedUpdates {
    private final TableName table;
    private final TableSchema schema;
    private final TaskContext context;

    /** For each set of changed columns, the row ids and then the new values. The clauses of a MERGE may differ. */
    private final Map<List<Integer>, ExternalSort> changes = new LinkedHashMap<>();

    ColumnUpdates(TableName table, TableSchema schema, TaskContext context) {
        this.table = table;
        this.schema = schema;
        this.context = context;
    }

    @Override
    public boolean removesOldRows() {
        return false;
    }

    @Override
    public void add(Vector rowIds, Batch newRows, List<Integer> changed) {
        if (!Collections.disjoint(changed, schema.partitionPositions())) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot change a partition column of " + table + ": under '" + RowTracking.EVOLUTION
                            + "' a row stays in its files. Delete the row and insert it again");
        }
        if (!changed.isEmpty()) {
            List<Vector> columns = new ArrayList<>(List.of(rowIds));
            columns.addAll(newRows.project(changed).columns());
            changes.computeIfAbsent(changed, key -> new ExternalSort(List.of(0), context))
                    .add(new Batch(columns, newRows.size()));
        }
    }

    @Override
    public Draft write(Draft draft, Predicate scanned) {
        if (changes.isEmpty()) {
            return draft;
        }
        TableState state = draft.state().withSchema(schema);
        List<RowSource> sources = new ArrayList<>(RowSource.allOf(schema, state.liveFiles(scanned, context)));
        sources.sort(Comparator.comparingLong(source -> idsOf(source).start()));
        Set<ManifestEntry.Identity> uncommitted =
                draft.changes().added().stream().map(ManifestEntry::identity).collect(Collectors.toSet());
        List<NewValues> pending = new ArrayList<>();
        try {
            changes.forEach((columns, sort) -> pending.add(new NewValues(columns, sort.sorted())));
            List<FileChanges> written = new ArrayList<>();
            for (RowSource source : sources) {
                List<NewValues> due = pending.stream()
                        .filter(values -> values.nextId() < idsOf(source).end())
                        .toList();
                if (!due.isEmpty()) {
                    List<ManifestEntry> own = source.files().stream()
                            .filter(file -> uncommitted.contains(file.identity()))
                            .toList();
                    written.add(rewrite(state, source, due, own));
                }
            }
            if (pending.stream().anyMatch(values -> values.nextId() != Long.MAX_VALUE)) {
                throw NewValues.strayRow();
            }
            return draft.with(FileChanges.union(written));
        } finally {
            pending.forEach(NewValues::close);
        }
    }

    @Override
    public void close() {
        changes.values().forEach(ExternalSort::close);
    }

    /**
     * Some files give way to the new ones: the transaction's own, since one commit can give a column only one file, and those of
     * vectors when one of them changes, since Paimon does not order such files by age.
     */
    private FileChanges rewrite(TableState state, RowSource source, List<NewValues> due, List<ManifestEntry> own) {
        RowType all = schema.rowType();
        Set<Integer> assigned =
                due.stream().flatMap(values -> values.columns().stream()).collect(Collectors.toSet());
        if (source.hasMisplacedColumn(state)
                && assigned.stream().anyMatch(column -> DedicatedColumns.contains(all.field(column), schema))) {
            throw Features.refusal(
                    "update the vectors of",
                    "data files from before its option '" + DedicatedColumns.VECTOR_FORMAT + "'");
        }
        boolean changesVectors =
                assigned.stream().anyMatch(column -> DedicatedColumns.isInVectorFiles(all.field(column), schema));
        List<ManifestEntry> replaced = source.files().stream()
                .filter(entry -> own.contains(entry)
                        || (changesVectors
                                && entry.file().isDedicated()
                                && !entry.file().isBlobs()))
                .toList();
        List<Integer> columns = RecordColumns.all(all.size());
        columns.removeIf(column -> !assigned.contains(column)
                && replaced.stream()
                        .noneMatch(entry -> entry.file().positionOf(all.field(column), state.schemaOf(entry)) >= 0));
        boolean olderBlobsStay =
                replaced.stream().noneMatch(entry -> entry.file().isBlobs());
        long id = idsOf(source).start();
        context.tally().planRows(source.rowCount());
        try (BatchReader old = RawReader.withDeletedRows(state, source, columns, context);
                ColumnFiles files = new TableOutput(state).changedColumns(source, columns, context)) {
            for (Batch rows = old.next(); rows != null; rows = old.next()) {
                Batch patched = rows;
                for (NewValues values : due) {
                    patched = values.layOver(patched, columns, id);
                }
                files.write(patched, olderBlobsStay ? rows : null);
                id += rows.size();
            }
            return FileChanges.ofData(files.finishAll(), replaced);
        }
    }

    private static RowRange idsOf(RowSource source) {
        return source.anchor().file().rowIds();
    }
}
