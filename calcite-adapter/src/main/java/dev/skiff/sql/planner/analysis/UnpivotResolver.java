package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.planner.analysis.Scope.Named;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.SqlUtil;

/** Plans UNPIVOT as an UNNEST of arrays side by side: one of the labels, and one for each column of values. */
final class UnpivotResolver {
    private final Analysis analysis;
    private final SqlCall unpivot;
    private final FromResolver.Planned source;
    private final Scope scope;
    private final List<String> valueNames;

    /** For each row that a row of the source gives, its label and then its values. */
    private final List<List<Expression>> rows = new ArrayList<>();

    private final List<Named> used = new ArrayList<>();

    UnpivotResolver(Analysis analysis, Scope outer, SqlCall unpivot) {
        this.analysis = analysis;
        this.unpivot = unpivot;
        source = FromResolver.plan(analysis, unpivot.operand(0), outer, outer);
        scope = outer.enter(source.ranges(), source.columns());
        valueNames = SqlIdentifier.simpleNames(unpivot.<SqlNodeList>operand(3));
    }

    PlannedQuery resolve() {
        unpivot.<SqlNodeList>operand(4).forEach(this::addItem);
        if (rows.isEmpty()) {
            throw new QueryError(ErrorCode.INVALID_STATEMENT, unpivot, "EXCLUDE leaves UNPIVOT no column");
        }
        List<DataType> types = QueryResolver.commonTypes(rows, List.of(), unpivot);
        rows.replaceAll(row -> QueryResolver.cast(row, types));
        List<String> names = Plans.concat(List.of(Scope.text(unpivot.operand(2))), valueNames);
        List<Column> defined = Plans.each(types, analysis.columns::create);
        List<Named> columns = othersThan(used);
        List<Expression> arrays = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            int place = i;
            arrays.add(Expressions.call("array", Plans.each(rows, row -> row.get(place))));
            columns.add(new Named(names.get(i), defined.get(i), false));
        }
        Plan plan = new Plan.Unnest(source.query().plan(), arrays, false, false, defined);
        if (!unpivot.<SqlLiteral>operand(1).booleanValue()) {
            List<Expression> present = Plans.each(defined.subList(1, defined.size()), Expressions::isNotNull);
            plan = Plans.filter(plan, List.of(Expressions.or(present)));
        }
        return analysis.queries.project(plan, columns);
    }

    private List<Named> othersThan(List<Named> columns) {
        List<Named> others = new ArrayList<>(source.columns());
        others.removeIf(column -> column.hidden() || columns.contains(column));
        return others;
    }

    private void addItem(SqlNode item) {
        ExpressionResolver expressions = new ExpressionResolver(analysis, scope);
        if (item instanceof SqlStarExclude star) {
            // Fails for a name that is no column.
            expressions.resolveAll(star.getExcludeList());
            for (Named column : othersThan(scope.mentionedIn(star.getExcludeList()))) {
                used.add(column);
                addRow(item, column.name(), List.of(column.value()));
            }
            return;
        }
        SqlNode values = SqlUtil.stripAs(item);
        List<Named> read = scope.mentionedIn(values);
        used.addAll(read);
        List<Expression> known = Term.known(expressions.resolveAll(ExpressionResolver.items(values)));
        if (known == null) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT, item, "UNPIVOT takes neither an aggregate nor a subquery");
        }
        String label = item.getKind() == SqlKind.AS
                ? Scope.text(((SqlCall) item).operand(1))
                : String.join("_", Plans.each(read, Named::name));
        addRow(item, label, known);
    }

    private void addRow(SqlNode item, String label, List<Expression> values) {
        if (values.size() != valueNames.size()) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    item,
                    "UNPIVOT needs a column here for each of " + String.join(", ", valueNames) + ", but has "
                            + values.size());
        }
        rows.add(Plans.concat(List.of(Expressions.literal(label)), values));
    }
}
