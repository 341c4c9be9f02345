package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.ComposedFunction;
import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.function.LambdaFunction;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.parser.DataTypeSpec;
import dev.skiff.sql.parser.dialect.ForeignOperator;
import dev.skiff.sql.parser.query.Construct;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns the expressions of one clause into terms.
 *
 * @param aliases the items of the SELECT list that the clause may refer to by name
 * @param windows the definitions of the WINDOW clause
 */
record ExpressionResolver(Analysis analysis, Block block, Scope scope, Aliases aliases, List<SqlNode> windows) {
    /** How a clause sees the names of the SELECT list. */
    @FunctionalInterface
    interface Aliases {
        Aliases NONE = (name, column) -> null;

        /**
         * The item that the name stands for, or null if it stands for none.
         *
         * @param column the column of FROM that has the same name, if there is one
         */
        @Nullable
        Term find(SqlIdentifier name, Scope.@Nullable Named column);
    }

    private record Conversion(DataType type, boolean lenient) {}

    private record FieldName(String name) {}

    /** For expressions outside any SELECT, to which every column is an outer one. */
    ExpressionResolver(Analysis analysis, Scope scope) {
        this(analysis, new Block(analysis), scope, Aliases.NONE, List.of());
    }

    ExpressionResolver withAliases(Aliases newAliases) {
        return new ExpressionResolver(analysis, block, scope, newAliases, windows);
    }

    ExpressionResolver within(Scope inner) {
        return new ExpressionResolver(analysis, block, inner, aliases, windows);
    }

    Terms terms() {
        return analysis.terms;
    }

    List<Term> resolveAll(List<SqlNode> nodes) {
        List<Term> resolved = new ArrayList<>(nodes.size());
        boolean peers = false;
        for (SqlNode node : nodes) {
            boolean waits = ForeignOperator.amongPeers(node) != null;
            resolved.add(resolve(waits ? ((SqlCall) node).operand(0) : node));
            peers |= waits;
        }
        return peers ? ForeignCalls.amongPeers(this, nodes, resolved) : resolved;
    }

    /** The value of an expression that may hold neither a subquery nor an aggregate. */
    Expression known(SqlNode node, String place) {
        if (resolve(node) instanceof Term.Known known) {
            return known.value();
        }
        throw new QueryError(ErrorCode.INVALID_STATEMENT, node, place + " must be a constant or a parameter");
    }

    Term resolve(SqlNode node) {
        if (node instanceof SqlLiteral literal) {
            return new Term.Known(Literals.of(literal));
        }
        if (node instanceof SqlDynamicParam parameter) {
            return new Term.Known(analysis.parameter(parameter.getIndex()));
        }
        if (node instanceof SqlIdentifier id) {
            return identifier(id);
        }
        if (!(node instanceof SqlCall call)) {
            throw new QueryError(ErrorCode.SYNTAX_ERROR, node, "A value is needed here");
        }
        if (call.isA(SqlKind.QUERY)) {
            return new PredicateResolver(this).subquery(Subquery.Kind.SCALAR, "", call, call, List.of());
        }
        if (call.getOperator() instanceof ForeignOperator foreign) {
            return ForeignOperator.amongPeers(call) == null
                    ? ForeignCalls.apply(this, foreign, call, resolveAll(call.getOperandList()))
                    : resolveAll(List.of(call)).get(0);
        }
        if (GroupCallResolver.isGroupCall(call)) {
            return new GroupCallResolver(this).resolve(call);
        }
        return call.getOperator() instanceof SqlUnresolvedFunction ? function(call) : operator(call);
    }

    private Term identifier(SqlIdentifier id) {
        if (id.isStar()) {
            throw new QueryError(ErrorCode.SYNTAX_ERROR, id, "* stands only in a SELECT list or in COUNT(*)");
        }
        Scope.Found found = scope.find(id);
        Term item = id.isSimple() ? aliases.find(id, found == null ? null : found.column()) : null;
        if (item != null) {
            return item;
        }
        if (found == null) {
            return wholeRow(id);
        }
        Term term = block.term(found.column().value(), id);
        for (String name : found.fields()) {
            term = field(id, term, name);
        }
        return term;
    }

    /** The name of an item of FROM stands for its columns, as a ROW. */
    private Term wholeRow(SqlIdentifier id) {
        Scope.Range range = id.isSimple() ? scope.findRange(id) : null;
        if (range == null) {
            return SessionNames.variable(id, this);
        }
        List<Term> namesAndValues = new ArrayList<>();
        for (Scope.Named column : range.columns()) {
            if (!column.hidden()) {
                namesAndValues.add(new Term.Known(Expressions.literal(column.name())));
                namesAndValues.add(block.term(column.value(), id));
            }
        }
        return terms().apply("WHOLE ROW", id, namesAndValues, values -> Expressions.call("named_struct", values));
    }

    Term field(SqlNode source, Term row, String name) {
        return terms().apply(new FieldName(name), source, List.of(row), values -> field(values.get(0), name));
    }

    private static Expression field(Expression value, String name) {
        if (!(value.type() instanceof RowType row)) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_COLUMN, "Field '" + name + "' not found: " + value.type() + " is not a ROW");
        }
        List<Field> matches = Scope.matching(row.fields(), Field::name, name);
        if (matches.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_COLUMN,
                    "Field '" + name + "' not found in " + row + Spelling.suggestion(name, row.names()));
        }
        return Expressions.field(value, row.fields().indexOf(matches.get(0)));
    }

    private Term function(SqlCall call) {
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        ScalarFunction scalar = FunctionCatalog.find(name).orElse(null);
        // A name such as array_sort is of both kinds, and then the arguments decide.
        LambdaFunction withLambda =
                scalar == null || call.getOperandList().stream().anyMatch(Construct.LAMBDA::is)
                        ? LambdaFunction.find(name).orElse(null)
                        : null;
        if (withLambda != null) {
            refuseQuantifier(call, name);
            return new LambdaResolver(this, call, withLambda).resolve();
        }
        if (scalar == null) {
            return new SpecialCalls(this, call, name).resolve();
        }
        refuseQuantifier(call, name);
        return scalar.isComposed()
                ? new Formulas(analysis, call).scalar((ComposedFunction) scalar, resolveAll(call.getOperandList()))
                : named(name, call);
    }

    static void refuseQuantifier(SqlCall call, String name) {
        if (call.getFunctionQuantifier() != null) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT, call, "DISTINCT and ALL need an aggregate, which " + name + " is not");
        }
    }

    private Term operator(SqlCall call) {
        return switch (call.getKind()) {
            case AND -> terms().and(call, resolveAll(chain(call)));
            case OR -> terms().or(call, resolveAll(chain(call)));
            case NOT -> terms().not(call, resolve(call.operand(0)));
            case IS_NULL, IS_UNKNOWN -> unary(call, Expressions::isNull);
            case IS_NOT_NULL -> unary(call, Expressions::isNotNull);
            case IS_TRUE -> unary(call, Expressions::isTrue);
            case IS_FALSE -> unary(call, Expressions::isFalse);
            case IS_NOT_TRUE -> unary(call, value -> Expressions.not(Expressions.isTrue(value)));
            case IS_NOT_FALSE -> unary(call, value -> Expressions.not(Expressions.isFalse(value)));
            case IS_DISTINCT_FROM -> named("is_distinct_from", call);
            case IS_NOT_DISTINCT_FROM -> terms().not(call, named("is_distinct_from", call));
            case EQUALS,
                    NOT_EQUALS,
                    LESS_THAN,
                    LESS_THAN_OR_EQUAL,
                    GREATER_THAN,
                    GREATER_THAN_OR_EQUAL,
                    IN,
                    NOT_IN,
                    SOME,
                    ALL,
                    EXISTS,
                    SCALAR_QUERY,
                    ARRAY_QUERY_CONSTRUCTOR -> new PredicateResolver(this).resolve(call);
            case BETWEEN -> between(call);
            case LIKE, SIMILAR -> like(call);
            case CASE -> choice((SqlCase) call);
            case CAST, SAFE_CAST -> cast(call);
            case PLUS_PREFIX -> resolve(call.operand(0));
            case MINUS_PREFIX -> named("negate", call);
            case DOT -> field(call, resolve(call.operand(0)), Scope.text(call.operand(1)));
            case ITEM ->
                call.operand(1) instanceof SqlNodeList bounds
                        ? terms().function(
                                        "array_slice",
                                        call,
                                        resolveAll(Plans.concat(List.<SqlNode>of(call.operand(0)), bounds)))
                        : named("item", call);
            case ARRAY_VALUE_CONSTRUCTOR, MAP_VALUE_CONSTRUCTOR, ROW ->
                named(call.getOperator().getName().toLowerCase(Locale.ROOT), call);
            case LITERAL_CHAIN -> named("concat", call);
            default -> other(call);
        };
    }

    private Term other(SqlCall call) {
        if (Construct.VARIABLE.is(call)) {
            SqlIdentifier parameter = Nodes.name(Nodes.text(call.operand(0)));
            return new Term.Known(
                    Objects.requireNonNull(scope.find(parameter)).column().value());
        }
        if (Construct.LAMBDA.is(call)) {
            throw new QueryError(ErrorCode.TYPE_MISMATCH, call, "This function takes no lambda");
        }
        String name = call.getOperator().getName();
        if (FunctionCatalog.find(name).isEmpty()) {
            throw new QueryError(ErrorCode.UNSUPPORTED, call, name + " is not supported in this place");
        }
        return named(name.toLowerCase(Locale.ROOT), call);
    }

    /** The operands of nested calls of one kind, from left to right. */
    static List<SqlNode> chain(SqlCall root) {
        List<SqlNode> operands = new ArrayList<>();
        List<SqlNode> pending = new ArrayList<>(List.of(root));
        while (!pending.isEmpty()) {
            SqlNode node = pending.remove(pending.size() - 1);
            if (node instanceof SqlCall call && call.getOperator().equals(root.getOperator())) {
                for (int i = call.operandCount() - 1; i >= 0; i--) {
                    pending.add(call.operand(i));
                }
            } else {
                operands.add(node);
            }
        }
        return operands;
    }

    private Term named(String function, SqlCall call) {
        if (call.operandCount() > 1 && Construct.isPatterns(call.operand(1))) {
            return new PredicateResolver(this).likeSeveral(function, call);
        }
        return terms().function(function, call, resolveAll(call.getOperandList()));
    }

    private Term unary(SqlCall call, UnaryOperator<Expression> builder) {
        return terms().apply(
                        call.getKind(),
                        call,
                        List.of(resolve(call.operand(0))),
                        values -> builder.apply(values.get(0)));
    }

    private Term between(SqlCall call) {
        SqlBetweenOperator operator = (SqlBetweenOperator) call.getOperator();
        List<Term> operands = resolveAll(call.getOperandList());
        Term inside = within(call, operands.get(0), operands.get(1), operands.get(2));
        if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
            inside = terms().or(call, List.of(inside, within(call, operands.get(0), operands.get(2), operands.get(1))));
        }
        return operator.isNegated() ? terms().not(call, inside) : inside;
    }

    private Term within(SqlCall call, Term value, Term low, Term high) {
        return terms().and(
                        call,
                        List.of(
                                terms().function(">=", call, List.of(value, low)),
                                terms().function("<=", call, List.of(value, high))));
    }

    private Term like(SqlCall call) {
        SqlLikeOperator operator = (SqlLikeOperator) call.getOperator();
        String function = operator.isCaseSensitive() ? "like" : "ilike";
        Term matches = named(call.getKind() == SqlKind.SIMILAR ? "similar_to" : function, call);
        return operator.isNegated() ? terms().not(call, matches) : matches;
    }

    /** The parser has already turned the form with an operand into comparisons. */
    private Term choice(SqlCase choice) {
        int count = choice.getWhenOperands().size();
        List<SqlNode> operands = Plans.concat(choice.getWhenOperands(), choice.getThenOperands());
        if (choice.getElseOperand() != null) {
            operands.add(choice.getElseOperand());
        }
        return terms().apply(
                        SqlKind.CASE,
                        choice,
                        resolveAll(operands),
                        values -> Expressions.caseWhen(
                                values.subList(0, count),
                                values.subList(count, 2 * count),
                                values.size() > 2 * count ? values.get(2 * count) : null));
    }

    private Term cast(SqlCall call) {
        if (call.operandCount() > 2
                || !(call.operand(1) instanceof SqlDataTypeSpec target)
                || !(target.getTypeNameSpec() instanceof DataTypeSpec spec)) {
            throw new QueryError(ErrorCode.UNSUPPORTED, call, "This form of CAST is not supported");
        }
        boolean lenient = call.getKind() == SqlKind.SAFE_CAST;
        return terms().apply(
                        new Conversion(spec.type(), lenient),
                        call,
                        List.of(resolve(call.operand(0))),
                        values -> lenient
                                ? Expressions.tryCast(values.get(0), spec.type())
                                : Expressions.cast(values.get(0), spec.type()));
    }

    /** The items of a list in parentheses, of a row, or else the one value. */
    static List<SqlNode> items(SqlNode node) {
        if (node instanceof SqlNodeList list) {
            return list;
        }
        return node.getKind() == SqlKind.ROW ? ((SqlCall) node).getOperandList() : List.of(node);
    }
}
