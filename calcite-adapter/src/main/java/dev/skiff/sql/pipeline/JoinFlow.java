package dev.skiff.sql.pipeline;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.JoinKey;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.operator.join.HashJoin;
import dev.skiff.sql.operator.join.JoinSpec;
import dev.skiff.sql.operator.join.JoinTable;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.FastPath;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a join's build side, and then its probe side with what the build side has taught. */
final class JoinFlow {
    private final RunScope scope;
    private final PlanNode.Join join;
    private final JoinKind kind;

    /** The number of the join's columns that come from the probe side. */
    private final int probeWidth;

    private final List<DynamicFilter> probeFilters = new ArrayList<>();
    private final List<DynamicFilter> buildFilters = new ArrayList<>();

    JoinFlow(RunScope scope, PlanNode.Join join) {
        this.scope = scope;
        this.join = join;
        kind = join.kind();
        probeWidth = kind.returnsProbeColumns() ? join.probe().types().size() : 0;
    }

    /** Returns only the given columns, which ascend. The filters are on the positions of all columns. */
    Flow open(List<Integer> columns, List<DynamicFilter> filters) {
        if (UnknownMatches.matterTo(join)) {
            return scope.open(UnknownMatches.rewrite(join), filters).mapBatches(() -> batch -> batch.project(columns));
        }
        filters.forEach(this::passDown);
        List<Integer> probeOutput =
                columns.stream().filter(column -> column < probeWidth).toList();
        List<Integer> buildOutput = columns.stream()
                .filter(column -> column >= probeWidth && kind.returnsBuildColumns())
                .map(column -> column - probeWidth)
                .toList();
        Expression residual = join.residual();
        JoinSpec spec = new JoinSpec(
                kind,
                join.probe().types(),
                join.build().types(),
                join.keys(),
                residual == null ? null : scope.bind(residual),
                probeOutput,
                buildOutput,
                scope.environment());
        Loop loop = scope.variables().loop();
        JoinTable kept = loop == null ? null : loop.tableOf(join, spec).orElse(null);
        Flow joined = kept != null
                ? HashJoin.probe(spec, kept, scope.open(join.probe(), probeFilters))
                : HashJoin.run(
                        spec, scope.read(scope.open(join.build(), buildFilters)), this::openProbe, scope.workspace());
        boolean unwantedMark = kind == JoinKind.MARK && probeOutput.size() == columns.size();
        return unwantedMark
                ? joined.mapBatches(() -> batch -> batch.project(OutputColumns.range(0, columns.size())))
                : joined;
    }

    /**
     * A filter goes to the side that its column comes from, unless dropping rows there would make up rows with NULLs.
     * On a key it also goes to the other side, whose rows with such a key could only match unwanted rows.
     */
    private void passDown(DynamicFilter filter) {
        boolean onProbe = filter.column() < probeWidth;
        int column = onProbe ? filter.column() : filter.column() - probeWidth;
        if (onProbe ? kind.keepsUnmatchedBuild() : kind.keepsUnmatchedProbe()) {
            return;
        }
        if (onProbe || filter.test() instanceof BuildKeys) {
            (onProbe ? probeFilters : buildFilters).add(new DynamicFilter(column, filter.test()));
        }
        for (JoinKey key : join.keys()) {
            if (filter.test() instanceof BuildKeys && column == (onProbe ? key.probe() : key.build())) {
                (onProbe ? buildFilters : probeFilters)
                        .add(new DynamicFilter(onProbe ? key.build() : key.probe(), filter.test()));
            }
        }
    }

    private Flow openProbe(@Nullable JoinTable table) {
        if (table == null && PlanFacts.isEndless(join.probe())) {
            throw new SkiffException(
                    ErrorCode.OUT_OF_MEMORY, "A table that is joined to a stream must fit in the memory budget");
        }
        List<DynamicFilter> filters = new ArrayList<>(probeFilters);
        if (table != null && !kind.keepsUnmatchedProbe() && scope.context().allows(FastPath.DYNAMIC_FILTERS)) {
            for (JoinKey key : join.keys()) {
                if (key.nulls() != JoinKey.Nulls.MATCH) {
                    filters.add(new DynamicFilter(key.probe(), new BuildKeys(table.keyValues(key.build()))));
                }
            }
        }
        return scope.open(join.probe(), filters);
    }
}
