package dev.skiff.storage.read.merge;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.file.FileCursor;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Records of one file whose keys are decoded, and whose other columns mostly wait in the file until they win. */
final class KeyChunk {
    private final FileCursor file;
    private final long firstRow;
    private final Map<Integer, Vector> held = new HashMap<>();
    private final List<FlatVector> keys = new ArrayList<>();
    private int @Nullable [] offsets;
    private int size;

    KeyChunk(FileCursor file, FileCursor.Span span, List<Integer> keyColumns) {
        this.file = file;
        firstRow = span.firstRow();
        offsets = span.offsets();
        size = span.size();
        for (int column : keyColumns) {
            FlatVector values = file.read(column, firstRow, offsets, size).flatten();
            held.put(column, values);
            keys.add(values);
        }
    }

    /** From a batch of the given columns, of which the first are the key's, and then of any offsets. */
    private KeyChunk(FileCursor file, long firstRow, List<Integer> columns, int keyCount, Batch batch) {
        this.file = file;
        this.firstRow = firstRow;
        size = batch.size();
        offsets = batch.columnCount() > columns.size() ? ((IntVector) batch.column(columns.size())).values() : null;
        for (int i = 0; i < columns.size(); i++) {
            held.put(columns.get(i), batch.column(i));
        }
        batch.columns().subList(0, keyCount).forEach(key -> keys.add(key.flatten()));
    }

    /**
     * Hands the records to the spool, and returns what makes them a chunk again.
     *
     * @param columns those that are held, the key's first
     */
    Supplier<KeyChunk> moveTo(ChunkSpool spool, List<Integer> columns) {
        List<Vector> values = new ArrayList<>();
        columns.forEach(column -> values.add(Objects.requireNonNull(held.get(column))));
        if (offsets != null) {
            values.add(new IntVector(SimpleType.INT, offsets, null, size));
        }
        return restoring(file, firstRow, columns, keys.size(), spool.add(new Batch(values, size)));
    }

    /** The records from one on, and then those of the file's next chunk. The columns are as for {@link #moveTo}. */
    KeyChunk joinedWith(int from, KeyChunk next, List<Integer> columns) {
        int rest = size - from;
        List<Vector> values = new ArrayList<>();
        for (int column : columns) {
            Vector own = read(column, from, rest);
            values.add(Vector.concat(own.type(), List.of(own, next.read(column, 0, next.size))));
        }
        long first = fileRow(from);
        int[] distances = new int[rest + next.size];
        Arrays.setAll(distances, i -> Math.toIntExact((i < rest ? fileRow(from + i) : next.fileRow(i - rest)) - first));
        values.add(new IntVector(SimpleType.INT, distances, null, distances.length));
        return new KeyChunk(file, first, columns, keys.size(), new Batch(values, distances.length));
    }

    private long fileRow(int record) {
        return firstRow + (offsets == null ? record : offsets[record]);
    }

    /** Static, so that what it returns does not keep the chunk alive. */
    private static Supplier<KeyChunk> restoring(
            FileCursor file, long firstRow, List<Integer> columns, int keyCount, Supplier<Batch> batch) {
        return () -> new KeyChunk(file, firstRow, columns, keyCount, batch.get());
    }

    ManifestEntry entry() {
        return file.entry();
    }

    int size() {
        return size;
    }

    long retainedBytes() {
        long bytes = 0;
        for (Vector values : held.values()) {
            bytes += values.retainedBytes();
        }
        return bytes;
    }

    List<FlatVector> keys() {
        return keys;
    }

    /** Decodes a column for all the records, so that it no longer needs the file. */
    void hold(int column) {
        if (!held.containsKey(column)) {
            Vector values = file.read(column, firstRow, offsets, size);
            // A dictionary with more entries than there are rows would take more memory than it saves.
            boolean large = values instanceof DictionaryVector encoded
                    && encoded.dictionary().size() > size;
            held.put(column, large ? values.flatten() : values);
        }
    }

    /** Drops all but the given records. It takes over the array. */
    void keep(int[] rows, int count) {
        if (count == size) {
            return;
        }
        held.replaceAll((column, values) -> values.gather(rows, count));
        keys.replaceAll(values -> values.gather(rows, count));
        offsets = toFileOffsets(rows, count);
        size = count;
    }

    Vector read(int column, int from, int count) {
        Vector values = held.get(column);
        if (values != null) {
            return count == size ? values : values.slice(from, count);
        }
        if (offsets == null) {
            return file.read(column, firstRow + from, null, count);
        }
        int[] rows = new int[count];
        System.arraycopy(offsets, from, rows, 0, count);
        return file.read(column, firstRow, rows, count);
    }

    /** The records {@code rows[0..count)}, which ascend. */
    Vector read(int column, int[] rows, int count) {
        if (rows[count - 1] - rows[0] == count - 1) {
            return read(column, rows[0], count);
        }
        Vector values = held.get(column);
        return values == null
                ? file.read(column, firstRow, toFileOffsets(rows, count), count)
                : values.gather(rows, count);
    }

    private int[] toFileOffsets(int[] rows, int count) {
        int[] all = offsets;
        if (all == null) {
            return rows;
        }
        int[] picked = new int[count];
        for (int i = 0; i < count; i++) {
            picked[i] = all[rows[i]];
        }
        return picked;
    }
}
