package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.StringType;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a call that no catalog of functions has: TRY, a fact about the session, a generator in the SELECT list, or a mistake.
 *
 * @param name the function's, in lower case
 */
record SpecialCalls(ExpressionResolver expressions, SqlCall call, String name) {
    Term resolve() {
        if (name.equals("try")) {
            return attempt();
        }
        if (name.equals(SessionNames.GET_VARIABLE)) {
            return SessionNames.getVariable(call, expressions);
        }
        Expression fact = call.operandCount() == 0 ? sessionFact() : null;
        if (fact != null) {
            return new Term.Known(fact);
        }
        if (GroupWindow.isCalled(call)) {
            return GroupWindow.bound(call, expressions.block());
        }
        if (Generator.of(call) != null) {
            return generated();
        }
        throw new QueryError(
                ErrorCode.UNKNOWN_FUNCTION,
                call,
                "Function '" + call.getOperator().getName() + "' not found"
                        + Spelling.suggestion(name, Plans.each(ListedFunction.all(), ListedFunction::name)));
    }

    private Term attempt() {
        ExpressionResolver.refuseQuantifier(call, name);
        if (call.operandCount() != 1) {
            throw new QueryError(ErrorCode.TYPE_MISMATCH, call, "TRY takes one expression");
        }
        if (Nodes.hasQuery(call)) {
            throw new QueryError(
                    ErrorCode.UNSUPPORTED, call, "TRY cannot hold a subquery; put TRY inside the subquery");
        }
        List<Term> operands = expressions.resolveAll(call.getOperandList());
        return expressions.terms().apply("TRY", call, operands, values -> Expressions.attempt(values.get(0)));
    }

    /** These describe the connection, and so are constants of a plan. Null for any other name. */
    private @Nullable Expression sessionFact() {
        return switch (name) {
            case "current_schema", "current_database", "schema", "database" ->
                Expressions.literal(expressions.analysis().namespace.currentDatabase());
            case "current_catalog" -> Expressions.literal(StringType.STRING, null);
            case "current_user", "session_user", "system_user", "user" ->
                Expressions.literal(System.getProperty("user.name", ""));
            case "version" -> Expressions.literal(version());
            default -> null;
        };
    }

    private static String version() {
        String version = SpecialCalls.class.getPackage().getImplementationVersion();
        return version == null ? "Skiff" : "Skiff " + version;
    }

    /** The generator has been joined to FROM already, so the call stands for its column. */
    private Term generated() {
        ExpressionResolver.refuseQuantifier(call, name);
        List<Scope.Named> entry = expressions.block().entryOf(call);
        if (entry.size() != 1) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    call,
                    entry.isEmpty()
                            ? name + " must be in FROM or in the SELECT list"
                            : name + " gives " + entry.size() + " columns here, so it must be a whole item");
        }
        return expressions.block().term(entry.get(0).value(), call);
    }
}
