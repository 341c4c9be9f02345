package dev.skiff.storage.scan;

import dev.skiff.storage.schema.TableSchema;

/** The levels of a primary-key table that a read takes. An append table is always read whole. */
public enum Levels {
    /** What a query sees: all, but for a level 0 that the table hides. */
    VISIBLE,
    ALL,
    ABOVE_ZERO,
    /** What the last full compaction left. */
    TOP;

    public int lowest(TableSchema schema) {
        if (!schema.hasPrimaryKey()) {
            return 0;
        }
        return switch (this) {
            case VISIBLE -> schema.hidesLevel0() ? 1 : 0;
            case ALL -> 0;
            case ABOVE_ZERO -> 1;
            case TOP -> schema.levelCount() - 1;
        };
    }
}
