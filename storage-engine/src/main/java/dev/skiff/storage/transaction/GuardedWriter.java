package dev.skiff.storage.transaction;

import dev.skiff.storage.auth.Guard;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A writer to a table whose catalog may hide rows. Anyone may insert, as in Paimon; removing rows takes seeing them all. */
final class GuardedWriter implements TableWriter {
    private final TableWriter writer;
    private final Guard guard;
    private boolean allowed;
    private boolean looksForKeys;

    GuardedWriter(TableWriter writer, Guard guard) {
        this.writer = writer;
        this.guard = guard;
    }

    @Override
    public void insert(Batch rows) {
        (looksForKeys ? checked("look for duplicate keys in") : writer).insert(rows);
    }

    /** A failure would tell of a hidden row. */
    @Override
    public void requireNewKeys() {
        looksForKeys = true;
        writer.requireNewKeys();
    }

    @Override
    public void expectChanges() {
        writer.expectChanges();
    }

    @Override
    public void delete(Batch oldRows) {
        checked("delete from").delete(oldRows);
    }

    @Override
    public void update(Batch oldRows, Batch newRows) {
        checked("update").update(oldRows, newRows);
    }

    @Override
    public void overwrite(Map<String, ? extends @Nullable Object> staticPartition) {
        checked("overwrite").overwrite(staticPartition);
    }

    @Override
    public void applyChanges(Batch rows, int[] kinds) {
        checked("apply a change feed to").applyChanges(rows, kinds);
    }

    @Override
    public void truncate() {
        checked("truncate").truncate();
    }

    @Override
    public void dropPartitions(List<? extends Map<String, ? extends @Nullable Object>> specs) {
        checked("empty partitions of").dropPartitions(specs);
    }

    @Override
    public void finish() {
        writer.finish();
    }

    @Override
    public void close() {
        writer.close();
    }

    private TableWriter checked(String action) {
        if (!allowed) {
            guard.checkMayManage(action);
            allowed = true;
        }
        return writer;
    }
}
