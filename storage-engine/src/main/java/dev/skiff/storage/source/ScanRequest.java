package dev.skiff.storage.source;

import dev.skiff.storage.predicate.Predicate;
import java.util.List;

/**
 * What a scan is to return.
 *
 * @param columns positions in the relation's row type, in the order wanted; none if only the number of rows matters
 * @param tested positions that row filters will ask for. A column that is not stored must be here or among the wanted
 * @param predicate a hint: the scan may leave out any row that does not match it, and may return such rows too
 * @param limit a hint that the caller takes only the first so many rows, and will pass no row filter
 * @param parts a hint that the caller, and its row filters, look at only these fields of the columns that they start with, so
 *     that the others may be NULL
 */
public record ScanRequest(
        List<Integer> columns, List<Integer> tested, Predicate predicate, long limit, List<ColumnPath> parts) {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    public ScanRequest {
        columns = List.copyOf(columns);
        tested = List.copyOf(tested);
        parts = List.copyOf(parts);
    }

    public ScanRequest(List<Integer> columns, List<Integer> tested, Predicate predicate, long limit) {
        this(columns, tested, predicate, limit, List.of());
    }

    public ScanRequest(List<Integer> columns, Predicate predicate, long limit) {
        this(columns, List.of(), predicate, limit);
    }

    public ScanRequest(List<Integer> columns, Predicate predicate) {
        this(columns, predicate, NO_LIMIT);
    }
}
