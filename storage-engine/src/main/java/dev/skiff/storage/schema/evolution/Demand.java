package dev.skiff.storage.schema.evolution;

import org.jspecify.annotations.Nullable;

/**
 * One thing that must be true of a table's files if they are to read as the same rows under a new schema.
 *
 * @param subject what changes, such as {@code option 'ignore-delete'} or {@code column 'a'}
 * @param field the column or field that the need is about, if it is not about whole records
 */
public record Demand(Need need, String subject, @Nullable FieldPath field) {
    /** A full compaction meets all of these but the first three. */
    public enum Need {
        /** The field's new type keeps each of its values. */
        VALUES_FIT,
        NO_NULLS,
        ONLY_LEVEL_0,
        /** No key has records that are still to be merged. */
        ONE_RECORD,
        /** No key has two records above level 0. */
        ONE_LIFTED_RECORD,
        NO_LEVEL_0,
        NO_RETRACTIONS,
        NO_DELETION_VECTORS
    }

    static Demand ofOption(Need need, String key) {
        return new Demand(need, "option '" + key + "'", null);
    }
}
