package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.TypeRules;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.Set;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlBinaryStringLiteral;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;

/** Reads literals from the parse tree, where they still have every digit. */
final class Literals {
    private static final int MICROS_PER_MILLI = 1000;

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
        if (literal instanceof SqlIntervalLiteral) {
            return interval(literal);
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

    /** Calcite's own reading of an interval stops at milliseconds. */
    private static Expression interval(SqlLiteral literal) {
        SqlIntervalLiteral.IntervalValue interval = literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
        SqlIntervalQualifier qualifier = interval.getIntervalQualifier();
        String text = interval.getIntervalLiteral().strip();
        int sign = interval.getSign() * (text.startsWith("-") ? -1 : 1);
        String[] fields = text.replaceFirst("^[+-]", "").split(qualifier.isYearMonth() ? "-" : "[ :]", -1);
        TimeUnit start = qualifier.getStartUnit();
        Set<TimeUnit> units = EnumSet.range(start, qualifier.getEndUnit() == null ? start : qualifier.getEndUnit());
        try {
            if (fields.length != units.size()) {
                throw new NumberFormatException();
            }
            BigDecimal total = BigDecimal.ZERO;
            int field = 0;
            for (TimeUnit unit : units) {
                total = total.add(new BigDecimal(fields[field++]).multiply(unit.multiplier));
            }
            total = total.multiply(BigDecimal.valueOf(sign));
            if (qualifier.isYearMonth()) {
                return Expressions.literal(
                        SimpleType.INTERVAL_MONTHS,
                        Period.ofMonths(total.intValueExact()).normalized());
            }
            long micros = total.multiply(BigDecimal.valueOf(MICROS_PER_MILLI)).longValueExact();
            return Expressions.literal(SimpleType.INTERVAL_MICROS, Duration.of(micros, ChronoUnit.MICROS));
        } catch (NumberFormatException | ArithmeticException e) {
            throw new QueryError(
                    ErrorCode.INVALID_DATETIME,
                    literal.getParserPosition(),
                    "'" + text + "' is not an interval of " + qualifier.timeUnitRange,
                    e);
        }
    }
}
