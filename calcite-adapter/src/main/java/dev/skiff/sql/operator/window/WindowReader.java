package dev.skiff.sql.operator.window;

import dev.skiff.sql.function.Environment;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.Columns;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.operator.sort.KeyChanges;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.sql.spill.Memory;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Adds the results of window functions to rows that arrive sorted by partition and then by the window's order. */
public final class WindowReader implements BatchReader {
    private final BatchReader input;
    private final List<SortKey> orderBy;
    private final List<WindowCall> calls;
    private final Environment environment;
    private final Workspace workspace;
    private final Memory memory;
    private final List<Integer> argumentColumns;
    private final KeyChanges partitionChanges;
    private final KeyChanges orderChanges;

    /** Rows that have been read but belong to the next section. */
    private @Nullable Piece waiting;

    private BatchStore store;
    private BatchReader sectionRows = () -> null;
    private Section section = new Section(new BitSet(), new BitSet(), 0);
    private List<WindowColumn> results = List.of();
    private int position;

    /** Rows, and which of them begin a partition or a group of peers. */
    private record Piece(Batch rows, BitSet partitionStarts, BitSet peerStarts) {
        Piece slice(int from, int to) {
            return new Piece(rows.slice(from, to - from), partitionStarts.get(from, to), peerStarts.get(from, to));
        }
    }

    /** The calls' parameters must have been bound. */
    public WindowReader(
            BatchReader input,
            List<Integer> partitionBy,
            List<SortKey> orderBy,
            List<WindowCall> calls,
            Environment environment,
            Workspace workspace) {
        this.input = input;
        this.orderBy = orderBy;
        this.calls = calls;
        this.environment = environment;
        this.workspace = workspace;
        memory = workspace.newMemory();
        store = BatchStore.memoryFirst(workspace);
        partitionChanges =
                new KeyChanges(partitionBy.stream().map(SortKey::ascending).toList());
        orderChanges = new KeyChanges(orderBy);
        Set<Integer> columns = new TreeSet<>();
        for (WindowCall call : calls) {
            columns.addAll(call.call().arguments());
            call.call().orderBy().forEach(key -> columns.add(key.column()));
            columns.add(call.call().filter());
            if (FrameFinder.readsOrderColumn(call.frame())) {
                orderBy.forEach(key -> columns.add(key.column()));
            }
        }
        columns.remove(AggregateCall.NO_FILTER);
        argumentColumns = List.copyOf(columns);
    }

    @Override
    public @Nullable Batch next() {
        Batch rows = sectionRows.next();
        while (rows == null) {
            if (!readSection()) {
                return null;
            }
            rows = sectionRows.next();
        }
        Places places = section.places(position, rows.size());
        position += rows.size();
        return Columns.beside(
                rows, results.stream().map(column -> column.compute(places)).toList());
    }

    @Override
    public void close() {
        store.close();
        memory.close();
    }

    /** Reads whole partitions until they are at least a batch; false at the end of the input. */
    private boolean readSection() {
        results = List.of();
        store.close();
        store = BatchStore.memoryFirst(workspace);
        BatchStore.Sequence rows = store.newSequence();

        BitSet partitionStarts = new BitSet();
        BitSet peerStarts = new BitSet();
        Batch sample = null;
        long bytes = 0;
        for (Piece piece = nextPiece(0); piece != null; piece = nextPiece(rows.rows())) {
            int offset = Math.toIntExact(rows.rows());
            piece.partitionStarts().stream().forEach(row -> partitionStarts.set(offset + row));
            piece.peerStarts().stream().forEach(row -> peerStarts.set(offset + row));
            sample = piece.rows();
            rows.add(sample);
            bytes += Footprint.of(sample.project(argumentColumns)) + 4L * sample.size();
            memory.require(bytes, "The arguments of a window function for one partition");
        }
        if (sample == null) {
            return false;
        }
        Batch all = arguments(rows, sample.types());
        section = new Section(partitionStarts, peerStarts, all.size());
        results = calls.stream()
                .map(call -> WindowColumn.of(call, all, orderBy, environment))
                .toList();
        sectionRows = rows.read();
        position = 0;
        return true;
    }

    /** A section's rows in one batch, with NULL in the columns that no function reads. */
    private Batch arguments(BatchStore.Sequence rows, List<DataType> types) {
        int size = Math.toIntExact(rows.rows());
        List<VectorBuilder> builders = argumentColumns.stream()
                .map(column -> VectorBuilder.of(types.get(column), size))
                .toList();
        BatchReader reader = builders.isEmpty() ? () -> null : rows.read();
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
            for (int i = 0; i < builders.size(); i++) {
                builders.get(i).append(batch.column(argumentColumns.get(i)));
            }
        }
        List<Vector> columns = new ArrayList<>(Columns.nulls(types, size).columns());
        for (int i = 0; i < builders.size(); i++) {
            columns.set(argumentColumns.get(i), builders.get(i).build());
        }
        return new Batch(columns, size);
    }

    /** The next rows of a section that has so many already, or null if it is complete. */
    private @Nullable Piece nextPiece(long sectionSize) {
        Piece piece = waiting != null ? waiting : readPiece();
        waiting = null;
        if (piece == null) {
            return null;
        }
        int missing = (int) Math.max(0, workspace.context().batchSize() - sectionSize);
        int end = piece.partitionStarts().nextSetBit(missing);
        if (end < 0) {
            return piece;
        }
        waiting = piece.slice(end, piece.rows().size());
        return end == 0 ? null : piece.slice(0, end);
    }

    private @Nullable Piece readPiece() {
        Batch rows = input.next();
        if (rows == null) {
            return null;
        }
        BitSet partitionStarts = partitionChanges.in(rows);
        BitSet peerStarts = orderChanges.in(rows);
        peerStarts.or(partitionStarts);
        return new Piece(rows, partitionStarts, peerStarts);
    }
}
