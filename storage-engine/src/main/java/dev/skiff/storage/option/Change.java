package dev.skiff.storage.option;

/** When an option may be given or changed. */
public enum Change {
    /** By CREATE, by ALTER, or by a hint. */
    ANY_TIME,
    /** By CREATE or ALTER, but not for one statement. */
    NOT_BY_HINT,
    /** As {@link #ANY_TIME}, but a table with data cannot have it switched off again. */
    STAYS_ON,
    /** Only until the first commit, because it decides where files lie or what their records mean. */
    WHILE_EMPTY,
    /** Only by a hint. Stored, it would make readers see other rows than those that writers change. */
    HINT_ONLY,
    /** Not through Skiff, though a table that has it works. */
    NEVER;

    public boolean allowsHints() {
        return this == ANY_TIME || this == STAYS_ON || this == HINT_ONLY;
    }
}
