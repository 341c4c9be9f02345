package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.sql.parser.dialect.ForeignOperator;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Resolves the calls of another engine's functions and operators whose meaning depends on their arguments' types. */
final class ForeignCalls {
    private static final String ARGUMENT = "$";

    private ForeignCalls() {}

    static Term apply(ExpressionResolver expressions, ForeignOperator operator, SqlCall call, List<Term> arguments) {
        return expressions
                .terms()
                .apply(
                        operator.identity(),
                        call,
                        arguments,
                        values -> meaning(expressions.analysis(), operator, call, values));
    }

    /** Passes the values of a list through the rules that their nodes call. Those with the same rule are each other's peers. */
    static List<Term> amongPeers(ExpressionResolver expressions, List<SqlNode> nodes, List<Term> values) {
        Map<String, List<Integer>> groups = new LinkedHashMap<>();
        for (int i = 0; i < nodes.size(); i++) {
            ForeignOperator rule = ForeignOperator.amongPeers(nodes.get(i));
            if (rule != null) {
                groups.computeIfAbsent(rule.getName(), name -> new ArrayList<>())
                        .add(i);
            }
        }
        List<Term> passed = new ArrayList<>(values);
        for (List<Integer> places : groups.values()) {
            List<DataType> types =
                    Plans.each(places, place -> expressions.block().typeOf(values.get(place)));
            List<DataType> others = otherTypes(types);
            for (int i = 0; i < places.size(); i++) {
                int place = places.get(i);
                SqlCall call = (SqlCall) nodes.get(place);
                ForeignOperator rule = (ForeignOperator) call.getOperator();
                if (!rule.keepsFirst(List.of(types.get(i), others.get(i)))) {
                    Term other = new Term.Known(Expressions.literal(others.get(i), null));
                    passed.set(place, apply(expressions, rule, call, List.of(values.get(place), other)));
                }
            }
        }
        return passed;
    }

    /** The same for the branches of a set operation, where the columns in one place are peers. */
    static List<PlannedQuery> branches(
            Analysis analysis, ForeignOperator rule, SqlCall call, List<PlannedQuery> queries) {
        int width = queries.get(0).columns().size();
        if (queries.stream().anyMatch(query -> query.columns().size() != width)) {
            return queries;
        }
        List<List<Scope.Named>> passed = Plans.each(queries, query -> new ArrayList<>());
        for (int place = 0; place < width; place++) {
            int column = place;
            List<DataType> others = otherTypes(
                    Plans.each(queries, query -> query.columns().get(column).type()));
            for (int i = 0; i < queries.size(); i++) {
                List<Expression> arguments =
                        List.of(queries.get(i).columns().get(column), Expressions.literal(others.get(i), null));
                Expression value =
                        QueryError.locating(call.getParserPosition(), () -> meaning(analysis, rule, call, arguments));
                passed.get(i).add(new Scope.Named(queries.get(i).labels().get(column), value, false));
            }
        }
        return IntStream.range(0, queries.size())
                .mapToObj(i -> analysis.queries.project(queries.get(i).plan(), passed.get(i)))
                .toList();
    }

    /** For each type the common type of those that are of another kind, and no strings. That of NULL if there is none. */
    private static List<DataType> otherTypes(List<DataType> types) {
        Map<TypeKind, DataType> byKind = new EnumMap<>(TypeKind.class);
        return Plans.each(
                types,
                type -> byKind.computeIfAbsent(type.kind(), own -> {
                    DataType common = SimpleType.NULL;
                    for (DataType other : types) {
                        if (common != null && other.kind() != own && other.kind() != TypeKind.STRING) {
                            common = TypeRules.commonType(common, other);
                        }
                    }
                    return Objects.requireNonNullElse(common, SimpleType.NULL);
                }));
    }

    private static Expression meaning(
            Analysis analysis, ForeignOperator operator, SqlCall call, List<Expression> values) {
        List<SqlNode> standIns = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            standIns.add(new SqlIdentifier(ARGUMENT + i, call.getParserPosition()));
        }
        SqlNode meaning = operator.meaning(standIns, Plans.each(values, Expression::type), call.getParserPosition());
        Expression result = new Formulas(analysis, call)
                .substitute(
                        meaning,
                        name -> name.startsWith(ARGUMENT)
                                ? values.get(Integer.parseInt(name.substring(ARGUMENT.length())))
                                : null);
        if (draws(List.of(result)) > draws(values)) {
            throw operator.refusal("a random argument; give that a name in a subquery first");
        }
        return result;
    }

    /** How many calls give another value each time. A meaning must not turn one into two. */
    private static int draws(List<Expression> nodes) {
        int count = 0;
        for (Expression node : nodes) {
            boolean random =
                    node instanceof Expression.Call call && call.function().volatility() == Volatility.PER_ROW;
            count += draws(node.children()) + (random ? 1 : 0);
        }
        return count;
    }
}
