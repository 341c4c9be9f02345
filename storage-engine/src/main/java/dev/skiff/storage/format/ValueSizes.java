package dev.skiff.storage.format;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;

/** How large values are when written out. What a vector retains says little about that, as vectors share their arrays. */
public final class ValueSizes {
    private static final int SAMPLES = 32;

    private ValueSizes() {}

    public static long estimate(Batch batch) {
        long bytes = 0;
        for (Vector column : batch.columns()) {
            bytes += estimate(column);
        }
        return bytes;
    }

    public static long estimate(Vector vector) {
        if (vector instanceof ConstantVector constant) {
            return of(constant.value(), 0, 1) * vector.size();
        }
        if (vector instanceof DictionaryVector encoded) {
            int samples = Math.min(SAMPLES, vector.size());
            long bytes = 0;
            for (int i = 0; i < samples; i++) {
                int id = encoded.ids()[(int) ((long) i * vector.size() / samples)];
                bytes += of(encoded.dictionary(), id, id + 1);
            }
            return bytes * vector.size() / Math.max(1, samples);
        }
        return of((FlatVector) vector, 0, vector.size());
    }

    private static long of(FlatVector vector, int from, int to) {
        long rows = (long) to - from;
        return switch (vector.type().layout()) {
            case BOOLEAN -> rows;
            case INT -> 4 * rows;
            case LONG, DOUBLE -> 8 * rows;
            case INT128 -> 16 * rows;
            case BYTES -> 4 * rows + ((BytesVector) vector).start(to) - ((BytesVector) vector).start(from);
            case LIST -> {
                ListVector lists = (ListVector) vector;
                yield rows + of(lists.entries(), lists.start(from), lists.start(to));
            }
            case ROW ->
                ((RowVector) vector)
                        .fields().stream()
                                .mapToLong(field -> of(field, from, to))
                                .sum();
        };
    }
}
