package dev.skiff.storage.write;

import dev.skiff.storage.schema.TableSchema;

/** The values of the option {@code changelog-producer}: who writes the changelog that streaming readers follow. */
public enum ChangelogProducer {
    NONE,
    /** Each flush logs its records as they came. */
    INPUT,
    /** Each compaction of level 0 logs its keys' old and new rows. */
    LOOKUP,
    /** Each compaction into the top level logs the difference that it makes there. */
    FULL_COMPACTION;

    public static ChangelogProducer of(TableSchema schema) {
        return schema.hasPrimaryKey() ? schema.options().choice("changelog-producer", NONE) : NONE;
    }
}
