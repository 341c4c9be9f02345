package dev.skiff.storage.snapshot;

/** What a snapshot did. */
public enum CommitKind {
    /** Only added files. */
    APPEND,
    /** Rearranged files, and left the merged content as it was. */
    COMPACT,
    /** Removed files or added deletion vectors. */
    OVERWRITE,
    ANALYZE
}
