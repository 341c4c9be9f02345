package dev.skiff.sql.adapter;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.plan.volcano.RelSubset;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql2rel.RelFieldTrimmer;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.Util;

/** Rebuilds the input of Calcite's UPDATE or DELETE, so that it gives the new values and then the {@link OldRow}. */
final class WriteInput {
    private final List<String> target;
    private final RelBuilder builder;

    private WriteInput(List<String> target, RelBuilder builder) {
        this.target = target;
        this.builder = builder;
    }

    static RelNode of(TableModify modify, RelBuilder builder) {
        new WriteInput(modify.getTable().getQualifiedName(), builder).pushWithOldRow(modify.getInput());
        List<RexNode> columns =
                new ArrayList<>(Objects.requireNonNullElse(modify.getSourceExpressionList(), List.of()));
        columns.add(Util.last(builder.fields()));
        // The columns that Calcite would have told the row by are not wanted, and may hold values that it would cut.
        return new RelFieldTrimmer(null, builder).trim(builder.project(columns).build());
    }

    /** Calcite joins subqueries on the right, so the target is the leftmost leaf. */
    private void pushWithOldRow(RelNode input) {
        RelNode node = input instanceof RelSubset subset ? Objects.requireNonNull(subset.getOriginal()) : input;
        if (node instanceof WholeTable whole
                && whole.getTable().getQualifiedName().equals(target)) {
            PushedScan scan = PushedScan.of(whole);
            builder.push(scan.with(scan.read().withOldRow()));
            // The trimmer needs a projection to narrow.
            builder.project(builder.fields(), List.of(), true);
        } else if (node instanceof Values values && Values.isEmpty(values)) {
            builder.values(builder.getTypeFactory()
                    .builder()
                    .addAll(values.getRowType().getFieldList())
                    .add("$old", SqlTypeName.ANY)
                    .build());
        } else if (node instanceof Filter filter) {
            pushWithOldRow(filter.getInput());
            builder.push(filter.copy(filter.getTraitSet(), builder.build(), filter.getCondition()));
        } else if (node instanceof Project project) {
            pushWithOldRow(project.getInput());
            List<RexNode> columns = new ArrayList<>(project.getProjects());
            columns.add(Util.last(builder.fields()));
            builder.project(columns);
        } else if (node instanceof Join || node instanceof Correlate) {
            pushJoin(node);
        } else {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The rows to change in '" + Util.last(target) + "' come from a " + node.getRelTypeName()
                            + ", through which they cannot be traced to the table");
        }
    }

    private void pushJoin(RelNode node) {
        pushWithOldRow(node.getInput(0));
        RelNode left = builder.build();
        RelNode right = node.getInput(1);
        int oldRow = left.getRowType().getFieldCount() - 1;
        builder.push(
                node instanceof Join join
                        ? join.copy(
                                join.getTraitSet(),
                                RexUtil.shift(join.getCondition(), oldRow, 1),
                                left,
                                right,
                                join.getJoinType(),
                                join.isSemiJoinDone())
                        : node.copy(node.getTraitSet(), List.of(left, right)));
        List<RexNode> columns = new ArrayList<>(builder.fields());
        columns.add(columns.remove(oldRow));
        builder.project(columns);
    }
}
