package dev.skiff.storage.option;

import java.util.Set;

/** What a statement does with a table, which decides the options that bear on it. */
public enum Use {
    /** A query of the table's rows, or of its {@code $ro}. */
    QUERY("a batch query"),
    AUDIT_LOG("a query of $audit_log"),
    STREAM("SELECT STREAM"),
    /** A system table that lists the files of one snapshot. */
    FILE_LISTING("a system table that lists files"),
    /** Any other system table. */
    HISTORY_LISTING("a system table that shows no snapshot's rows or files"),
    /** A change of rows or files, with the upkeep that follows its commit. */
    WRITE("a table that is written or compacted"),
    /** A procedure that expires snapshots. */
    EXPIRY("the expiry of snapshots");

    static final Set<Use> BATCH_READS = Set.of(QUERY, AUDIT_LOG);
    static final Set<Use> READS = Set.of(QUERY, AUDIT_LOG, STREAM);
    static final Set<Use> READS_AND_WRITES = Set.of(QUERY, AUDIT_LOG, STREAM, WRITE);
    static final Set<Use> SNAPSHOT_READS = Set.of(QUERY, AUDIT_LOG, STREAM, FILE_LISTING);
    static final Set<Use> WRITES = Set.of(WRITE);
    static final Set<Use> STREAMS = Set.of(STREAM);
    static final Set<Use> EXPIRIES = Set.of(WRITE, EXPIRY);

    private final String description;

    Use(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }
}
