package dev.skiff.storage.format;

import dev.skiff.storage.predicate.Predicate;
import java.util.List;
import java.util.function.Function;

/** Rules out rows of one file without decoding them: by statistics, Bloom filters or indexes. */
@FunctionalInterface
public interface RowPruner {
    /** The rows that may match, ascending and disjoint. The predicate's fields are named and typed as in the file. */
    List<RowRange> candidateRows(Predicate predicate);

    /** Combines the answers for single conditions. Those that an AND no longer needs are not asked for. */
    static RowPruner ofLeaves(long rowCount, Function<Predicate.Leaf, List<RowRange>> rowsOf) {
        return new RowPruner() {
            @Override
            public List<RowRange> candidateRows(Predicate predicate) {
                if (predicate instanceof Predicate.Leaf leaf) {
                    return rowsOf.apply(leaf);
                }
                if (predicate instanceof Predicate.Or or) {
                    return or.parts().stream().map(this::candidateRows).reduce(List.of(), RowRanges::union);
                }
                List<RowRange> rows = RowRanges.between(0, rowCount);
                for (Predicate part : predicate.conjuncts()) {
                    rows = rows.isEmpty() ? rows : RowRanges.intersection(rows, candidateRows(part));
                }
                return rows;
            }
        };
    }
}
