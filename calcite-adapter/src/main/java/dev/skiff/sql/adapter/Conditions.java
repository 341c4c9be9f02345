package dev.skiff.sql.adapter;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Translates those of Calcite's conditions for which Skiff's answer is the same for every row.
 *
 * @param unknowns gives the value of an operand that Calcite works out only when the statement runs
 */
record Conditions(RowType columns, Function<RexNode, @Nullable Object> unknowns) {
    private static final Pattern PREFIX_PATTERN = Pattern.compile("[^%_\\\\]+%");

    /** Whether a condition can be translated does not depend on its unknowns. */
    static boolean canTranslate(RexNode condition, RowType columns) {
        return new Conditions(columns, unknown -> null).translate(condition) != null;
    }

    static List<RexNode> unknownsOf(List<RexNode> conditions, RowType columns) {
        List<RexNode> found = new ArrayList<>();
        Conditions noting = new Conditions(columns, unknown -> {
            found.add(unknown);
            return null;
        });
        conditions.forEach(noting::translate);
        return found;
    }

    /** Null if it is Calcite's to evaluate. */
    @Nullable
    Expression translate(RexNode condition) {
        if (!(condition instanceof RexCall call)) {
            return column(condition);
        }
        List<RexNode> operands = call.getOperands().stream().map(AsItIs::unwrap).toList();
        return switch (call.getKind()) {
            case AND -> all(operands, this::translate, Expressions::and);
            case OR -> all(operands, this::translate, Expressions::or);
            case NOT -> all(operands, this::translate, only -> Expressions.not(only.get(0)));
            case IS_TRUE -> all(operands, this::translate, only -> Expressions.isTrue(only.get(0)));
            case IS_NULL -> all(operands, this::column, only -> Expressions.isNull(only.get(0)));
            case IS_NOT_NULL -> all(operands, this::column, only -> Expressions.isNotNull(only.get(0)));
            case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
                isConstant(operands.get(0))
                        ? comparison(call.getKind().reverse(), operands.get(1), operands.get(0))
                        : comparison(call.getKind(), operands.get(0), operands.get(1));
            case LIKE -> call.getOperator() == SqlStdOperatorTable.LIKE && operands.size() == 2 ? like(operands) : null;
            default -> null;
        };
    }

    private static @Nullable Expression all(
            List<RexNode> operands,
            Function<RexNode, @Nullable Expression> each,
            Function<List<Expression>, Expression> whole) {
        List<Expression> parts = new ArrayList<>();
        for (RexNode operand : operands) {
            Expression part = each.apply(operand);
            if (part == null) {
                return null;
            }
            parts.add(part);
        }
        return whole.apply(parts);
    }

    private @Nullable Expression like(List<RexNode> operands) {
        Expression column = column(operands.get(0));
        String pattern = operands.get(1) instanceof RexLiteral literal ? literal.getValueAs(String.class) : null;
        return column == null
                        || !isVarchar(column.type())
                        || pattern == null
                        || !PREFIX_PATTERN.matcher(pattern).matches()
                ? null
                : Expressions.call("like", column, Expressions.literal(pattern));
    }

    private @Nullable Expression comparison(SqlKind kind, RexNode left, RexNode right) {
        Expression column = column(left);
        if (column == null || !isConstant(right) || !isSameKind(left.getType(), right.getType())) {
            return null;
        }
        DataType type = column.type();
        boolean ordering = kind != SqlKind.EQUALS && kind != SqlKind.NOT_EQUALS;
        boolean alike = switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DECIMAL, DATE, TIME, TIMESTAMP, TIMESTAMP_LTZ -> true;
            // In Calcite, as in Java, no comparison with a NaN holds, and an unknown may be one.
            case FLOAT, DOUBLE ->
                right instanceof RexLiteral literal
                        && valueOf(literal) instanceof Number bound
                        && !Double.isNaN(bound.doubleValue());
            case STRING -> isVarchar(type) && (!ordering || sortsAlike(right));
            case BINARY, ARRAY, MAP, MULTISET, ROW, VARIANT, BLOB, OPAQUE, NULL, INTERVAL_MONTHS, INTERVAL_MICROS ->
                false;
        };
        if (!alike) {
            return null;
        }
        Expression comparison = Expressions.call(kind.sql, column, constant(right, type));
        return type.kind().isApproximate() && (kind == SqlKind.GREATER_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL)
                ? Expressions.and(
                        comparison, Expressions.call("<>", column, Expressions.literal(SimpleType.DOUBLE, Double.NaN)))
                : comparison;
    }

    private Expression constant(RexNode node, DataType columnType) {
        Object value = node instanceof RexLiteral literal ? valueOf(literal) : unknowns.apply(node);
        if (value == null) {
            return Expressions.literal(columnType, null);
        }
        DataType type = FromCalcite.roomyType(columnType);
        if (value instanceof BigDecimal number) {
            // It is compared as it is, and not rounded to the column's scale.
            int scale = Math.max(0, number.stripTrailingZeros().scale());
            type = new DecimalType(Math.max(1, Math.max(scale, number.precision() - number.scale() + scale)), scale);
        }
        return Expressions.literal(type, FromCalcite.convert(value, type, "of a condition"));
    }

    /** In the form that Calcite's runtime has. */
    private static @Nullable Object valueOf(RexLiteral literal) {
        return switch (literal.getType().getSqlTypeName()) {
            case BOOLEAN -> literal.getValueAs(Boolean.class);
            case CHAR, VARCHAR -> literal.getValueAs(String.class);
            case DECIMAL -> literal.getValueAs(BigDecimal.class);
            case REAL -> literal.getValueAs(Float.class);
            case FLOAT, DOUBLE -> literal.getValueAs(Double.class);
            case DATE, TIME -> literal.getValueAs(Integer.class);
            default -> literal.getValueAs(Long.class);
        };
    }

    /** The column that the node is, also below a cast that changes none of its values. */
    private @Nullable Expression column(RexNode node) {
        if (node instanceof RexInputRef input) {
            return Expressions.column(
                    input.getIndex(), columns.field(input.getIndex()).type());
        }
        if (node instanceof RexCall cast && cast.isA(SqlKind.CAST)) {
            RexNode input = cast.getOperands().get(0);
            return keepsValues(input.getType(), cast.getType()) ? column(input) : null;
        }
        return null;
    }

    private static boolean keepsValues(RelDataType from, RelDataType to) {
        if (SqlTypeUtil.isExactNumeric(from) && SqlTypeUtil.isExactNumeric(to)) {
            return RexUtil.isLosslessCast(from, to);
        }
        if (from.getSqlTypeName() == SqlTypeName.REAL && SqlTypeUtil.isApproximateNumeric(to)) {
            return true;
        }
        if (from.getSqlTypeName() != to.getSqlTypeName()) {
            return false;
        }
        // No value with more than milliseconds ever reaches Calcite.
        return SqlTypeUtil.isDatetime(from)
                ? to.getPrecision() >= Math.min(from.getPrecision(), SqlTypeName.MAX_DATETIME_PRECISION)
                : to.getPrecision() == RelDataType.PRECISION_NOT_SPECIFIED;
    }

    private static boolean isConstant(RexNode node) {
        return node instanceof RexLiteral
                || node instanceof RexDynamicParam
                || (node instanceof RexCall cast
                        && cast.isA(SqlKind.CAST)
                        && isConstant(cast.getOperands().get(0)));
    }

    private static boolean isSameKind(RelDataType left, RelDataType right) {
        return left.getSqlTypeName() == right.getSqlTypeName()
                || (SqlTypeUtil.isExactNumeric(left) && SqlTypeUtil.isExactNumeric(right))
                || (SqlTypeUtil.isCharacter(left) && SqlTypeUtil.isCharacter(right));
    }

    /** The two engines pad a CHAR differently. */
    private static boolean isVarchar(DataType type) {
        return type instanceof StringType text && !text.fixed();
    }

    /** Calcite orders text by UTF-16 units and Skiff by code points, which agree on a bound below the surrogates. */
    private static boolean sortsAlike(RexNode bound) {
        return bound instanceof RexLiteral literal
                && valueOf(literal) instanceof String text
                && text.chars().allMatch(unit -> unit < Character.MIN_SURROGATE);
    }
}
