package dev.skiff.storage.read.merge;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.file.FileCursor;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
