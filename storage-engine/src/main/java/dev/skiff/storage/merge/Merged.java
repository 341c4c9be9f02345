package dev.skiff.storage.merge;

import dev.skiff.storage.vector.Vector;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One result for each key, in key order.
 *
 * @param records for each result, the input record whose key and sequence number it has
 * @param fold how the results differ from those records; null if they are those records
 */
public record Merged(int[] records, @Nullable Fold fold) {
    /**
     * The results of an engine that combines records.
     *
     * @param kinds the kind of each result, or {@link #OWN_KIND}
     * @param columns computes a column outside the primary key, by its position in the table
     */
    public record Fold(int[] kinds, IntFunction<Vector> columns) {
        /** Marks a key with a single record, which stays as it is. */
        public static final int OWN_KIND = -1;

        /** The kind of a result, given that of its record. */
        public int kind(int result, int recordKind) {
            return kinds[result] == OWN_KIND ? recordKind : kinds[result];
        }
    }
}
