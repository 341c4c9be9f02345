package dev.skiff.storage.format;

import dev.skiff.storage.predicate.Predicate;
import java.util.List;
import java.util.function.Function;

/** Rules out rows of one file without decoding them: by statistics, Bloom filters or indexes. */
@FunctionalInterface
public interface RowPruner {
    /** The rows that may match, ascending and disjoint. The predicate's fields are named and typed as in the file. */
    List<RowRange> candidateRows(Predicate predicate);

    /** Combines the answers for single conditions about some rows. Those that can no longer change the result are not asked for. */
    static RowPruner ofLeaves(List<RowRange> all, Function<Predicate.Leaf, List<RowRange>> rowsOf) {
        return new RowPruner() {
            @Override
            public List<RowRange> candidateRows(Predicate predicate) {
                if (predicate instanceof Predicate.Leaf leaf) {
                    return rowsOf.apply(leaf);
                }
                if (predicate instanceof Predicate.Or or) {
                    List<RowRange> rows = List.of();
                    for (Predicate part : or.parts()) {
                        rows = rows.equals(all) ? rows : RowRanges.union(rows, candidateRows(part));
                    }
                    return rows;
                }
                List<RowRange> rows = all;
                for (Predicate part : predicate.conjuncts()) {
                    rows = rows.isEmpty() ? rows : RowRanges.intersection(rows, candidateRows(part));
                }
                return rows;
            }
        };
    }
}
