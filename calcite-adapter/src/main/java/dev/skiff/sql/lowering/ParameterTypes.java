package dev.skiff.sql.lowering;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.SharedQuery;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.StringType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Infers the types of parameters that were planned without one: each has the type that it is cast to, or is text. */
final class ParameterTypes {
    private final Map<Integer, DataType> found = new HashMap<>();
    private final Set<SharedQuery> visited = new HashSet<>();

    private ParameterTypes() {}

    static List<DataType> infer(Plan plan, int count) {
        ParameterTypes types = new ParameterTypes();
        if (count > 0) {
            Plans.forEachNode(plan, types::visit);
        }
        return IntStream.range(0, count)
                .mapToObj(index -> types.found.getOrDefault(index, StringType.STRING))
                .toList();
    }

    private void visit(Plan node) {
        Plans.forEachExpression(node, this::visit);
        if (node instanceof Plan.Values values) {
            values.rows().forEach(row -> row.forEach(this::visit));
        } else if (node instanceof Plan.Shared shared && visited.add(shared.query())) {
            Plans.forEachNode(shared.query().plan(), this::visit);
        } else if (node instanceof Plan.Window window) {
            for (Plan.Windowed call : window.calls()) {
                visit(call.frame().start());
                visit(call.frame().end());
            }
        }
    }

    private void visit(WindowFrame.Edge edge) {
        if (edge.offset() != null) {
            visit(edge.offset());
        }
    }

    private void visit(Expression expression) {
        if (expression instanceof Expression.Cast cast && cast.input() instanceof Expression.Parameter parameter) {
            found.putIfAbsent(parameter.index(), cast.type());
        }
        expression.children().forEach(this::visit);
    }
}
