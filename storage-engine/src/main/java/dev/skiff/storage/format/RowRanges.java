package dev.skiff.storage.format;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Sets of rows, as lists of ranges that ascend and are disjoint. */
public final class RowRanges {
    private RowRanges() {}

    /** One range, or none if it is empty. */
    public static List<RowRange> between(long start, long end) {
        return start < end ? List.of(new RowRange(start, end)) : List.of();
    }

    /** Adds a range that starts at or after the start of the last one, joining the two if they touch. */
    public static void append(List<RowRange> ranges, long start, long end) {
        int last = ranges.size() - 1;
        if (last >= 0 && ranges.get(last).end() >= start) {
            RowRange previous = ranges.get(last);
            ranges.set(last, new RowRange(previous.start(), Math.max(end, previous.end())));
        } else if (start < end) {
            ranges.add(new RowRange(start, end));
        }
    }

    public static List<RowRange> union(List<RowRange> left, List<RowRange> right) {
        List<RowRange> all = new ArrayList<>(left);
        all.addAll(right);
        all.sort(Comparator.comparingLong(RowRange::start));
        List<RowRange> joined = new ArrayList<>();
        for (RowRange range : all) {
            append(joined, range.start(), range.end());
        }
        return joined;
    }

    /** The rows of the left that are not in the right. */
    public static List<RowRange> difference(List<RowRange> left, List<RowRange> right) {
        List<RowRange> gaps = new ArrayList<>();
        long start = 0;
        for (RowRange range : right) {
            append(gaps, start, range.start());
            start = range.end();
        }
        append(gaps, start, Long.MAX_VALUE);
        return intersection(left, gaps);
    }

    public static List<RowRange> intersection(List<RowRange> left, List<RowRange> right) {
        List<RowRange> common = new ArrayList<>();
        int nextLeft = 0;
        int nextRight = 0;
        while (nextLeft < left.size() && nextRight < right.size()) {
            RowRange one = left.get(nextLeft);
            RowRange other = right.get(nextRight);
            long start = Math.max(one.start(), other.start());
            long end = Math.min(one.end(), other.end());
            if (start < end) {
                append(common, start, end);
            }
            if (one.end() == end) {
                nextLeft++;
            } else {
                nextRight++;
            }
        }
        return common;
    }
}
