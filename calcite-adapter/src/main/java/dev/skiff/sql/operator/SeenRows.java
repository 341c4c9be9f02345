package dev.skiff.sql.operator;

import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.hash.RowHashes;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.sql.spill.HashPartitions;
import dev.skiff.sql.spill.Memory;
import dev.skiff.sql.spill.Resource;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets each row through once, for a stream that depends on its own results and so cannot be grouped as a whole. Recent rows
 * are in a hash table. Past the budget they move to disk, and leave a bit in a filter; a row whose bit is set is put aside,
 * to be looked for together with others.
 */
public final class SeenRows implements Resource {
    private final List<DataType> types;
    private final List<Integer> allColumns;
    private final Workspace workspace;
    private final TaskContext context;
    private final Memory memory;

    private Recent recent;
    private @Nullable HashPartitions older;
    private long[] filter = {};

    private @Nullable Doubtful doubtful;

    /** The rows that are in memory, as keys and as values. */
    private record Recent(KeyTable table, KeyTable.Lookup inserter, List<VectorBuilder> columns) {}

    /** The rows that were put aside, and how far they have been looked for. */
    private static final class Doubtful {
        final HashPartitions parts;
        final HashPartitions.Writer writer;
        int part = -1;
        BatchReader rest = () -> null;

        Doubtful(HashPartitions parts) {
            this.parts = parts;
            writer = parts.newWriter();
        }
    }

    public SeenRows(List<DataType> types, Workspace workspace) {
        this.types = types;
        this.workspace = workspace;
        allColumns = OutputColumns.range(0, types.size());
        context = workspace.context();
        memory = workspace.newMemory();
        recent = newRecent();
    }

    /** Those of the rows that are certainly new. {@link #nextPutAside} gives the other new ones. */
    public Batch add(Batch rows) {
        if (older == null) {
            return remember(rows);
        }
        long[] hashes = RowHashes.of(rows);
        Batch maybeOld = rows.where(row -> Bits.get(filter, bitOf(hashes[row])));
        if (maybeOld.size() > 0) {
            if (doubtful == null) {
                doubtful = new Doubtful(new HashPartitions(BatchStore.memoryFirst(workspace), allColumns, 0));
            }
            doubtful.writer.add(maybeOld);
        }
        return remember(rows.where(row -> !Bits.get(filter, bitOf(hashes[row]))));
    }

    /** New rows, or perhaps none, among some that were put aside. No row may be added until this has given null. */
    public @Nullable Batch nextPutAside() {
        if (doubtful == null || older == null) {
            return null;
        }
        doubtful.writer.flush();
        List<Batch> portion = new ArrayList<>();
        for (long bytes = 0; bytes <= context.memory().limit() / 16; ) {
            Batch batch = doubtful.rest.next();
            if (batch != null) {
                portion.add(batch);
                bytes += Footprint.of(batch);
            } else if (!portion.isEmpty()) {
                break;
            } else if (++doubtful.part < HashPartitions.COUNT) {
                doubtful.rest = doubtful.parts.part(doubtful.part).read();
            } else {
                doubtful.parts.close();
                doubtful = null;
                return null;
            }
        }
        return remember(
                without(Footprint.concat(portion), older.part(doubtful.part).read()));
    }

    @Override
    public void close() {
        memory.close();
        if (older != null) {
            older.close();
        }
        if (doubtful != null) {
            doubtful.parts.close();
        }
    }

    private Batch without(Batch rows, BatchReader others) {
        KeyTable table = KeyTable.of(types, context);
        int[] ids = table.inserter().ids(rows);
        BitSet found = new BitSet();
        KeyTable.Lookup finder = table.finder();
        for (Batch batch = others.next(); batch != null; batch = others.next()) {
            Arrays.stream(finder.ids(batch)).filter(id -> id != KeyTable.ABSENT).forEach(found::set);
        }
        return rows.where(row -> !found.get(ids[row]));
    }

    /** Of rows that are not on disk, keeps and returns those that are not in memory either. */
    private Batch remember(Batch rows) {
        if (rows.size() == 0) {
            return rows;
        }
        int before = recent.table().size();
        int[] firstRows = KeyTable.firstRows(
                recent.inserter().ids(rows), before, recent.table().size());
        Batch fresh = rows.gather(firstRows, firstRows.length);
        long bytes = 2 * recent.table().retainedBytes();
        for (int i = 0; i < types.size(); i++) {
            recent.columns().get(i).append(fresh.column(i));
            bytes += recent.columns().get(i).retainedBytes();
        }
        if (!memory.tryHold(bytes + 8L * filter.length)) {
            moveToDisk();
        }
        return fresh;
    }

    private void moveToDisk() {
        if (older == null) {
            older = new HashPartitions(BatchStore.onDisk(workspace), allColumns, 0);
            filter = Bits.none(
                    (int) Math.min(1 << 30, Math.max(Long.SIZE, context.memory().limit())));
        }
        Batch all = new Batch(
                recent.columns().stream().<Vector>map(VectorBuilder::build).toList(),
                recent.table().size());
        recent = newRecent();
        HashPartitions.Writer writer = older.newWriter();
        for (int from = 0; from < all.size(); from += context.batchSize()) {
            Batch rows = all.slice(from, Math.min(context.batchSize(), all.size() - from));
            for (long hash : RowHashes.of(rows)) {
                Bits.set(filter, bitOf(hash));
            }
            writer.add(rows);
        }
        writer.flush();
        memory.hold(8L * filter.length);
    }

    private int bitOf(long hash) {
        return (int) ((hash >>> Integer.SIZE) % ((long) Long.SIZE * filter.length));
    }

    private Recent newRecent() {
        KeyTable table = KeyTable.of(types, context);
        return new Recent(
                table,
                table.inserter(),
                types.stream().map(type -> VectorBuilder.of(type, 0)).toList());
    }
}
