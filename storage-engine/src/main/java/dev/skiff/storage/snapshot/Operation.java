package dev.skiff.storage.snapshot;

/**
 * The kind of statement that made a snapshot. These are Paimon's names, and it cannot read a snapshot with any other. A commit of
 * several statements has the kind that comes last here.
 */
public enum Operation {
    WRITE,
    DELETE,
    UPDATE,
    MERGE,
    TRUNCATE,
    OVERWRITE,
    CREATE_TABLE_AS_SELECT,
    CREATE_OR_REPLACE_TABLE_AS_SELECT
}
