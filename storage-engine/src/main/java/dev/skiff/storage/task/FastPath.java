package dev.skiff.storage.task;

/** The optimisations that can be switched off, so that tests can compare their results with the plain path's. */
public enum FastPath {
    /** Skipping partitions, buckets, manifests and files by their statistics. */
    FILE_PRUNING,
    /** Skipping row groups and pages by their statistics and dictionaries. */
    PAGE_PRUNING,
    /** Skipping files and rows by file indexes and Parquet's Bloom filters, as a part of {@link #PAGE_PRUNING}. */
    FILE_INDEXES,
    /** Filtering inside the read, before the other columns are decoded. */
    LATE_MATERIALIZATION,
    /** Reading a primary-key file that overlaps no other without merging. */
    RAW_READ,
    /** Deciding a merge from the files' metadata, and copying whole ranges of winners. */
    MERGE_SHORTCUTS,
    /** Finding rows by their whole primary keys, in pages that the cache keeps decoded. */
    KEY_LOOKUPS,
    /** Encoding a key column once, for both of the places that it has in a data file. */
    SHARED_KEY_PAGES,
    /** Decoding whole pages of a merge's many runs once, and keeping on disk what memory has no room for. */
    SPOOLED_RUNS,
    /** Letting a prepared statement keep what it knows of a table that has not changed. */
    UNCHANGED_TABLES,
    /** Cutting a large file or bucket into several splits. */
    SPLITTING,
    /** Counting rows, and ending a limited scan, by the manifests. */
    METADATA_ANSWERS,
    /** Evaluating, grouping and joining once for each dictionary entry. */
    DICTIONARIES,
    /** Writing the rows of an append table without partitions and buckets as they come. */
    STREAMED_APPENDS,
    /** Keeping the full buffers of a large insert into a primary-key table as sorted runs, and merging them into its files. */
    SORTED_LOADS,
    /** Loading CSV or JSON into a new table with the types of its first rows, and starting over if the others differ. */
    GUESSED_TYPES,
    /** Splitting strings, matching regular expressions, following JSON paths and finding CSV's fields on UTF-8 bytes. */
    TEXT_AS_BYTES,
    /** Hash tables and sorts that are specialised to the type or range of their key. */
    SPECIALIZED_KEYS,
    /** Dividing rows by hash before they are grouped, or sorted for a window, so that each part fits the processor's cache. */
    HASH_PARTITIONING,
    /** Computing a grouping set from the groups of a finer one. */
    ROLLING_UP,
    /** Finding percentiles, and the first rows of each partition of a window, without sorting the others. */
    SELECTION,
    /** Narrowing a scan by a join's build side or a top-N's cut-off. */
    DYNAMIC_FILTERS,
    /** Moving filters and limits into scans. */
    PUSH_DOWN,
    /** Decoding only the fields of a ROW that a query looks at. */
    FIELD_PRUNING,
    /** Finding the rows that pass a join's inequalities by a search among sorted rows. */
    RANGE_JOINS,
    /** Computing for the references to a WITH query only the rows that they keep, and like subqueries together. */
    SUBQUERY_REWRITES,
    /** Aggregating or limiting the input of a join. */
    WORK_BELOW_JOINS,
    /** Ordering joins by estimated size. */
    JOIN_ORDERING
}
