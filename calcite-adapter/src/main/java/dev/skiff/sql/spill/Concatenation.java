package dev.skiff.sql.spill;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts batches end to end, as {@link Footprint#concat} does, but keeps columns of few values in a dictionary. */
public final class Concatenation {
    /** Dictionaries are kept only if there are so many rows for each of their entries. */
    private static final int ROWS_PER_ENTRY = 4;

    /** Up to so many entries of strings are made distinct, so that later operators find as few as in each part. */
    private static final int DISTINCT_ENTRIES = 1024;

    private Concatenation() {}

    /** There is at least one part. */
    public static Batch of(List<Batch> parts) {
        List<Vector> columns = new ArrayList<>();
        for (int i = 0; i < parts.get(0).columnCount(); i++) {
            columns.add(column(parts, i));
        }
        return new Batch(columns, parts.stream().mapToInt(Batch::size).sum());
    }

    static Vector column(List<Batch> parts, int column) {
        List<Vector> pieces = new ArrayList<>(parts.size());
        IdentityHashMap<FlatVector, Integer> firstEntries = new IdentityHashMap<>();
        List<FlatVector> dictionaries = new ArrayList<>();
        boolean encoded = true;
        long entries = 0;
        int size = 0;
        for (Batch part : parts) {
            Vector piece = part.column(column);
            pieces.add(piece);
            size += part.size();
            encoded &= !(piece instanceof FlatVector);
            FlatVector values = FlatSize.values(piece);
            if (encoded && firstEntries.putIfAbsent(values, (int) entries) == null) {
                dictionaries.add(values);
                entries += values.size();
            }
        }
        if (pieces.size() == 1) {
            return pieces.get(0);
        }
        if (!encoded || entries > size / ROWS_PER_ENTRY) {
            return Footprint.concat(pieces, size);
        }
        FlatVector all = Vector.concat(pieces.get(0).type(), dictionaries);
        int[] newIds = IntStream.range(0, all.size()).toArray();
        FlatVector dictionary =
                dictionaries.size() > 1 && entries <= DISTINCT_ENTRIES && all instanceof BytesVector strings
                        ? distinct(strings, newIds)
                        : all;
        if (dictionary.size() == 1) {
            return new ConstantVector(dictionary, size);
        }
        int[] ids = new int[size];
        int start = 0;
        for (Vector piece : pieces) {
            copyIds(piece, newIds, Objects.requireNonNull(firstEntries.get(FlatSize.values(piece))), ids, start);
            start += piece.size();
        }
        return new DictionaryVector(dictionary, ids, size);
    }

    /** Also writes where each entry is among the distinct ones. */
    private static FlatVector distinct(BytesVector entries, int[] newIds) {
        Map<@Nullable ByteBuffer, Integer> known = new HashMap<>();
        int[] firsts = new int[entries.size()];
        for (int entry = 0; entry < firsts.length; entry++) {
            ByteBuffer value = entries.isNull(entry) ? null : ByteBuffer.wrap(entries.getBytes(entry));
            int next = known.size();
            newIds[entry] = known.computeIfAbsent(value, unused -> next);
            firsts[newIds[entry]] = entry;
        }
        return entries.gather(firsts, known.size());
    }

    private static void copyIds(Vector piece, int[] newIds, int firstEntry, int[] ids, int start) {
        if (piece instanceof DictionaryVector encoded) {
            int[] own = encoded.ids();
            for (int row = 0; row < encoded.size(); row++) {
                ids[start + row] = newIds[firstEntry + own[row]];
            }
        } else {
            Arrays.fill(ids, start, start + piece.size(), newIds[firstEntry]);
        }
    }
}
