package dev.skiff.storage.read.shard;

import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.read.ReadUnit;
import dev.skiff.storage.read.Shape;
import dev.skiff.storage.read.file.ReadSpec;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a unit, and works out each row's shard from its place in the file or from its key. */
public final class ShardReader implements BatchReader {
    private final ReadUnit.Sharded unit;
    /** The record columns that are compared with the borders; none if the unit lies in one shard. */
    private final List<Integer> basis;

    private final List<FlatVector> borders = new ArrayList<>();
    private final List<Integer> columns;
    private final BatchReader rows;

    public ShardReader(ReadUnit.Sharded unit, ReadSpec request, TaskContext context) {
        this.unit = unit;
        TableFiles table = request.table();
        boolean byKey = unit.merges();
        basis = unit.borders().isEmpty() ? List.of() : byKey ? table.keyPositions() : List.of(RecordColumns.POSITION);
        for (int i = 0; i < basis.size(); i++) {
            int column = i;
            borders.add(Vector.ofList(
                    byKey ? table.keyType().field(i).type() : SimpleType.BIGINT,
                    unit.borders().stream()
                            .map(border -> border.values().get(column))
                            .toList()));
        }
        columns = request.columns();
        ColumnBounds shards = new ColumnBounds(
                unit.firstShard(), unit.firstShard() + unit.borders().size(), false, true);
        List<RowFilter> filters = request.within(boundsOfShard(shards), context).filters().stream()
                .map(filter -> filter.columns().contains(RecordColumns.SHARD) ? new OnShards(filter) : filter)
                .toList();
        rows = unit.rows()
                .open(
                        new ReadSpec(table, stored(columns), request.pruning(), filters, request.keepsRetractions()),
                        context);
    }

    /** Bounds that tell of the shard, and of no other column. */
    static Function<Field, ColumnBounds> boundsOfShard(ColumnBounds bounds) {
        return field -> field.id() == Shape.SHARD_ID ? bounds : ColumnBounds.UNKNOWN;
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = rows.next();
        return batch == null ? null : withShards(batch, columns);
    }

    @Override
    public void close() {
        rows.close();
    }

    /** What to read for the given columns: the basis comes last, in place of the shard. */
    private List<Integer> stored(List<Integer> wanted) {
        List<Integer> stored = new ArrayList<>(wanted);
        if (stored.removeIf(column -> column == RecordColumns.SHARD)) {
            stored.addAll(basis);
        }
        return stored;
    }

    private Batch withShards(Batch stored, List<Integer> wanted) {
        Iterator<Vector> next = stored.columns().iterator();
        return new Batch(
                wanted.stream()
                        .map(column -> column == RecordColumns.SHARD ? shardsOf(stored) : next.next())
                        .toList(),
                stored.size());
    }

    /** The rows ascend, in a file as in a merge. */
    private Vector shardsOf(Batch stored) {
        List<FlatVector> values =
                stored.columns().subList(stored.columnCount() - basis.size(), stored.columnCount()).stream()
                        .map(Vector::flatten)
                        .toList();
        int[] shards = new int[stored.size()];
        int passed = 0;
        for (int row = 0; row < shards.length; row++) {
            while (passed < unit.borders().size() && RowSorter.compare(borders, passed, values, row) <= 0) {
                passed++;
            }
            shards[row] = unit.firstShard() + passed;
        }
        return new IntVector(SimpleType.INT, shards, null, shards.length);
    }

    private final class OnShards implements RowFilter {
        private final RowFilter filter;

        OnShards(RowFilter filter) {
            this.filter = filter;
        }

        @Override
        public List<Integer> columns() {
            return stored(filter.columns());
        }

        @Override
        public int select(Batch batch, int[] passed) {
            return filter.select(withShards(batch, filter.columns()), passed);
        }
    }
}
