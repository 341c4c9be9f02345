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

    /** With so many, entries of strings are also made distinct, so that later operators find as few as in each part. */
    private static final int ROWS_PER_DISTINCT_ENTRY = 16;

    private Concatenation() {}

    /** There is at least one part. */
    public static Batch of(List<Batch> parts) {
        List<Vector> columns = new ArrayList<>();
        for (int i = 0; i < parts.get(0).columnCount(); i++) {
            columns.add(column(parts, i));
        }
        return new Batch(columns, parts.stream().mapToInt(Batch::size).sum());
    }

    private static Vector column(List<Batch> parts, int column) {
        List<Vector> pieces = parts.stream().map(part -> part.column(column)).toList();
        Vector encoded = pieces.size() == 1 ? pieces.get(0) : encoded(pieces);
        return encoded != null
                ? encoded
                : Footprint.concat(
                        pieces, pieces.stream().mapToInt(Vector::size).sum());
    }

    /** The pieces as a dictionary or a constant; null if they have too many entries. Each row of a flat piece is one. */
    static @Nullable Vector encoded(List<Vector> pieces) {
        IdentityHashMap<FlatVector, Integer> firstEntries = new IdentityHashMap<>();
        List<FlatVector> dictionaries = new ArrayList<>();
        long entries = 0;
        int size = 0;
        for (Vector piece : pieces) {
            size += piece.size();
            FlatVector values = FlatSize.values(piece);
            if (firstEntries.putIfAbsent(values, (int) entries) == null) {
                dictionaries.add(values);
                entries += values.size();
            }
        }
        if (entries > size / ROWS_PER_ENTRY || entries == 0) {
            return null;
        }
        FlatVector all = Vector.concat(pieces.get(0).type(), dictionaries);
        int[] newIds = IntStream.range(0, all.size()).toArray();
        FlatVector dictionary = dictionaries.size() > 1
                        && entries <= size / ROWS_PER_DISTINCT_ENTRY
                        && all instanceof BytesVector strings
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
        } else if (piece instanceof FlatVector) {
            System.arraycopy(newIds, firstEntry, ids, start, piece.size());
        } else {
            Arrays.fill(ids, start, start + piece.size(), newIds[firstEntry]);
        }
    }
}
