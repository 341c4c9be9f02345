package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.function.core.TypeRules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Refuses a query that sorts or groups values whose bytes say nothing of their order and equality. It looks at the plan as it was
 * written: a pass may group by such bytes, where equal values in different groups do no harm.
 */
public final class Comparability {
    private final Set<SharedQuery> visited = new HashSet<>();

    private Comparability() {}

    public static void check(Plan plan) {
        Plans.forEachNode(plan, new Comparability()::visit);
    }

    private void visit(Plan node) {
        if (node instanceof Plan.Aggregate aggregate) {
            aggregate.keys().forEach(key -> require(key.value(), "grouped or made distinct"));
            aggregate.calls().forEach(Comparability::check);
        } else if (node instanceof Plan.Window window) {
            window.partition().forEach(key -> require(key, "grouped"));
            checkOrder(window.order());
            window.calls().forEach(call -> check(call.call()));
        } else if (node instanceof Plan.Sort sort) {
            checkOrder(sort.order());
        } else if (node instanceof Plan.SetOperation set && !(set.all() && set.kind() == Plan.SetKind.UNION)) {
            set.defined().forEach(column -> require(column, "matched by " + set.kind()));
        } else if (node instanceof Plan.Recursive recursive && recursive.distinct()) {
            recursive.defined().forEach(column -> require(column, "matched by UNION"));
        } else if (node instanceof Plan.Shared shared && visited.add(shared.query())) {
            Plans.forEachNode(shared.query().plan(), this::visit);
        }
    }

    private static void check(GroupCall call) {
        checkOrder(call.order());
        if (call.distinct()) {
            call.arguments().forEach(argument -> require(argument, "made distinct"));
        }
    }

    private static void checkOrder(List<Ordering> order) {
        order.forEach(key -> require(key.value(), "sorted"));
    }

    private static void require(Expression value, String participle) {
        TypeRules.requireComparable(value.type(), participle);
    }
}
