package dev.skiff.storage.compact;

/** How much a compaction does. */
public enum Effort {
    /** What the table's thresholds call for, and the emptying of level 0 where a table looks its keys up. */
    DUE,
    /** What a write owes: as {@link #DUE}, or {@link #FULL} if the table's options ask for that after each write. */
    AFTER_WRITE,
    /** All that there is to do. */
    FULL
}
