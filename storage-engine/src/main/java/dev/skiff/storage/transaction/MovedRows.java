package dev.skiff.storage.transaction;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.NamedPartitions;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.ArrayList;
import java.util.List;

/** Updated rows go whole to new files, with their ids and without sequence numbers. */
final class MovedRows implements TrackedUpdates {
    private final TableSchema schema;
    private final TaskContext context;
    private final HeldRows rows;

    MovedRows(TableSchema schema, TaskContext context) {
        this.schema = schema;
        this.context = context;
        rows = new HeldRows(RowTracking.rewrittenType(schema), context);
    }

    @Override
    public boolean removesOldRows() {
        return true;
    }

    @Override
    public void add(Vector rowIds, Batch newRows, List<Integer> changed) {
        List<Vector> columns = new ArrayList<>(newRows.columns());
        columns.add(rowIds);
        columns.add(ConstantVector.of(SimpleType.BIGINT, null, newRows.size()));
        rows.add(new Batch(columns, newRows.size()));
    }

    @Override
    public Draft write(Draft draft, Predicate scanned) {
        TableOutput output = new TableOutput(draft.base().withSchema(schema));
        List<ManifestEntry> files = new ArrayList<>();
        rows.forEach(batch -> NamedPartitions.group(schema, batch, context).forEach((partition, members) -> {
            try (RollingWriter writer = output.movedRows(new BucketId(partition, 0), context)) {
                writer.write(batch.gather(members, members.length));
                files.addAll(writer.finish());
            }
        }));
        return draft.with(FileChanges.ofData(files, List.of()));
    }

    @Override
    public void close() {
        rows.close();
    }
}
