package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.expression.Lambda;
import dev.skiff.sql.expression.Lambda.Use;
import dev.skiff.sql.function.LambdaFunction;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.parser.query.Construct;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/**
 * Resolves one call of a function that takes a lambda. In the lambda's body its variables are columns that no plan
 * supplies, until {@link Lambda#loop} closes the body over them.
 */
final class LambdaResolver {
    /** The body of a fold is resolved a few times, and so are those inside it. */
    private static final int MAX_NESTING = 10;

    private static final int MAX_WIDENINGS = 2;
    private static final Expression ZERO = Expressions.literal(SimpleType.INT, 0);

    /** What decides an expression, besides its operands. */
    private record Meaning(LambdaFunction function, List<Column> variables) {}

    /** Equal lambdas get equal variables, so that the SELECT list can repeat one of GROUP BY. */
    record Variable(int depth, int place, DataType type) {}

    private final ExpressionResolver expressions;
    private final Analysis analysis;
    private final Block block;
    private final SqlCall call;
    private final LambdaFunction function;
    private final List<Column> variables = new ArrayList<>();

    LambdaResolver(ExpressionResolver expressions, SqlCall call, LambdaFunction function) {
        this.expressions = expressions;
        this.analysis = expressions.analysis();
        this.block = expressions.block();
        this.call = call;
        boolean lambdaSecond = call.operandCount() > 1 && Construct.LAMBDA.is(call.operand(1));
        this.function = function == LambdaFunction.AGGREGATE && lambdaSecond ? LambdaFunction.LIST_REDUCE : function;
    }

    Term resolve() {
        // A letter for each argument: a value, or a lambda.
        String forms = switch (function) {
            case AGGREGATE -> "vvll?";
            case LIST_REDUCE -> "vlv?";
            case ZIP_WITH, MAP_ZIP_WITH -> "vvl";
            default -> "vl";
        };
        if (!String.join("", Plans.each(call.getOperandList(), node -> Construct.LAMBDA.is(node) ? "l" : "v"))
                .matches(forms)) {
            throw misuse(call, "The arguments do not fit");
        }
        return switch (function) {
            case TRANSFORM, LIST_TRANSFORM, FILTER, LIST_FILTER, EXISTS, FORALL -> overElements();
            case AGGREGATE, LIST_REDUCE -> fold();
            case ZIP_WITH -> zip();
            case ARRAY_SORT -> sort();
            case TRANSFORM_KEYS, TRANSFORM_VALUES, MAP_FILTER -> overPairs();
            case MAP_ZIP_WITH -> zipMaps();
        };
    }

    /** Whether the test holds for any element of an array. */
    Term any(Term array, UnaryOperator<Term> test) {
        Term body = test.apply(new Term.Known(variable(entryType(array))));
        variable(SimpleType.INT);
        return apply(List.of(array, body), values -> anyOf(values.get(0), Expressions.and(values.get(1))));
    }

    private Term overElements() {
        Term list = collection(0, TypeKind.ARRAY);
        Column element = variable(entryType(list));
        Column place = variable(SimpleType.INT);
        List<Expression> offered = switch (function) {
            case TRANSFORM, FILTER -> List.of(element, place);
            case LIST_TRANSFORM, LIST_FILTER -> List.of(element, fromOne(place));
            default -> List.of(element);
        };
        return apply(List.of(list, body(1, 1, offered)), values -> {
            Expression body = values.get(1);
            return switch (function) {
                case FILTER, LIST_FILTER -> filter(values.get(0), body);
                case EXISTS -> anyOf(values.get(0), Expressions.and(body));
                case FORALL -> Expressions.not(anyOf(values.get(0), Expressions.not(body)));
                default -> transform(values.subList(0, 1), body);
            };
        });
    }

    private Term zip() {
        List<Term> lists = List.of(collection(0, TypeKind.ARRAY), collection(1, TypeKind.ARRAY));
        Term body = body(2, 2, Plans.each(lists, list -> variable(entryType(list))));
        variable(SimpleType.INT);
        return apply(Plans.concat(lists, List.of(body)), values -> transform(values.subList(0, 2), values.get(2)));
    }

    private Term sort() {
        Term list = collection(0, TypeKind.ARRAY);
        Term body = body(1, 2, List.of(variable(entryType(list)), variable(entryType(list))));
        if (!typeOf(body).kind().isNumeric()) {
            throw misuse(call.operand(1), "The comparator must give a number, not " + typeOf(body));
        }
        return apply(
                List.of(list, body),
                values -> Lambda.loop(
                        Use.SORT,
                        values.subList(0, 1),
                        variables,
                        Expressions.call("<=", values.get(1), ZERO),
                        values.get(0).type()));
    }

    private Term fold() {
        boolean sparks = function == LambdaFunction.AGGREGATE;
        Term list = collection(0, TypeKind.ARRAY);
        boolean fromFirst = call.operandCount() == 2;
        Term initial = fromFirst
                ? analysis.terms.function("element_at", call, List.of(list, new Term.Known(fromOne(ZERO))))
                : expressions.resolve(call.operand(sparks ? 1 : 2));
        Column element = variable(entryType(list));
        Column place = variable(SimpleType.INT);
        DataType type = CommonTypes.unbounded(typeOf(initial));
        for (int attempt = 0; ; attempt++) {
            Column state = variable(type);
            Term next =
                    sparks ? body(2, 2, List.of(state, element)) : body(1, 2, List.of(state, element, fromOne(place)));
            type = widened(type, typeOf(next));
            if (type.equals(state.type())) {
                List<Term> operands = new ArrayList<>(List.of(list, initial, next));
                if (call.operandCount() == 4) {
                    operands.add(body(3, 1, List.of(state)));
                }
                return apply(operands, values -> folded(values, fromFirst));
            }
            if (attempt == MAX_WIDENINGS) {
                throw misuse(call, "The state's type keeps growing, here to " + type + "; cast the lambda's result");
            }
            variables.remove(state);
        }
    }

    /** A decimal gains digits with each step, so it gets all at once, and keeps places as a product does. */
    private DataType widened(DataType state, DataType next) {
        DataType both = TypeRules.commonType(state, CommonTypes.unbounded(next));
        if (both == null) {
            throw misuse(call, "The state is of type " + state + ", but the lambda gives " + next);
        }
        if (both.equals(state) || !(both instanceof DecimalType decimal)) {
            return both;
        }
        int places = decimal.scale();
        if (state instanceof DecimalType old && places > old.scale()) {
            places = Math.max(old.scale(), DecimalType.MAX_PRECISION / 2 - 1);
        }
        return new DecimalType(DecimalType.MAX_PRECISION, places);
    }

    /** The values are the list, the first state, the next one and perhaps the result that the last one gives. */
    private Expression folded(List<Expression> values, boolean fromFirst) {
        Column state = variables.get(2);
        Expression next = Expressions.cast(values.get(2), state.type());
        if (fromFirst) {
            next = Expressions.caseWhen(List.of(Expressions.call("=", variables.get(1), ZERO)), List.of(state), next);
        }
        List<Expression> inputs = List.of(values.get(0), Expressions.cast(values.get(1), state.type()));
        Expression last = Lambda.loop(Use.FOLD, inputs, variables, next, state.type());
        return values.size() == 3
                ? last
                : Expressions.caseWhen(
                        List.of(Expressions.isNotNull(values.get(0))),
                        List.of(values.get(3).rewrite(node -> node.equals(state) ? last : node)),
                        null);
    }

    private Term overPairs() {
        Term map = collection(0, TypeKind.MAP);
        Column pair = variable(entryType(map));
        variable(SimpleType.INT);
        Expression key = Expressions.field(pair, 0);
        Expression value = Expressions.field(pair, 1);
        return apply(List.of(map, body(1, 2, List.of(key, value))), values -> switch (function) {
            case MAP_FILTER -> filter(values.get(0), values.get(1));
            case TRANSFORM_VALUES -> toMap(values.subList(0, 1), variables, key, values.get(1));
            default ->
                Expressions.call(
                        "map_from_entries",
                        transform(values.subList(0, 1), Expressions.call("row", values.get(1), value)));
        });
    }

    /** Each map first gets the keys of the other, in one order, so that their pairs lie side by side. */
    private Term zipMaps() {
        Term first = collection(0, TypeKind.MAP);
        Term second = collection(1, TypeKind.MAP);
        Term noFirst = withoutValues(first);
        Term noSecond = withoutValues(second);
        List<Term> maps = List.of(
                analysis.terms.function("map_concat", call, List.of(noFirst, noSecond, first)),
                analysis.terms.function("map_concat", call, List.of(noFirst, second)));
        List<Column> pairs = Plans.each(maps, map -> variable(entryType(map)));
        variable(SimpleType.INT);
        Expression key = Expressions.field(pairs.get(0), 0);
        Term body = body(2, 3, List.of(key, Expressions.field(pairs.get(0), 1), Expressions.field(pairs.get(1), 1)));
        return apply(
                Plans.concat(maps, List.of(body)),
                values -> toMap(values.subList(0, 2), variables, key, values.get(2)));
    }

    private Term withoutValues(Term map) {
        return analysis.terms.apply("WITHOUT VALUES", call, List.of(map), values -> {
            Column pair = new Column(0, ((MapType) values.get(0).type()).entryType());
            return toMap(
                    values,
                    List.of(pair, new Column(1, SimpleType.INT)),
                    Expressions.field(pair, 0),
                    Expressions.literal(SimpleType.NULL, null));
        });
    }

    private static Expression toMap(List<Expression> maps, List<Column> variables, Expression key, Expression value) {
        return Lambda.loop(
                Use.TRANSFORM,
                maps,
                variables,
                Expressions.call("row", key, value),
                new MapType(key.type(), value.type()));
    }

    private Expression transform(List<Expression> lists, Expression body) {
        return Lambda.loop(Use.TRANSFORM, lists, variables, body, new ArrayType(body.type()));
    }

    private Expression filter(Expression list, Expression condition) {
        DataType type = list.type() instanceof ArrayType array ? array.ofAnyLength() : list.type();
        return Lambda.loop(Use.FILTER, List.of(list), variables, Expressions.and(condition), type);
    }

    private Expression anyOf(Expression list, Expression condition) {
        return Lambda.loop(Use.ANY, List.of(list), variables, condition, SimpleType.BOOLEAN);
    }

    private static Expression fromOne(Expression place) {
        return Expressions.call("+", place, Expressions.literal(SimpleType.INT, 1));
    }

    private Term apply(List<Term> operands, Function<List<Expression>, Expression> builder) {
        return analysis.terms.apply(new Meaning(function, List.copyOf(variables)), call, operands, builder);
    }

    private Column variable(DataType type) {
        Column column = block.variables.computeIfAbsent(
                new Variable(block.openLambdas, variables.size(), type), key -> analysis.columns.create(type));
        variables.add(column);
        return column;
    }

    private DataType typeOf(Term term) {
        return block.typeOf(term);
    }

    private DataType entryType(Term collection) {
        return ((ListType) typeOf(collection)).entryType();
    }

    private Term collection(int argument, TypeKind kind) {
        Term term = expressions.resolve(call.operand(argument));
        DataType type = typeOf(term);
        if (type.kind() == kind) {
            return term;
        }
        if (type != SimpleType.NULL) {
            throw misuse(
                    call.operand(argument),
                    "Argument " + (argument + 1) + " must be of type " + kind + ", not " + type);
        }
        DataType empty = kind == TypeKind.ARRAY ? new ArrayType(type) : new MapType(type, type);
        return analysis.terms.apply(empty, call, List.of(term), values -> Expressions.cast(values.get(0), empty));
    }

    /** The body of the lambda that is an argument. It has parameters for at least so many of the offered values. */
    private Term body(int argument, int least, List<Expression> offered) {
        SqlCall lambda = call.operand(argument);
        SqlNodeList names = lambda.operand(0);
        if (names.size() < least || names.size() > offered.size()) {
            throw misuse(lambda, "The lambda has too " + (names.size() < least ? "few" : "many") + " parameters");
        }
        if (Nodes.any(lambda, LambdaResolver::aggregatesVariable)) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    lambda,
                    "An aggregate or window function cannot read the parameter of a lambda around it");
        }
        if (block.openLambdas == MAX_NESTING) {
            throw new QueryError(ErrorCode.LIMIT_EXCEEDED, lambda, "Lambdas may nest " + MAX_NESTING + " levels deep");
        }
        List<Scope.Named> parameters = new ArrayList<>();
        names.forEach(name -> parameters.add(new Scope.Named(Nodes.text(name), offered.get(parameters.size()), false)));
        block.openLambdas++;
        Term body = expressions
                .within(expressions.scope().enter(List.of(), parameters))
                .resolve(lambda.operand(1));
        block.openLambdas--;
        return body;
    }

    private static boolean aggregatesVariable(SqlNode node) {
        return node instanceof SqlCall group
                && GroupCallResolver.isGroupCall(group)
                && Nodes.any(
                        group, part -> Construct.VARIABLE.is(part) && !declares(group, ((SqlCall) part).operand(0)));
    }

    private static boolean declares(SqlNode tree, SqlNode name) {
        return Nodes.any(
                tree,
                node -> Construct.LAMBDA.is(node)
                        && ((SqlCall) node)
                                .<SqlNodeList>operand(0).stream()
                                        .anyMatch(parameter ->
                                                Nodes.text(parameter).equalsIgnoreCase(Nodes.text(name))));
    }

    private QueryError misuse(SqlNode place, String fault) {
        return new QueryError(
                ErrorCode.TYPE_MISMATCH,
                place,
                fault + ": " + call.getOperator().getName().toLowerCase(Locale.ROOT) + " takes "
                        + function.declaration().forms());
    }
}
