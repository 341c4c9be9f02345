package dev.skiff.storage.schema;

/** How a row finds its bucket. */
public enum BucketMode {
    /** By a function of the bucket key and the number of buckets. */
    FIXED,
    /** A primary-key table in which a hash index remembers each key's bucket. */
    DYNAMIC,
    /** As dynamic, but the primary key lacks a partition column, so a key can move between partitions. */
    CROSS_PARTITION,
    /** An append table without buckets: every file is in bucket 0. */
    UNAWARE,
    /** A primary-key table whose new files wait in bucket -2 until a job gives them real buckets. */
    POSTPONE
}
