package dev.skiff.storage.option;

/** The kind of table without which an option has no effect. */
public enum Needs {
    NOTHING("any table"),
    PRIMARY_KEY("a primary key"),
    PARTITIONS("a partitioned table"),
    DYNAMIC_BUCKETS("a primary key and 'bucket' = '-1'"),
    AGGREGATION("a primary key and 'merge-engine' = 'aggregation'"),
    PARTIAL_UPDATE("a primary key and 'merge-engine' = 'partial-update'"),
    AGGREGATE_FUNCTIONS("a primary key and 'merge-engine' = 'aggregation' or 'partial-update'");

    private final String description;

    Needs(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }
}
