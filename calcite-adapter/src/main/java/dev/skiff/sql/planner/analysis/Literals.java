package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.calcite.sql.SqlBinaryStringLiteral;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;

/** Reads literals from the parse tree, where they still have every digit. */
final class Literals {

    private Literals() {}

    static Expression of(SqlLiteral literal) {
        if (literal instanceof SqlNumericLiteral number) {
            return number(number);
        }
        if (literal instanceof SqlCharStringLiteral) {
            return Expressions.literal(literal.getValueAs(String.class));
        }
        if (literal instanceof SqlBinaryStringLiteral) {
            return Expressions.literal(BinaryType.BYTES, new Bytes(literal.getValueAs(byte[].class)));
        }

        return switch (literal.getTypeName()) {
            case BOOLEAN -> Expressions.literal(SimpleType.BOOLEAN, literal.getValue());
            case NULL -> Expressions.literal(SimpleType.NULL, null);
            default -> throw new QueryError(ErrorCode.UNSUPPORTED, literal, literal + " is not supported as a value");
        };
    }

    private static Expression number(SqlNumericLiteral literal) {
        BigDecimal value = literal.getValueAs(BigDecimal.class);
        DataType type = literal.isExact() ? TypeRules.literalType(value) : SimpleType.DOUBLE;
        if (!(type instanceof DecimalType decimal)) {
            if (Double.isInfinite(value.doubleValue())) {
                throw new QueryError(
                        ErrorCode.NUMERIC_OVERFLOW, literal, "Numeric overflow: " + value + " is too large for DOUBLE");
            }
            return Expressions.literal(SimpleType.DOUBLE, value.doubleValue());
        }
        int bits = decimal.scale() == 0 ? value.toBigInteger().bitLength() : Long.SIZE;
        if (bits < Integer.SIZE) {
            return Expressions.literal(SimpleType.INT, value.intValue());
        }
        return bits < Long.SIZE
                ? Expressions.literal(SimpleType.BIGINT, value.longValue())
                : Expressions.literal(type, value.setScale(decimal.scale(), RoundingMode.UNNECESSARY));
    }
}
