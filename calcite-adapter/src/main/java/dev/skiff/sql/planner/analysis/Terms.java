package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.planner.calcite.GroupOperator;
import dev.skiff.sql.planner.calcite.ScalarOperator;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.Simplifier;
import dev.skiff.storage.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Combines terms. Equal expressions get equal operators, which is how Calcite matches SELECT with GROUP BY. */
final class Terms {
    private static final int MAX_OPERATIONS = 200_000;

    private final Simplifier simplifier;
    private final IdentityHashMap<SqlNode, Integer> sizes = new IdentityHashMap<>();
    private final Map<ScalarOperator.Identity, ScalarOperator> scalars = new HashMap<>();
    private final Map<GroupOperator.Form, GroupOperator> groups = new HashMap<>();

    Terms(Simplifier simplifier) {
        this.simplifier = simplifier;
    }

    /** The term that the builder makes of the operands: at once if all are known. The meaning decides the builder. */
    Term apply(Object meaning, SqlNode source, List<Term> operands, Function<List<Expression>, Expression> builder) {
        SqlParserPos position = source.getParserPosition();
        List<Expression> values = Term.known(operands);
        if (values == null) {
            return new Term.Open(call(meaning, position, operands, builder));
        }
        return new Term.Known(QueryError.locating(position, () -> simplifier.simplify(builder.apply(values))));
    }

    /** A function or operator of the catalog. */
    Term function(String name, SqlNode source, List<Term> operands) {
        return apply(name, source, operands, values -> Expressions.call(name, values));
    }

    Term and(SqlNode source, List<Term> operands) {
        return apply("AND", source, operands, Expressions::and);
    }

    Term or(SqlNode source, List<Term> operands) {
        return apply("OR", source, operands, Expressions::or);
    }

    Term not(SqlNode source, Term operand) {
        return apply("NOT", source, List.of(operand), values -> Expressions.not(values.get(0)));
    }

    /** The term as a whole clause's condition, which must be BOOLEAN. */
    SqlNode condition(SqlNode source, Term term) {
        return node(source, and(source, List.of(term)));
    }

    SqlNode node(SqlNode source, Term term) {
        return term instanceof Term.Open open
                ? open.node()
                : call("VALUE", source.getParserPosition(), List.of(term), values -> values.get(0));
    }

    /** Like {@link #apply}, but a call even if all operands are known. */
    SqlCall call(
            Object meaning,
            SqlParserPos position,
            List<Term> operands,
            Function<List<Expression>, Expression> builder) {
        List<@Nullable Expression> known = new ArrayList<>();
        List<SqlNode> nodes = new ArrayList<>();
        for (Term operand : operands) {
            known.add(operand instanceof Term.Known constant ? constant.value() : null);
            if (operand instanceof Term.Open open) {
                nodes.add(open.node());
            }
        }
        ScalarOperator operator = scalars.computeIfAbsent(
                new ScalarOperator.Identity(meaning, known),
                identity -> new ScalarOperator(
                        (meaning instanceof String name ? name : "") + "#" + scalars.size(), identity, builder));
        return measured(new SqlBasicCall(operator, nodes, position));
    }

    SqlCall group(GroupOperator.Form form, SqlNode source, List<Term> operands) {
        String name = form.function() == null
                ? "grouping"
                : form.function().declaration().name();
        String spelling =
                source instanceof SqlCall call ? call.getOperator().getName().toLowerCase(Locale.ROOT) : name;
        GroupOperator operator =
                groups.computeIfAbsent(form, key -> new GroupOperator(name + "#" + groups.size(), key, spelling));
        List<SqlNode> nodes = Plans.each(operands, operand -> node(source, operand));
        return measured(new SqlBasicCall(operator, nodes, source.getParserPosition()));
    }

    /** An alias, BETWEEN and CASE with an operand repeat a term, so a short text can stand for a huge tree. */
    private SqlCall measured(SqlCall call) {
        int size = 1;
        for (SqlNode operand : call.getOperandList()) {
            size += sizes.getOrDefault(operand, 0);
            if (size > MAX_OPERATIONS) {
                throw new QueryError(
                        ErrorCode.LIMIT_EXCEEDED,
                        call,
                        "The expression has more than " + MAX_OPERATIONS + " operations");
            }
        }
        sizes.put(call, size);
        return call;
    }
}
