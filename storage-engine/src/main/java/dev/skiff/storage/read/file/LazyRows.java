package dev.skiff.storage.read.file;

import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Some rows whose columns are decoded on demand, each at most once and only for the rows that are left by then. This is
 * where filters get their late materialisation, in the raw read and above a merge alike.
 */
public final class LazyRows {
    /** Where the values come from. Each column is asked for at most once, and never for no rows. */
    public interface Source {
        /** The rows {@code rows[0..count)}, which ascend, or all {@code count} rows if the array is null. */
        Vector read(int column, int @Nullable [] rows, int count);
    }

    /** A column as it was when so many filters had dropped rows. */
    private record Decoded(Vector values, int drops) {}

    private final Source source;
    private final Map<Integer, Decoded> decoded = new HashMap<>();

    /** For each filter that dropped rows, the rows that it kept. */
    private final List<int[]> kept = new ArrayList<>();

    private int @Nullable [] rows;
    private int size;

    public LazyRows(Source source, int @Nullable [] rows, int size) {
        this.source = source;
        this.rows = rows;
        this.size = size;
    }

    int size() {
        return size;
    }

    Batch batch(List<Integer> columns) {
        List<Vector> vectors = new ArrayList<>(columns.size());
        for (int column : columns) {
            vectors.add(column(column));
        }
        return new Batch(vectors, size);
    }

    /** Keeps the rows that pass all the filters. */
    public void filter(List<RowFilter> filters) {
        for (int i = 0; i < filters.size() && size > 0; i++) {
            int[] passed = new int[size];
            int count = filters.get(i).select(batch(filters.get(i).columns()), passed);
            if (count < size) {
                size = count;
                rows = rows == null ? passed : pick(rows, passed);
                kept.add(passed);
            }
        }
    }

    private Vector column(int column) {
        if (column == RecordColumns.KIND_TEXT) {
            return Kinds.asText(column(RecordColumns.KIND));
        }
        if (column == RecordColumns.INSERT_TEXT) {
            return Kinds.inserts(size);
        }
        Decoded earlier = decoded.get(column);
        if (earlier != null && earlier.drops() == kept.size()) {
            return earlier.values();
        }
        Vector values = earlier == null
                ? source.read(column, rows, size)
                : earlier.values().gather(survivorsSince(earlier.drops()), size);
        decoded.put(column, new Decoded(values, kept.size()));
        return values;
    }

    private int[] survivorsSince(int drops) {
        int[] survivors = kept.get(kept.size() - 1);
        for (int drop = kept.size() - 2; drop >= drops; drop--) {
            survivors = pick(kept.get(drop), survivors);
        }
        return survivors;
    }

    private int[] pick(int[] from, int[] positions) {
        int[] picked = new int[size];
        for (int i = 0; i < picked.length; i++) {
            picked[i] = from[positions[i]];
        }
        return picked;
    }
}
