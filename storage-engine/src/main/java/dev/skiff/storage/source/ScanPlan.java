package dev.skiff.storage.source;

import java.util.List;

/**
 * The splits of a scan, in an order that is the same each time on one snapshot.
 *
 * @param description how the rows will be read, for EXPLAIN, such as {@code read=merge, files=3/12}
 */
public record ScanPlan(List<Split> splits, String description) {
    /** The description of a scan under row filters or column masks, of whose files nothing is to be told. */
    public static final String GUARDED = "read=guarded";

    public ScanPlan {
        splits = List.copyOf(splits);
    }
}
