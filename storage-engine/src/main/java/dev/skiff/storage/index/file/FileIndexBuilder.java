package dev.skiff.storage.index.file;

import dev.skiff.storage.format.FileOutput;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.FileIndexRules;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds the indexes that a table's options ask of one data file. One that outgrows the memory is left out, with a warning. */
public final class FileIndexBuilder implements AutoCloseable {
    private static final long USUAL_BLOCK_BYTES = 16 << 10;

    /** Indexes of this size are built whatever the budget says. */
    private static final long SMALL_BYTES = 4 << 20;

    private final TableOptions options;
    private final TaskContext context;
    private final MemoryPool.Reservation memory;
    private final List<Growing> indexes = new ArrayList<>();

    /** @param mapKey null unless it is on the values that a map has for one key */
    private record Growing(
            String name,
            IndexKind kind,
            int position,
            @Nullable String mapKey,
            IndexKeys keys,
            IndexBody body) {}

    /**
     * @param schema has the options, which name its columns
     * @param stored the file's columns, which are matched to those by id
     */
    public FileIndexBuilder(TableSchema schema, RowType stored, TaskContext context) {
        this.options = schema.options();
        this.context = context;
        for (IndexKind kind : IndexKind.values()) {
            for (String item : new LinkedHashSet<>(options.list("file-index." + kind.label + ".columns"))) {
                String column = FileIndexRules.columnOf(item);
                int named = schema.rowType().indexOf(column);
                int position = named < 0
                        ? -1
                        : stored.indexOfId(schema.rowType().field(named).id());
                if (position >= 0) {
                    start(kind, item, column, position, stored.field(position));
                }
            }
        }
        memory = context.memory().newReservation();
    }

    /** The positions of the stored columns that {@link #add} looks at. */
    public List<Integer> columns() {
        return indexes.stream().map(Growing::position).distinct().toList();
    }

    /** Takes the next rows, of which the function gives a stored column by its position. */
    public void add(IntFunction<Vector> columns) {
        for (Growing index : indexes) {
            FlatVector values = columns.apply(index.position()).flatten();
            for (int row = 0; row < values.size(); row++) {
                index.body().add(keyAt(index, values, row));
            }
        }
        while (heapBytes() > SMALL_BYTES && !memory.tryResize(heapBytes())) {
            Growing largest = Collections.max(
                    indexes, Comparator.comparingLong(index -> index.body().heapBytes()));
            indexes.remove(largest);
            context.warn(
                    "A file was written without its " + largest.kind().label + " index on '" + largest.name()
                            + "', which outgrew the memory limit. Queries give the same rows; sys.rewrite_file_index can add it");
        }
    }

    /** All the indexes as Paimon stores them; null if there is none. */
    public byte @Nullable [] finish() {
        Map<String, Map<String, byte[]>> bodies = new LinkedHashMap<>();
        for (Growing index : indexes) {
            byte[] body = index.body().finish();
            if (body != null) {
                bodies.computeIfAbsent(index.name(), name -> new LinkedHashMap<>())
                        .put(index.kind().label, body);
            }
        }
        return bodies.isEmpty() ? null : IndexBundle.write(bodies);
    }

    /** Whether the indexes are small enough to go into the file's manifest entry. */
    public boolean fitsManifest(byte[] bundle) {
        return bundle.length <= options.bytes("file-index.in-manifest-threshold", 500);
    }

    /** Stores the indexes in a new file beside the data file. */
    public static void write(byte[] bundle, FileIo io, Location file, TaskContext context) {
        FileOutput out = new FileOutput(io, file, context);
        try (out) {
            out.write(bundle);
        } catch (IOException e) {
            throw out.failure(e);
        }
    }

    @Override
    public void close() {
        indexes.clear();
        memory.close();
    }

    private void start(IndexKind kind, String item, String column, int position, Field field) {
        String suffix = item.substring(column.length());
        DataType type = !suffix.isEmpty() && field.type() instanceof MapType map ? map.value() : field.type();
        if (!FileIndexRules.canHold(kind.label, type)) {
            return;
        }
        IndexKeys keys = new IndexKeys(type);
        // The setting for one key of a map comes before that for the whole column.
        UnaryOperator<String> option = name -> {
            String own = "file-index." + kind.label + "." + item + "." + name;
            return options.has(own) ? own : "file-index." + kind.label + "." + column + "." + name;
        };
        IndexBody body = switch (kind) {
            case BLOOM_FILTER ->
                new BloomIndex(
                        keys,
                        options.positive(option.apply("items"), 1_000_000),
                        FileIndexRules.falsePositives(options, option.apply("fpp")));
            case BITMAP ->
                new BitmapIndex(
                        keys,
                        options.integer(option.apply("version"), 2),
                        options.bytes(option.apply("index-block-size"), USUAL_BLOCK_BYTES));
            case RANGE_BITMAP ->
                new RangeBitmapIndex(keys, options.bytes(option.apply("chunk-size"), USUAL_BLOCK_BYTES));
        };
        String mapKey = suffix.isEmpty() ? null : suffix.substring(1, suffix.length() - 1);
        indexes.add(new Growing(field.name() + suffix, kind, position, mapKey, keys, body));
    }

    private static @Nullable Object keyAt(Growing index, FlatVector values, int row) {
        if (values.isNull(row)) {
            return null;
        }
        if (!(values instanceof ListVector map)) {
            return index.keys().of(values, row);
        }
        for (int entry = map.end(row) - 1; entry >= map.start(row); entry--) {
            if (Objects.equals(map.keys().getObject(entry), index.mapKey())) {
                return keyAt(index, map.values(), entry);
            }
        }
        return null;
    }

    private long heapBytes() {
        return indexes.stream().mapToLong(index -> index.body().heapBytes()).sum();
    }
}
