package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sets of columns, held as the bits of their numbers, and the replacement of columns in expressions. */
public final class ColumnSets {
    private ColumnSets() {}

    /** The columns that the expression reads. */
    public static BitSet of(Expression expression) {
        BitSet columns = new BitSet();
        add(expression, columns);
        return columns;
    }

    public static BitSet of(Collection<? extends Expression> expressions) {
        BitSet columns = new BitSet();
        expressions.forEach(expression -> add(expression, columns));
        return columns;
    }

    public static void add(Expression expression, BitSet columns) {
        if (expression instanceof Column column) {
            columns.set(column.index());
        } else {
            for (Expression child : expression.children()) {
                add(child, columns);
            }
        }
    }

    public static boolean containsAll(BitSet columns, BitSet part) {
        for (int id = part.nextSetBit(0); id >= 0; id = part.nextSetBit(id + 1)) {
            if (!columns.get(id)) {
                return false;
            }
        }
        return true;
    }

    public static BitSet union(BitSet first, BitSet second) {
        BitSet both = (BitSet) first.clone();
        both.or(second);
        return both;
    }

    public static BitSet intersection(BitSet first, BitSet second) {
        BitSet both = (BitSet) first.clone();
        both.and(second);
        return both;
    }

    /** The expression with a value in place of each column that the map has. */
    public static Expression substitute(Expression expression, Map<Integer, ? extends Expression> values) {
        if (expression instanceof Column column) {
            Expression value = values.get(column.index());
            return value == null ? column : value;
        }
        return values.isEmpty()
                ? expression
                : expression.rewrite(node -> node instanceof Column ? substitute(node, values) : node);
    }

    /** Each column's number with the value at the same position. */
    public static Map<Integer, Expression> pair(List<Column> columns, List<? extends Expression> values) {
        Map<Integer, Expression> pairs = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            pairs.put(columns.get(i).index(), values.get(i));
        }
        return pairs;
    }

    public static Map<Integer, Expression> valuesOf(List<Definition> definitions) {
        return pair(Plans.each(definitions, Definition::column), Plans.each(definitions, Definition::value));
    }
}
