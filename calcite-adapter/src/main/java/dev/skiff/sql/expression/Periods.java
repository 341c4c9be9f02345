package dev.skiff.sql.expression;

import dev.skiff.sql.expression.Expression.Call;
import dev.skiff.sql.expression.Expression.Cast;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.time.DateUnit;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a comparison of the year, month or day that a column's value falls in into a range of the column itself, so
 * that {@code YEAR(d) = 2024} skips files as {@code d >= '2024-01-01' AND d < '2025-01-01'} does.
 */
final class Periods {
    private static final TimestampType FINEST = new TimestampType(TimestampType.MAX_PRECISION, false);
    private static final int MAX_YEAR = 9999;

    private Periods() {}

    /** Null if the input is no period of a column without a time zone, or the literal is not where a period starts. */
    static @Nullable Predicate range(Bound bound, Operator operator, RowType rowType) {
        // Every year fits an INT.
        Expression period =
                (bound.input() instanceof Cast cast && cast.type() == SimpleType.INT && cast.input() instanceof Call)
                        ? cast.input()
                        : bound.input();
        List<Expression> arguments = period.children();
        DateUnit unit = unitOf(period);
        if (unit == null || !(Bound.unwidened(arguments.get(arguments.size() - 1)) instanceof Column column)) {
            return null;
        }
        Field field = rowType.field(column.index());
        TypeKind kind = field.type().kind();
        LocalDateTime start = startOf(bound);
        if ((kind != TypeKind.DATE && kind != TypeKind.TIMESTAMP)
                || start == null
                || !unit.truncate(start).equals(start)) {
            return null;
        }
        Object first = Casts.exactly(start, FINEST, field.type());
        Object next = Casts.exactly(unit.add(start, 1), FINEST, field.type());
        return first == null || next == null ? null : range(field, operator, first, next);
    }

    private static @Nullable DateUnit unitOf(Expression input) {
        if (input instanceof Call call) {
            DateUnit named = call.arguments().size() == 2
                            && call.arguments().get(0) instanceof Literal first
                            && first.value() instanceof String text
                    ? DateUnit.find(text)
                    : null;
            return switch (call.function().name()) {
                case "year" -> DateUnit.YEAR;
                case "extract" -> named == DateUnit.YEAR ? named : null;
                case "date_trunc", "date_floor" -> named;
                default -> null;
            };
        }
        return input instanceof Cast && input.type() == SimpleType.DATE ? DateUnit.DAY : null;
    }

    private static @Nullable LocalDateTime startOf(Bound bound) {
        if (!bound.literalType().equals(bound.input().type())) {
            return null;
        }
        if (bound.value() instanceof Number year) {
            return year.longValue() < 1 || year.longValue() > MAX_YEAR
                    ? null
                    : LocalDate.of(year.intValue(), 1, 1).atStartOfDay();
        }
        return (LocalDateTime) Casts.exactly(bound.value(), bound.literalType(), FINEST);
    }

    private static Predicate range(Field field, Operator operator, Object first, Object next) {
        Predicate before = new Predicate.Comparison(field, Operator.LESS, first);
        Predicate notBefore = new Predicate.Comparison(field, Operator.GREATER_OR_EQUAL, first);
        Predicate after = new Predicate.Comparison(field, Operator.GREATER_OR_EQUAL, next);
        Predicate notAfter = new Predicate.Comparison(field, Operator.LESS, next);
        return switch (operator) {
            case EQUAL -> Predicate.and(notBefore, notAfter);
            case NOT_EQUAL -> Predicate.or(List.of(before, after));
            case LESS -> before;
            case LESS_OR_EQUAL -> notAfter;
            case GREATER -> after;
            case GREATER_OR_EQUAL -> notBefore;
        };
    }
}
