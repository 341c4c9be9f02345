package dev.skiff.sql.pipeline;

import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.operator.Unnester;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.sql.operator.sort.Sorter;
import dev.skiff.sql.operator.window.Windowing;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns one node into a flow. This runs when the node's first rows are asked for, so it may read whole inputs.
 *
 * @param filters on the node's output
 */
record Flows(RunScope scope, List<DynamicFilter> filters) {
    Flow of(PlanNode node) {
        if (node instanceof PlanNode.Scan scan) {
            return new ScanFlow(scope, scan, filters).open();
        } else if (node instanceof PlanNode.Values values) {
            return values(values);
        } else if (node instanceof PlanNode.Filter filter) {
            return filter(filter);
        } else if (node instanceof PlanNode.Project project) {
            return project(project);
        } else if (node instanceof PlanNode.Aggregate aggregate) {
            return MetadataAnswers.of(aggregate, scope)
                    .map(row -> Flow.serial(() -> BatchReader.of(List.of(row))))
                    .orElseGet(() -> new AggregateFlow(scope).open(aggregate, filters));
        } else if (node instanceof PlanNode.SetOperation operation) {
            return new AggregateFlow(scope).open(operation, filters);
        } else if (node instanceof PlanNode.Join join) {
            return new JoinFlow(scope, join)
                    .open(OutputColumns.range(0, join.types().size()), filters);
        } else if (node instanceof PlanNode.Sort sort) {
            return sort(sort);
        } else if (node instanceof PlanNode.Limit limit) {
            return limit(limit.offset(), limit.limit(), part -> part.open(limit.input()));
        } else if (node instanceof PlanNode.UnionAll union) {
            return Flow.inTurn(union.inputs().stream()
                    .<Supplier<Flow>>map(input -> () -> scope.open(input, filters))
                    .toList());
        } else if (node instanceof PlanNode.Window window) {
            return window(window);
        } else if (node instanceof PlanNode.Unnest unnest) {
            return unnest(unnest);
        } else if (node instanceof PlanNode.Correlate correlate) {
            return CorrelatedReader.flow(scope, correlate, filters);
        } else if (node instanceof PlanNode.Recursive recursive) {
            return Flow.serial(() -> new RecursiveReader(scope, recursive));
        } else if (node instanceof PlanNode.WorkingTable table) {
            return scope.openWorkingTable(table.name());
        }
        return scope.shared().open(((PlanNode.Materialize) node).input());
    }

    private Flow values(PlanNode.Values values) {
        Morsel.Rows rows = (from, count) -> {
            List<Vector> columns = new ArrayList<>();
            for (int column = 0; column < values.types().size(); column++) {
                VectorBuilder builder = VectorBuilder.of(values.types().get(column), count);
                for (List<Expression> row : values.rows().subList(from, from + count)) {
                    if (row.get(column) instanceof Expression.Literal literal) {
                        builder.appendObject(literal.value());
                    } else {
                        builder.append(Evaluator.constant(scope.bind(row.get(column)), scope.environment()));
                    }
                }
                columns.add(builder.build());
            }
            return new Batch(columns, count);
        };
        return Flow.of(Morsel.ofRanges(values.rows().size(), rows, scope.context()));
    }

    private Flow filter(PlanNode.Filter filter) {
        Expression condition = scope.bind(filter.condition());
        return scope.open(filter.input(), filters).mapBatches(() -> {
            Evaluator evaluator = Evaluator.of(condition, scope.environment());
            return batch -> {
                scope.context().checkCancelled();
                int[] passed = new int[batch.size()];
                int count = evaluator.select(batch, passed);
                return count == batch.size() ? batch : batch.gather(passed, count);
            };
        });
    }

    private Flow project(PlanNode.Project project) {
        List<Expression> bound = project.expressions().stream().map(scope::bind).toList();
        List<DynamicFilter> below = DynamicFilter.below(filters, bound);
        Loop loop = scope.variables().loop();
        if (project.input() instanceof PlanNode.Join join && (loop == null || !loop.isInvariant(join))) {
            // The join puts together only the columns that are used.
            List<Integer> used = bound.stream()
                    .flatMap(expression -> expression.columns().stream())
                    .distinct()
                    .sorted()
                    .toList();
            Flow joined = scope.profile().measure(join, Flow.lazy(() -> new JoinFlow(scope, join).open(used, below)));
            return evaluate(
                    joined,
                    bound.stream().map(each -> each.remap(used::indexOf)).toList());
        }
        return evaluate(scope.open(project.input(), below), bound);
    }

    private Flow evaluate(Flow input, List<Expression> expressions) {
        if (expressions.stream().allMatch(Expression.Column.class::isInstance)) {
            List<Integer> columns = expressions.stream()
                    .map(column -> ((Expression.Column) column).index())
                    .toList();
            return input.mapBatches(() -> batch -> batch.project(columns));
        }
        return input.map(rows -> Evaluator.of(expressions, scope.environment()).project(rows));
    }

    private Flow sort(PlanNode.Sort sort) {
        if (sort.offset() == null && sort.limit() == null) {
            return sorted(scope, sort.input(), sort.keys(), Long.MAX_VALUE, filters);
        }
        long needed = scope.rowCount(sort.offset(), 0) + scope.rowCount(sort.limit(), Long.MAX_VALUE);
        long top = needed < 0 ? Long.MAX_VALUE : needed;
        return limit(sort.offset(), sort.limit(), part -> sorted(part, sort.input(), sort.keys(), top, List.of()));
    }

    private static Flow sorted(
            RunScope scope, PlanNode input, List<SortKey> keys, long top, List<DynamicFilter> filters) {
        if (keys.isEmpty()) {
            return scope.open(input, filters);
        }
        Sorter sorter = new Sorter(keys, top, scope.workspace());
        List<DynamicFilter> all = new ArrayList<>(filters);
        if (top == Long.MAX_VALUE || !scope.context().allows(FastPath.DYNAMIC_FILTERS)) {
            return sorter.sort(scope.read(scope.open(input, all)));
        }
        all.add(new DynamicFilter(keys.get(0).column(), new DynamicFilter.TopRows(sorter.cutoff())));
        return sorter.sort(scope.read(scope.open(input, all).mapBatches(() -> sorter.cutoff()::rowsBefore)));
    }

    private Flow limit(@Nullable Expression offset, @Nullable Expression limit, Function<RunScope, Flow> input) {
        long skip = scope.rowCount(offset, 0);
        long take = scope.rowCount(limit, Long.MAX_VALUE);
        if (take == 0) {
            return Flow.empty();
        }
        RunScope part = scope.newPart();
        Flow rows = input.apply(part);
        return Flow.serial(() -> new LimitReader(part.read(rows), skip, take, part));
    }

    private Flow window(PlanNode.Window window) {
        List<DynamicFilter> onPartitions =
                DynamicFilter.moved(filters, column -> window.partitionBy().contains(column) ? column : -1);
        Windowing windowing = new Windowing(
                window.input().types(),
                window.partitionBy(),
                window.orderBy(),
                window.calls().stream().map(this::bind).toList(),
                window.limit(),
                window.spent(),
                scope.environment(),
                scope.workspace());
        return windowing.run(scope.open(window.input(), DynamicFilter.forWholeGroups(onPartitions)), scope::read);
    }

    private WindowCall bind(WindowCall call) {
        WindowFrame frame = call.frame();
        return new WindowCall(
                call.call(),
                new WindowFrame(frame.unit(), bind(frame.start()), bind(frame.end()), frame.exclusion()),
                call.ignoreNulls());
    }

    private WindowFrame.Edge bind(WindowFrame.Edge edge) {
        Expression offset = edge.offset();
        return offset == null ? edge : new WindowFrame.Edge(edge.position(), scope.bind(offset));
    }

    private Flow unnest(PlanNode.Unnest unnest) {
        int width = unnest.input().types().size();
        return scope.open(unnest.input(), DynamicFilter.moved(filters, column -> column < width ? column : -1))
                .map(input -> new Unnester(
                        input, unnest.collections(), unnest.ordinality(), unnest.outer(), scope.context()));
    }
}
