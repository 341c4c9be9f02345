package dev.skiff.storage.snapshot;

import dev.skiff.storage.schema.TableSchema;
import java.util.List;

/** What a snapshot that is being committed does to its table. An answer may cost requests, so ask only what is needed. */
public interface Delta {
    /** The table's schema when the snapshot was made, which tells it from a later table of the same name. */
    TableSchema parentSchema();

    /**
     * The same, unless the snapshot replaces the table. A history without {@link History#files} must then store this schema in
     * the same step as the snapshot, unless its catalog has stored it before.
     */
    TableSchema schema();

    /** One for each partition whose data files change. */
    List<PartitionTotals> totals();

    /** Whether a later snapshot has a manifest or a data file of this one. */
    boolean isInheritedBy(Snapshot later);

    /** As {@link #isInheritedBy}, but also for a change that adds no file. It throws if there is no telling. */
    boolean showsIn(Snapshot later);
}
