package dev.skiff.sql.pipeline;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.operator.sort.Cutoff;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * What a running operator has learnt about the values of a column that it can use. It goes down to the scans, which then
 * read less. It is only a hint: the operator still copes with any row.
 */
record DynamicFilter(int column, Test test) {
    /** The values that are of use. */
    sealed interface Test permits BuildKeys, TopRows {
        /** For pruning files and pages. */
        Predicate predicate(Field field);

        /** A filter, for one thread, on the column at this position of a relation. */
        RowFilter rowFilter(int position, TaskContext context);
    }

    /** The values that may still get into a top-N. */
    record TopRows(Cutoff cutoff) implements Test {
        @Override
        public Predicate predicate(Field field) {
            return Predicate.always();
        }

        @Override
        public RowFilter rowFilter(int position, TaskContext context) {
            return new RowFilter() {
                @Override
                public List<Integer> columns() {
                    return List.of(position);
                }

                @Override
                public int select(Batch batch, int[] passed) {
                    return cutoff.select(batch.column(0), passed);
                }
            };
        }

        @Override
        public String toString() {
            return "before the top-N cut-off";
        }
    }

    /** The filters on other positions; a negative position drops a filter. */
    static List<DynamicFilter> moved(List<DynamicFilter> filters, IntUnaryOperator newColumn) {
        List<DynamicFilter> moved = new ArrayList<>();
        for (DynamicFilter filter : filters) {
            int column = newColumn.applyAsInt(filter.column());
            if (column >= 0) {
                moved.add(new DynamicFilter(column, filter.test()));
            }
        }
        return moved;
    }

    /**
     * The filters for the input of an operator that groups rows by the filtered column. They must treat all rows of a
     * value alike: the result of half a group is unwanted, but computing on with it could fail.
     */
    static List<DynamicFilter> forWholeGroups(List<DynamicFilter> filters) {
        List<DynamicFilter> steady = new ArrayList<>();
        for (DynamicFilter filter : filters) {
            if (filter.test() instanceof BuildKeys keys) {
                steady.add(new DynamicFilter(filter.column(), keys.withoutRest()));
            }
        }
        return steady;
    }

    /** The filters that still hold for the input of a projection. */
    static List<DynamicFilter> below(List<DynamicFilter> filters, List<Expression> projection) {
        List<DynamicFilter> below = new ArrayList<>();
        for (DynamicFilter filter : filters) {
            Expression source = projection.get(filter.column());
            if (source instanceof Expression.Cast cast
                    && filter.test() instanceof BuildKeys
                    && keepsValue(cast.input().type(), cast.type())) {
                source = cast.input();
            }
            if (source instanceof Expression.Column column) {
                below.add(new DynamicFilter(column.index(), filter.test()));
            }
        }
        return below;
    }

    private static boolean keepsValue(DataType from, DataType to) {
        return TypeRules.isLossless(from, to)
                && ((from.kind().isInteger() && to.kind().isInteger())
                        || (from.kind() == TypeKind.STRING && to.kind() == TypeKind.STRING));
    }
}
