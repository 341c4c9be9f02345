package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.parser.query.UnionByName;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.SharedQuery;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;

/** Plans the queries of a WITH clause. */
final class WithResolver {
    /** Enough for a decimal that gains a digit in each round to reach the most that it can have. */
    private static final int MAX_WIDENINGS = 40;

    private final Analysis analysis;

    WithResolver(Analysis analysis) {
        this.analysis = analysis;
    }

    /** The scope of the body. */
    Scope declare(SqlWith with, Scope outer) {
        Scope scope = outer;
        List<String> declared = new ArrayList<>();
        for (SqlNode node : with.withList) {
            SqlWithItem item = (SqlWithItem) node;
            String name = item.name.getSimple();
            if (declared.stream().anyMatch(name::equalsIgnoreCase)) {
                throw new QueryError(ErrorCode.INVALID_STATEMENT, item.name, "WITH defines '" + name + "' twice");
            }
            declared.add(name);
            if (item.recursive.booleanValue()) {
                checkNoOrderedRecursion(item, scope);
            }
            PlannedQuery query = item.recursive.booleanValue() && item.query.getKind() == SqlKind.UNION
                    ? recursive(item, scope)
                    : labelled(item.query, item, scope);
            scope = scope.with(new Scope.WithQuery(name, references(query)));
        }
        return scope;
    }

    /** Such a query is planned as an ordinary one, whose step would take its own name for a table's. */
    private void checkNoOrderedRecursion(SqlWithItem item, Scope scope) {
        if (item.query instanceof SqlOrderBy ordered && ordered.query.getKind() == SqlKind.UNION) {
            Scope.WithQuery itself = new Scope.WithQuery(item.name.getSimple(), () -> {
                throw new QueryError(
                        ErrorCode.UNSUPPORTED,
                        item.name,
                        "A recursive query cannot end in ORDER BY, DISTRIBUTE BY, LIMIT or OFFSET; put that in the"
                                + " query that reads it");
            });
            analysis.queries.resolve(((SqlCall) ordered.query).operand(1), scope.with(itself), List.of());
        }
    }

    private PlannedQuery labelled(SqlNode query, SqlWithItem item, Scope scope) {
        List<String> names = item.columnList == null ? List.of() : SqlIdentifier.simpleNames(item.columnList);
        return QueryResolver.relabel(analysis.queries.resolve(query, scope, List.of()), names, item.name);
    }

    /** A query whose rows depend on where it is used is copied; any other can be shared. */
    private Supplier<PlannedQuery> references(PlannedQuery query) {
        Plan plan = query.plan();
        boolean shareable = Plans.outerReferences(plan).isEmpty() && !readsOuterWorkingTable(plan);
        SharedQuery shared =
                new SharedQuery(plan, query.columns().stream().distinct().toList());
        return () -> {
            Map<Integer, Column> renamed = new HashMap<>();
            shared.columns().forEach(column -> renamed.put(column.index(), analysis.columns.like(column)));
            Plan reference = shareable
                    ? new Plan.Shared(shared, renamed(shared.columns(), renamed))
                    : analysis.columns.copy(plan, renamed);
            return new PlannedQuery(reference, renamed(query.columns(), renamed), query.labels());
        };
    }

    private static List<Column> renamed(List<Column> columns, Map<Integer, Column> renamed) {
        return Plans.each(columns, column -> Objects.requireNonNull(renamed.get(column.index())));
    }

    private static boolean readsOuterWorkingTable(Plan plan) {
        return Plans.anyNode(
                plan,
                node -> node instanceof Plan.WorkingTable table
                        && !Plans.anyNode(
                                plan,
                                owner -> owner instanceof Plan.Recursive recursive
                                        && recursive.name().equals(table.name())));
    }

    /** The columns get types that hold the step's values as well as the seed's, which takes a few tries. */
    private PlannedQuery recursive(SqlWithItem item, Scope scope) {
        SqlCall union = (SqlCall) item.query;
        PlannedQuery seed = labelled(union.operand(0), item, scope);
        String name = item.name.getSimple() + "#" + seed.columns().get(0).index();
        List<DataType> types = Plans.each(seed.columns(), column -> CommonTypes.unbounded(column.type()));
        for (int attempt = 0; ; attempt++) {
            List<DataType> current = types;
            Supplier<PlannedQuery> workingTable = () -> {
                List<Column> columns = Plans.each(current, analysis.columns::create);
                return new PlannedQuery(new Plan.WorkingTable(name, columns), columns, seed.labels());
            };
            Scope inner = scope.with(new Scope.WithQuery(item.name.getSimple(), workingTable));
            PlannedQuery step = analysis.queries.resolve(union.operand(1), inner, List.of());
            if (!Plans.anyNode(
                    step.plan(),
                    node -> node instanceof Plan.WorkingTable table
                            && table.name().equals(name))) {
                return labelled(union, item, scope);
            }
            if (UnionByName.is(union)) {
                throw new QueryError(ErrorCode.UNSUPPORTED, union, "A recursive query cannot have UNION BY NAME");
            }
            List<Column> columns = workingTable.get().columns();
            types = QueryResolver.commonTypes(List.of(columns, step.columns()), List.of(), union);
            if (types.equals(current) || attempt == MAX_WIDENINGS) {
                boolean distinct = !((SqlSetOperator) union.getOperator()).isAll();
                Plan plan = new Plan.Recursive(
                        name,
                        QueryResolver.branch(seed, current),
                        QueryResolver.branch(step, current),
                        distinct,
                        columns);
                return new PlannedQuery(plan, columns, seed.labels());
            }
        }
    }
}
