package dev.skiff.storage.format.orc;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.RowRange;
import java.util.ArrayList;
import java.util.List;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;

/**
 * A stripe, with its place among the file's rows.
 *
 * @param groupRows the rows of each group that has an index entry; all the stripe's rows if there is no index
 */
record Stripe(StripeInformation stored, long firstRow, long groupRows) {
    /** A damaged stride must not make us allocate for billions of groups. */
    private static final int MAX_GROUPS = 1 << 20;

    static List<Stripe> allOf(Reader file) {
        List<Stripe> stripes = new ArrayList<>();
        long rows = 0;
        long end = 0;
        for (StripeInformation stored : file.getStripes()) {
            long count = stored.getNumberOfRows();
            boolean indexed = file.getRowIndexStride() > 0 && stored.getIndexLength() > 0;
            long groupRows = indexed ? file.getRowIndexStride() : Math.max(1, count);
            Corruption.check(
                    count >= 0 && count / groupRows <= MAX_GROUPS && stored.getOffset() >= end,
                    "its list of stripes is impossible");
            stripes.add(new Stripe(stored, rows, groupRows));
            rows = Math.addExact(rows, count);
            end = stored.getOffset() + stored.getLength();
        }
        Corruption.check(rows == file.getNumberOfRows(), "its stripes do not add up to its number of rows");
        return stripes;
    }

    long endRow() {
        return firstRow + stored.getNumberOfRows();
    }

    int groupCount() {
        return groupOf(endRow() - 1) + 1;
    }

    int groupOf(long row) {
        return (int) ((row - firstRow) / groupRows);
    }

    RowRange rowsOf(int group) {
        long start = firstRow + group * groupRows;
        return new RowRange(start, Math.min(endRow(), start + groupRows));
    }
}
