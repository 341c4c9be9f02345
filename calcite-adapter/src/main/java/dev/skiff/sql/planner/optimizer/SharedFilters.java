package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Fallibility;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.SharedQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Gathers the conditions on each reference to a WITH query, so that it need not compute rows that none of them keeps. */
final class SharedFilters {
    /** For each reference, its conditions on each of the query's own columns. */
    private final Map<SharedQuery, List<Map<Column, List<Expression>>>> references = new HashMap<>();

    /** The plan's conditions have been pushed down. */
    void addReferences(Plan plan) {
        if (plan instanceof Plan.Filter filter && filter.input() instanceof Plan.Shared shared) {
            add(shared, filter.conditions());
        } else if (plan instanceof Plan.Shared shared) {
            add(shared, List.of());
        } else {
            plan.inputs().forEach(this::addReferences);
        }
    }

    private void add(Plan.Shared shared, List<Expression> conditions) {
        List<Column> own = shared.query().columns();
        Map<Column, List<Expression>> byColumn = new HashMap<>();
        for (Expression condition : conditions) {
            Column bounded = Implications.boundedColumn(condition);
            int position = bounded == null ? -1 : shared.defined().indexOf(bounded);
            if (position >= 0 && Fallibility.cannotFail(condition)) {
                byColumn.computeIfAbsent(own.get(position), column -> new ArrayList<>())
                        .add(ColumnSets.substitute(condition, ColumnSets.pair(shared.defined(), own)));
            }
        }
        references.computeIfAbsent(shared.query(), query -> new ArrayList<>()).add(byColumn);
    }

    boolean isRead(SharedQuery query) {
        return references.containsKey(query);
    }

    /** Each column gets a condition of its own, since one may go further down than another. */
    Plan narrow(SharedQuery query) {
        List<Map<Column, List<Expression>>> all = Objects.requireNonNull(references.get(query));
        List<Expression> conditions = new ArrayList<>();
        for (Column column : query.columns()) {
            if (all.stream().allMatch(reference -> reference.containsKey(column))) {
                conditions.add(Expressions.or(all.stream()
                        .map(reference -> Expressions.and(reference.getOrDefault(column, List.of())))
                        .distinct()
                        .toList()));
            }
        }
        return Plans.filter(query.plan(), conditions);
    }
}
