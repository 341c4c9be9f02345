package dev.skiff.storage.option;

/** What an option's text must spell. */
public enum OptionType {
    TEXT,
    FLAG,
    INTEGER,
    /** An integer of at least 1. */
    COUNT,
    LONG,
    /** A long of at least 1. */
    LONG_COUNT,
    FRACTION,
    SIZE,
    DURATION,
    /** One of the option's {@link Option#choices}, in any case. */
    CHOICE,
    /** Names of the table's columns, which follow when a column is renamed. */
    COLUMNS,
    /** Levels with a value each: {@code 0:x,1:y}. */
    PER_LEVEL
}
