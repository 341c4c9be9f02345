package dev.skiff.sql.expression;

import dev.skiff.sql.expression.Expression.And;
import dev.skiff.sql.expression.Expression.Call;
import dev.skiff.sql.expression.Expression.Case;
import dev.skiff.sql.expression.Expression.Cast;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expression.Condition;
import dev.skiff.sql.expression.Expression.FieldAccess;
import dev.skiff.sql.expression.Expression.InList;
import dev.skiff.sql.expression.Expression.IsNull;
import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.expression.Expression.Not;
import dev.skiff.sql.expression.Expression.Or;
import dev.skiff.sql.expression.Expression.Parameter;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.storage.type.RowType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes an expression the way a plan shows it. */
final class ExpressionText {
    private static final int SHOWN_ITEMS = 8;
    private static final int MAX_LENGTH = 2000;

    private ExpressionText() {}

    static String of(Expression expression, List<String> columnNames) {
        return Trees.<String>fold(expression, (node, parts) -> {
            String text = node.children().isEmpty() && !(node instanceof Call || node instanceof Condition)
                    ? leaf(node, columnNames)
                    : operation(node, parts);
            return text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text;
        });
    }

    private static String leaf(Expression node, List<String> columnNames) {
        if (node instanceof Column column) {
            return column.index() < columnNames.size() ? columnNames.get(column.index()) : "#" + column.index();
        }
        return node instanceof Literal literal
                ? ValueText.quoted(literal.value(), literal.type(), ZoneOffset.UTC)
                : "?" + (((Parameter) node).index() + 1);
    }

    private static String operation(Expression node, List<String> parts) {
        List<String> operands = operands(node, parts);
        if (node instanceof Call call) {
            String name = call.function().name().toUpperCase(Locale.ROOT);
            return isInfix(call)
                    ? String.join(" " + name + " ", operands)
                    : name + "(" + String.join(", ", parts) + ")";
        }
        if (node instanceof Expression.Iteration iteration) {
            return iteration.lambda().describe(parts);
        }
        if (node instanceof Expression.Attempt) {
            return "TRY(" + parts.get(0) + ")";
        }
        if (node instanceof Cast cast) {
            return (cast.lenient() ? "TRY_CAST(" : "CAST(") + parts.get(0) + " AS " + cast.type() + ")";
        }
        if (node instanceof And || node instanceof Or) {
            return String.join(node instanceof And ? " AND " : " OR ", operands);
        }
        if (node instanceof Not not) {
            return not.input() instanceof IsNull
                    ? parts.get(0).replaceFirst("NULL$", "NOT NULL")
                    : "NOT " + operands.get(0);
        }
        if (node instanceof IsNull) {
            return operands.get(0) + " IS NULL";
        }
        if (node instanceof InList in) {
            int hidden = Math.max(0, in.items().size() - SHOWN_ITEMS);
            return operands.get(0) + " IN (" + String.join(", ", parts.subList(1, parts.size() - hidden))
                    + (hidden == 0 ? ")" : ", ... " + hidden + " more)");
        }
        if (node instanceof FieldAccess access) {
            return parts.get(0) + "."
                    + ((RowType) access.input().type()).field(access.index()).name();
        }
        return node instanceof Case ? choice(parts) : "COALESCE(" + String.join(", ", parts) + ")";
    }

    private static String choice(List<String> parts) {
        int count = parts.size() / 2;
        StringBuilder text = new StringBuilder("CASE");
        for (int i = 0; i < count; i++) {
            text.append(" WHEN ").append(parts.get(i)).append(" THEN ").append(parts.get(count + i));
        }
        return text + " ELSE " + parts.get(2 * count) + " END";
    }

    /** The children's texts, in parentheses where they could be misread. */
    private static List<String> operands(Expression node, List<String> parts) {
        boolean connective = node instanceof And || node instanceof Or;
        List<String> operands = new ArrayList<>();
        for (Expression child : node.children()) {
            boolean loose = connective
                    ? child instanceof And || child instanceof Or
                    : child instanceof Condition || (child instanceof Call call && isInfix(call));
            String part = parts.get(operands.size());
            operands.add(loose ? "(" + part + ")" : part);
        }
        return operands;
    }

    private static boolean isInfix(Call call) {
        String name = call.function().name();
        return call.arguments().size() == 2
                && (!Character.isLetter(name.charAt(0)) || name.equals("like") || name.equals("ilike"));
    }
}
