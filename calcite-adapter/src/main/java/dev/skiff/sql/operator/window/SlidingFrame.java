package dev.skiff.sql.operator.window;

import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.Columns;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.aggregate.Percentiles;
import dev.skiff.sql.operator.sort.RadixSort;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import java.util.List;
import java.util.function.Function;

/**
 * Follows the frame from row to row by the rows that enter and leave it. Frames only move forward, so each row does that
 * about once. This serves the aggregates whose states are too large to merge.
 */
abstract class SlidingFrame {
    private final int[] from = new int[3];
    private final int[] to = new int[3];

    /** The row enters if the change is 1, and leaves if it is -1. */
    abstract void update(int row, int change);

    final void moveTo(Frames frames, int i) {
        for (int piece = 0; piece < frames.pieces(); piece++) {
            int newFrom = frames.from(i, piece);
            int newTo = frames.to(i, piece);
            update(newFrom, Math.min(newTo, from[piece]), 1);
            update(Math.max(newFrom, to[piece]), newTo, 1);
            update(from[piece], Math.min(to[piece], newFrom), -1);
            update(Math.max(from[piece], newTo), to[piece], -1);
            from[piece] = newFrom;
            to[piece] = newTo;
        }
    }

    private void update(int first, int end, int change) {
        for (int row = first; row < end; row++) {
            update(row, change);
        }
    }

    static Function<Frames, FlatVector> distinctCounts(Batch arguments, TaskContext context) {
        DistinctValues values = new DistinctValues(arguments, context);
        return frames -> {
            long[] counts = new long[frames.count()];
            for (int i = 0; i < counts.length; i++) {
                values.moveTo(frames, i);
                counts[i] = values.count;
            }
            return Columns.ofLongs(counts);
        };
    }

    static Function<Frames, FlatVector> percentiles(
            GroupFunction.Bound function, Batch arguments, List<SortKey> order, TaskContext context) {
        RankedRows ranked = new RankedRows(RadixSort.order(arguments, order, context));
        return frames -> {
            Percentiles results = new Percentiles(function, arguments);
            for (int i = 0; i < frames.count(); i++) {
                ranked.moveTo(frames, i);
                results.append(frames.size(i), ranked::rowAt);
            }
            return results.build();
        };
    }

    /** Counts how often each value is in the frame. */
    private static final class DistinctValues extends SlidingFrame {
        private final int[] ids;
        private final int[] occurrences;
        private int count;

        DistinctValues(Batch values, TaskContext context) {
            KeyTable table = KeyTable.of(values.types(), context);
            KeyTable.Lookup inserter = table.inserter();
            ids = new int[values.size()];
            for (int first = 0; first < ids.length; first += context.batchSize()) {
                context.checkCancelled();
                int size = Math.min(context.batchSize(), ids.length - first);
                System.arraycopy(inserter.ids(values.slice(first, size)), 0, ids, first, size);
            }
            occurrences = new int[table.size()];
        }

        @Override
        void update(int row, int change) {
            int before = occurrences[ids[row]];
            occurrences[ids[row]] = before + change;
            count += Integer.signum(before + change) - Integer.signum(before);
        }
    }

    /** A Fenwick tree over the ranks of all rows, which counts those in the frame. */
    private static final class RankedRows extends SlidingFrame {
        private final int[] byRank;
        private final int[] ranks;
        private final int[] tree;

        RankedRows(int[] byRank) {
            this.byRank = byRank;
            ranks = new int[byRank.length];
            for (int rank = 0; rank < byRank.length; rank++) {
                ranks[byRank[rank]] = rank;
            }
            tree = new int[byRank.length + 1];
        }

        @Override
        void update(int row, int change) {
            for (int node = ranks[row] + 1; node < tree.length; node += node & -node) {
                tree[node] += change;
            }
        }

        /** The row at a place, from 0, in the order of the frame's rows. */
        int rowAt(int place) {
            int rank = 0;
            int rest = place;
            for (int step = Integer.highestOneBit(tree.length); step > 0; step >>= 1) {
                if (rank + step < tree.length && tree[rank + step] <= rest) {
                    rank += step;
                    rest -= tree[rank];
                }
            }
            return byRank[rank];
        }
    }
}
