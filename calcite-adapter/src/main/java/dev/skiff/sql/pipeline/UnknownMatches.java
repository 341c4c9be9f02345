package dev.skiff.sql.pipeline;

import static dev.skiff.sql.expression.Expressions.and;
import static dev.skiff.sql.expression.Expressions.column;
import static dev.skiff.sql.expression.Expressions.isNull;
import static dev.skiff.sql.expression.Expressions.literal;
import static dev.skiff.sql.expression.Expressions.or;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.JoinKey;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.List;

/**
 * The three values of IN, by three plain MARK joins: whether a build row matches; whether one might, having a NULL in its
 * key; and whether one might because the probe row has a NULL in its key.
 */
final class UnknownMatches {
    private final PlanNode.Join join;
    private final int probeWidth;
    private final List<JoinKey> unknown;
    private final List<JoinKey> others;

    private UnknownMatches(PlanNode.Join join) {
        this.join = join;
        probeWidth = join.probe().types().size();
        unknown = join.keys().stream().filter(UnknownMatches::isUnknown).toList();
        others = join.keys().stream().filter(key -> !isUnknown(key)).toList();
    }

    static boolean matterTo(PlanNode.Join join) {
        return (join.kind() == JoinKind.MARK || join.kind() == JoinKind.ANTI)
                && join.keys().stream().anyMatch(UnknownMatches::isUnknown);
    }

    static PlanNode rewrite(PlanNode.Join join) {
        return new UnknownMatches(join).rewrite();
    }

    private static boolean isUnknown(JoinKey key) {
        return key.nulls() == JoinKey.Nulls.UNKNOWN;
    }

    private PlanNode rewrite() {
        PlanNode build = new PlanNode.Materialize(join.build());
        List<Expression> flagged = columns(join.probe().types());
        flagged.add(
                or(unknown.stream().map(key -> isNull(flagged.get(key.probe()))).toList()));
        PlanNode probe = new PlanNode.Project(join.probe(), flagged);

        List<JoinKey> exact = new ArrayList<>(others);
        unknown.forEach(key -> exact.add(new JoinKey(key.probe(), key.build())));
        probe = mark(probe, build, exact, false);

        List<Expression> buildColumns = columns(build.types());
        Expression buildHasNull = or(unknown.stream()
                .map(key -> isNull(buildColumns.get(key.build())))
                .toList());
        probe = mark(probe, new PlanNode.Filter(build, buildHasNull), others, true);

        // The flag is a key, so that only the probe rows with a NULL find any partner.
        List<Expression> withTrue = new ArrayList<>(buildColumns);
        withTrue.add(literal(true));
        List<JoinKey> whereFlagged = new ArrayList<>(others);
        whereFlagged.add(new JoinKey(probeWidth, buildColumns.size()));
        probe = mark(probe, new PlanNode.Project(build, withTrue), whereFlagged, true);

        List<Expression> marked = columns(probe.types());
        Expression matches = marked.get(probeWidth + 1);
        Expression might = or(marked.get(probeWidth + 2), marked.get(probeWidth + 3));
        List<Expression> output = columns(join.probe().types());
        if (join.kind() == JoinKind.ANTI) {
            return new PlanNode.Project(new PlanNode.Filter(probe, Expressions.not(or(matches, might))), output);
        }
        output.add(or(matches, and(might, literal(SimpleType.BOOLEAN, null))));
        return new PlanNode.Project(probe, output);
    }

    private PlanNode mark(PlanNode probe, PlanNode build, List<JoinKey> keys, boolean withNull) {
        List<DataType> probeTypes = probe.types();
        int width = probeTypes.size();
        List<Expression> conditions = new ArrayList<>();
        Expression residual = join.residual();
        if (residual != null) {
            conditions.add(residual.remap(column -> column < probeWidth ? column : column - probeWidth + width));
        }
        if (withNull && unknown.size() > 1) {
            for (JoinKey key : unknown) {
                Expression left = column(key.probe(), probeTypes.get(key.probe()));
                Expression right = column(width + key.build(), build.types().get(key.build()));
                conditions.add(or(isNull(left), isNull(right), Expressions.call("=", left, right)));
            }
        }
        boolean anyRowWillDo = withNull && others.isEmpty() && conditions.isEmpty();
        PlanNode rows = anyRowWillDo ? new PlanNode.Limit(build, null, literal(SimpleType.INT, 1)) : build;
        return new PlanNode.Join(JoinKind.MARK, probe, rows, keys, conditions.isEmpty() ? null : and(conditions));
    }

    private static List<Expression> columns(List<DataType> types) {
        List<Expression> columns = new ArrayList<>();
        types.forEach(type -> columns.add(column(columns.size(), type)));
        return columns;
    }
}
