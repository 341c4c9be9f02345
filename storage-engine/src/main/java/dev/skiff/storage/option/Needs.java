package dev.skiff.storage.option;

/** The kind of table without which an option has no effect. One that only tunes speed or size needs none. */
public enum Needs {
    NOTHING("any table"),
    PRIMARY_KEY("a primary key"),
    PARTITIONS("a partitioned table"),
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
