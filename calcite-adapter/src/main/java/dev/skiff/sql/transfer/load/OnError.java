package dev.skiff.sql.transfer.load;

/** What a bad row costs: the whole statement, only itself, or its file. */
public enum OnError {
    ABORT_STATEMENT,
    CONTINUE,
    SKIP_FILE
}
