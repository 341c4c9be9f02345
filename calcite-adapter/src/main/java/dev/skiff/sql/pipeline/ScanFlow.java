package dev.skiff.sql.pipeline;

import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.expression.Predicates;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;

/** Plans a scan, now that its parameters and dynamic filters are known, and makes a morsel of each split. */
final class ScanFlow {
    private final RunScope scope;
    private final PlanNode.Scan scan;
    private final RowType rowType;
    private final List<Expression> conditions;

    /** On positions in the relation's row type. */
    private final List<DynamicFilter> dynamicFilters;

    ScanFlow(RunScope scope, PlanNode.Scan scan, List<DynamicFilter> filters) {
        this.scope = scope;
        this.scan = scan;
        rowType = scan.relation().rowType();
        conditions = scan.filters().stream().map(scope::bind).toList();
        dynamicFilters = DynamicFilter.moved(filters, scan.columns()::get).stream()
                .distinct()
                .toList();
    }

    ScanPlan plan(TaskContext context) {
        return scan.relation().plan(request(), context);
    }

    private ScanRequest request() {
        List<Predicate> predicates = new ArrayList<>();
        predicates.add(Predicates.from(Expressions.and(conditions), rowType, scope.environment()));
        dynamicFilters.forEach(filter -> predicates.add(filter.test().predicate(rowType.field(filter.column()))));
        long limit = conditions.isEmpty() && dynamicFilters.isEmpty()
                ? scope.rowCount(scan.limit(), ScanRequest.NO_LIMIT)
                : ScanRequest.NO_LIMIT;
        List<Integer> tested = new ArrayList<>();
        conditions.forEach(condition -> tested.addAll(condition.columns()));
        dynamicFilters.forEach(filter -> tested.add(filter.column()));
        return new ScanRequest(scan.columns(), tested, Predicate.and(predicates), limit);
    }

    Flow open() {
        TaskContext context = scope.profile().contextFor(scan, scope.context());
        ScanRequest request = request();
        context.awaitTurn(Turn.Size.SHORT);
        ScanPlan plan = scan.relation().plan(request, context);
        context.awaitTurn(size(request, plan));
        scope.profile().noteScan(scan, plan.description(), dynamicFilters);
        FilterOrder order = new FilterOrder(conditions.size(), dynamicFilters.size());
        return Flow.of(plan.splits().stream()
                .map(split ->
                        new Morsel(split.estimatedRows(), () -> split.open(order.arrange(newRowFilters()), context)))
                .toList());
    }

    private static Turn.Size size(ScanRequest request, ScanPlan plan) {
        double rows = plan.splits().stream().mapToDouble(Split::estimatedRows).sum();
        Turn.Size whole = Turn.Size.ofRows(Math.min(request.limit(), (long) rows));
        Predicate filter = request.predicate();
        if (whole == Turn.Size.SHORT || filter.leaves().anyMatch(leaf -> filter.valuesOf(leaf.field()) != null)) {
            return Turn.Size.SHORT;
        }
        // A count of all rows is mostly answered by the manifests.
        return filter.equals(Predicate.always()) && !request.columns().isEmpty() ? whole : Turn.Size.UNKNOWN;
    }

    private List<RowFilter> newRowFilters() {
        List<RowFilter> filters = new ArrayList<>();
        conditions.forEach(condition -> filters.add(Evaluator.asRowFilter(condition, rowType, scope.environment())));
        dynamicFilters.forEach(filter -> filters.add(filter.test().rowFilter(filter.column(), scope.context())));
        return filters;
    }
}
