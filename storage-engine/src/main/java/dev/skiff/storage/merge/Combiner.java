package dev.skiff.storage.merge;

import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A function that builds a new string or collection out of two. Only keys with several versions go through objects;
 * the others are copied.
 *
 * @param <T> the column's class of scalar
 */
abstract class Combiner<T> implements ColumnFold {
    /** The value after a newer one that is not NULL has been added. */
    abstract @Nullable T add(@Nullable T older, T newer);

    /** Functions that cannot retract are never asked to. */
    T retract(T current, T retracted) {
        throw new IllegalStateException("This function cannot retract " + retracted + " from " + current);
    }

    @Nullable
    T addLate(@Nullable T current, T late) {
        return current == null ? late : add(late, current);
    }

    @Override
    public final Vector fold(Vector column, Versions versions, byte[] steps) {
        VectorBuilder results = VectorBuilder.of(column.type(), versions.keyCount());
        for (int key = 0; key < versions.keyCount(); key++) {
            int from = versions.starts()[key];
            int to = versions.starts()[key + 1];
            if (steps[to - 1] == Step.RESET) {
                results.appendRow(column, versions.rows()[to - 1]);
            } else {
                results.appendObject(foldKey(column, versions.rows(), steps, from, to));
            }
        }
        return results.build();
    }

    @SuppressWarnings("unchecked")
    private @Nullable T foldKey(Vector column, int[] rows, byte[] steps, int from, int to) {
        T current = null;
        for (int i = from; i < to; i++) {
            byte step = steps[i];
            T input = (T) column.getObject(rows[i]);
            if (Step.has(step, Step.RESET)) {
                current = input;
            }
            if (input != null && Step.has(step, Step.APPLY)) {
                current = Step.has(step, Step.LATE) ? addLate(current, input) : add(current, input);
            } else if (input != null && current != null && Step.has(step, Step.RETRACT)) {
                current = retract(current, input);
            }
        }
        return current;
    }
}
