package dev.skiff.storage.read.branch;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.Map;

/** A source of whole partitions. */
public sealed interface Layer permits BranchLayer, ChainLayer {
    /** The branch whose schema the rows have. */
    TableState state();

    /** The files of each partition that it has and that may match a condition on partition columns. */
    Map<BinaryRow, List<ManifestEntry>> partitions(Predicate condition, TaskContext context);

    /** The rows of some of the {@link #partitions}. */
    Relation rows(Map<BinaryRow, List<ManifestEntry>> chosen, TaskContext context);

    RowType rowType();
}
