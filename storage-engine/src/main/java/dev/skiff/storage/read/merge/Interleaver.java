package dev.skiff.storage.read.merge;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts the pieces of one column, each from another file, into key order. Small dictionaries are joined into one, which
 * stays the same object for as long as the files keep theirs.
 */
final class Interleaver {
    private static final int MAX_JOINED_ENTRIES = 1 << 14;

    /** Values whose row {@code i} belongs in row {@code places[first + i]} of the result. */
    record Piece(Vector values, int[] places, int first) {}

    private final IdentityHashMap<FlatVector, Integer> firstIds = new IdentityHashMap<>();
    private @Nullable FlatVector joined;

    /** The parts end to end. */
    Vector concat(List<Vector> parts, int count) {
        DataType type = parts.get(0).type();
        FlatVector dictionary = joinedDictionary(type, parts, count);
        if (dictionary == null) {
            return Vector.concat(type, parts);
        }
        int[] ids = new int[count];
        int before = 0;
        for (Vector part : parts) {
            DictionaryVector encoded = (DictionaryVector) part;
            int firstId = firstIds.getOrDefault(encoded.dictionary(), 0);
            for (int row = 0; row < encoded.size(); row++) {
                ids[before + row] = encoded.ids()[row] + firstId;
            }
            before += encoded.size();
        }
        return new DictionaryVector(dictionary, ids, count);
    }

    Vector interleave(List<Piece> pieces, int count) {
        List<Vector> parts = new ArrayList<>(pieces.size());
        pieces.forEach(piece -> parts.add(piece.values()));
        DataType type = parts.get(0).type();
        FlatVector dictionary = joinedDictionary(type, parts, count);
        if (dictionary != null) {
            int[] ids = new int[count];
            for (Piece piece : pieces) {
                DictionaryVector encoded = (DictionaryVector) piece.values();
                scatter(encoded.ids(), firstIds.getOrDefault(encoded.dictionary(), 0), piece, ids);
            }
            return new DictionaryVector(dictionary, ids, count);
        }
        boolean hasNulls = false;
        for (Piece piece : pieces) {
            hasNulls |= piece.values().mayHaveNulls();
        }
        if (!hasNulls && type.layout() == Layout.LONG) {
            long[] values = new long[count];
            for (Piece piece : pieces) {
                scatter(((LongVector) piece.values().flatten()).values(), piece, values);
            }
            return new LongVector(type, values, null, count);
        }
        if (!hasNulls && type.layout() == Layout.INT) {
            int[] values = new int[count];
            pieces.forEach(piece -> scatter(((IntVector) piece.values().flatten()).values(), 0, piece, values));
            return new IntVector(type, values, null, count);
        }
        return Vector.concat(type, parts).gather(order(pieces, count), count);
    }

    private static void scatter(long[] source, Piece piece, long[] target) {
        int[] places = piece.places();
        int first = piece.first();
        int size = piece.values().size();
        for (int row = 0; row < size; row++) {
            target[places[first + row]] = source[row];
        }
    }

    private static void scatter(int[] source, int added, Piece piece, int[] target) {
        int[] places = piece.places();
        int first = piece.first();
        int size = piece.values().size();
        for (int row = 0; row < size; row++) {
            target[places[first + row]] = source[row] + added;
        }
    }

    /** For each row of the result, its row among the pieces laid end to end. */
    private static int[] order(List<Piece> pieces, int count) {
        int[] order = new int[count];
        int before = 0;
        for (Piece piece : pieces) {
            int size = piece.values().size();
            for (int row = 0; row < size; row++) {
                order[piece.places()[piece.first() + row]] = before + row;
            }
            before += size;
        }
        return order;
    }

    private @Nullable FlatVector joinedDictionary(DataType type, List<Vector> parts, int count) {
        boolean known = true;
        long entries = 0;
        for (Vector part : parts) {
            if (!(part instanceof DictionaryVector encoded)) {
                return null;
            }
            known &= firstIds.containsKey(encoded.dictionary());
            entries += encoded.dictionary().size();
        }
        if (known) {
            return joined;
        }
        if (entries > Math.min(MAX_JOINED_ENTRIES, 4L * count)) {
            return null;
        }
        firstIds.clear();
        List<FlatVector> dictionaries = new ArrayList<>();
        int next = 0;
        for (Vector part : parts) {
            FlatVector dictionary = ((DictionaryVector) part).dictionary();
            if (firstIds.putIfAbsent(dictionary, next) == null) {
                dictionaries.add(dictionary);
                next += dictionary.size();
            }
        }
        joined = Vector.concat(type, dictionaries);
        return joined;
    }
}
