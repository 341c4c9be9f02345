package dev.skiff.storage.catalog.metastore;

import dev.skiff.storage.row.BinaryRow;
import java.util.Collection;

/** The partitions of a table as a metastore lists them for Hive. Adding and removing may be repeated. */
public interface PartitionList {
    void add(Collection<BinaryRow> partitions);

    void remove(Collection<BinaryRow> partitions);

    /** Removes all but these. */
    void keepOnly(Collection<BinaryRow> partitions);
}
