package dev.skiff.sql.lowering;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.pipeline.PlanNode;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A physical node, and the logical value that it has at each position. */
final class Lowered {
    private final PlanNode node;
    private final List<Expression> values;
    private final Map<Integer, Expression> outer;
    private final Map<Integer, Expression> physical;

    /** The map has the parameter for each outer reference. */
    Lowered(PlanNode node, List<? extends Expression> values, Map<Integer, Expression> outer) {
        this.node = node;
        this.values = List.copyOf(values);
        this.outer = outer;
        this.physical = new HashMap<>(outer);
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) instanceof Column column) {
                physical.put(column.index(), new Column(i, column.type()));
            }
        }
    }

    PlanNode node() {
        return node;
    }

    List<Expression> values() {
        return values;
    }

    /** Another node with the same columns. */
    Lowered with(PlanNode newNode) {
        return new Lowered(newNode, values, outer);
    }

    /** A logical expression as one over this node's positions. */
    Expression physical(Expression logical) {
        return ColumnSets.substitute(logical, physical);
    }

    /** The position of a value that was asked for in {@link #keep}. */
    int position(Expression value) {
        return values.indexOf(value);
    }

    /** Just those of the columns that this node has, and then the values that are not among them. */
    Lowered keep(BitSet columns, List<? extends Expression> more) {
        BitSet wanted = ColumnSets.union(
                columns,
                ColumnSets.of(more.stream().filter(Column.class::isInstance).toList()));
        Set<Expression> kept = new LinkedHashSet<>();
        for (Expression value : values) {
            if (value instanceof Column column && wanted.get(column.index())) {
                kept.add(column);
            }
        }
        kept.addAll(more);
        return project(List.copyOf(kept));
    }

    /** Exactly these values, in this order. */
    Lowered project(List<? extends Expression> wanted) {
        return new Lowered(projection(Plans.each(wanted, this::physical)), wanted, outer);
    }

    /** A projection that only picks columns becomes one with the projection next to it. */
    private PlanNode projection(List<Expression> expressions) {
        boolean picks = expressions.stream().allMatch(Column.class::isInstance);
        if (picks && isIdentity(expressions)) {
            return node;
        }
        if (node instanceof PlanNode.Project below) {
            boolean belowPicks = below.expressions().stream().allMatch(Column.class::isInstance);
            if (belowPicks || (picks && ColumnSets.of(expressions).cardinality() == expressions.size())) {
                Map<Integer, Expression> inlined = new HashMap<>();
                below.expressions().forEach(expression -> inlined.put(inlined.size(), expression));
                List<Expression> merged = new ArrayList<>();
                expressions.forEach(expression -> merged.add(ColumnSets.substitute(expression, inlined)));
                return new PlanNode.Project(below.input(), merged);
            }
        }
        return new PlanNode.Project(node, expressions);
    }

    private boolean isIdentity(List<Expression> columns) {
        for (int i = 0; i < columns.size(); i++) {
            if (((Column) columns.get(i)).index() != i) {
                return false;
            }
        }
        return columns.size() == values.size();
    }
}
