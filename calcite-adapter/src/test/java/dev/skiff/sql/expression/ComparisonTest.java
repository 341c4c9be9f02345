package dev.skiff.sql.expression;

import static dev.skiff.sql.expression.Expressions.call;
import static dev.skiff.sql.expression.Expressions.column;
import static dev.skiff.sql.expression.Expressions.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.Scalars;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Comparisons and IN for every pair of types that goes together, and the predicates that are made of them. */
class ComparisonTest {
    private static final int ROWS = 70;

    private final Samples samples = new Samples(2);

    @Test
    void columnsCompareByValue() {
        forComparableTypes((left, right) -> {
            Batch batch = Batch.of(samples.vector(left, ROWS), samples.vector(right, ROWS));
            for (Operator operator : Operator.values()) {
                Oracle.check(
                        call(operator.symbol(), column(0, left), column(1, right)),
                        batch,
                        Oracle.strict(row -> operator.holds(compare(row.get(0), row.get(1)))));
            }
            Oracle.check(
                    call("is_distinct_from", column(0, left), column(1, right)),
                    batch,
                    row -> row.get(0) == null || row.get(1) == null
                            ? row.get(0) != row.get(1)
                            : compare(row.get(0), row.get(1)) != 0);
        });
    }

    @Test
    void literalsOfOtherTypesAreNeverRounded() {
        forComparableTypes((left, right) -> {
            Batch batch = Batch.of(samples.vector(left, ROWS));
            for (Operator operator : Operator.values()) {
                Object value = samples.value(right);
                check(
                        call(operator.symbol(), column(0, left), literal(right, value)),
                        batch,
                        Oracle.strict(row -> operator.holds(compare(row.get(0), value))));
                check(
                        Expressions.not(call(operator.symbol(), literal(right, value), column(0, left))),
                        batch,
                        Oracle.strict(row -> !operator.holds(compare(value, row.get(0)))));
            }
            Object low = samples.value(right);
            Object high = samples.value(right);
            check(
                    Expressions.and(
                            Expressions.call(">=", column(0, left), literal(right, low)),
                            Expressions.call("<=", column(0, left), literal(right, high))),
                    batch,
                    Oracle.strict(row -> compare(row.get(0), low) >= 0 && compare(row.get(0), high) <= 0));
        });
    }

    @Test
    void listsHaveThreeValues() {
        forComparableTypes((left, right) -> {
            Batch batch = Batch.of(samples.vector(left, ROWS));
            List<Object> values = Stream.generate(() -> samples.random.nextInt(20) == 0 ? null : samples.value(right))
                    .limit(1 + samples.random.nextInt(12))
                    .toList();
            Expression in = Expressions.in(
                    column(0, left),
                    values.stream().map(value -> literal(right, value)).toList());
            for (boolean negated : List.of(false, true)) {
                check(negated ? Expressions.not(in) : in, batch, Oracle.strict(row -> {
                    boolean found = values.stream().anyMatch(value -> value != null && compare(row.get(0), value) == 0);
                    return !found && values.stream().anyMatch(Objects::isNull) ? null : found != negated;
                }));
            }
        });
    }

    @Test
    void wideningCastsAndDaysOfTimestampsPrune() {
        Expression day = Expressions.cast(column(0, TypeRules.TIMESTAMP), SimpleType.DATE);
        assertThat(predicate(
                        call(">", column(0, SimpleType.INT), literal(new DecimalType(2, 1), new BigDecimal("6.5"))),
                        SimpleType.INT))
                .isEqualTo("c >= 7");
        assertThat(predicate(call("=", column(0, SimpleType.DATE), literal("2024-02-29")), SimpleType.DATE))
                .isEqualTo("c = 2024-02-29");
        assertThat(predicate(call("=", day, literal("2024-02-29")), TypeRules.TIMESTAMP))
                .isEqualTo("c >= 2024-02-29T00:00 AND c < 2024-03-01T00:00");
        assertThat(predicate(
                        call("like", column(0, new StringType(5, false)), literal("ab%c")), new StringType(5, false)))
                .isEqualTo("c STARTS WITH 'ab'");
    }

    @Test
    void aParameterThatIsNotNullDropsItsGuard() {
        Expression parameter = Expressions.parameter(0, SimpleType.BIGINT);
        Expression condition =
                Expressions.or(Expressions.isNull(parameter), call("=", column(0, SimpleType.INT), parameter));
        assertThat(predicate(condition.bind(List.of(ConstantVector.of(SimpleType.INT, 5, 1))), SimpleType.INT))
                .isEqualTo("c = 5");
        assertThat(predicate(condition.bind(List.of(ConstantVector.of(SimpleType.NULL, null, 1))), SimpleType.INT))
                .isEqualTo("TRUE");
    }

    private static String predicate(Expression condition, DataType type) {
        return Predicates.from(condition, RowType.of(new Field("c", type)), Samples.UTC)
                .toString();
    }

    /** Also holds the predicates to their promises, on statistics that describe a single row. */
    static void check(Expression condition, Batch batch, Function<List<Object>, Object> expected) {
        Oracle.check(condition, batch, expected);
        RowType type = RowType.of(new Field("c", batch.column(0).type()));
        Predicate generous = Predicates.from(condition, type, Samples.UTC);
        Predicate implying = Predicates.implying(condition, type, Samples.UTC);
        boolean exact = generous.equals(implying);
        for (List<Object> row : batch.rows()) {
            Object value = row.get(0);
            boolean passes = Boolean.TRUE.equals(expected.apply(row));
            Function<Field, ColumnBounds> bounds =
                    field -> new ColumnBounds(value, value, value == null, value != null);
            boolean kept = Match.of(generous, bounds) != Match.NONE;
            boolean sure = Match.of(implying, bounds) == Match.ALL;
            assertThat((passes ? kept : !sure) && (!exact || kept == sure))
                    .as("%s as %s and %s on %s", condition, generous, implying, value)
                    .isTrue();
        }
    }

    private void forComparableTypes(BiConsumer<DataType, DataType> test) {
        for (DataType left : Samples.FLAT_TYPES) {
            for (DataType right : Samples.FLAT_TYPES) {
                DataType common = TypeRules.commonType(left, right);
                boolean rounds = common != null
                        && common.kind().isApproximate()
                        && !(TypeRules.isLossless(left, SimpleType.DOUBLE)
                                && TypeRules.isLossless(right, SimpleType.DOUBLE));
                if (common != null && !rounds) {
                    test.accept(left, right);
                }
            }
        }
    }

    private static int compare(Object left, Object right) {
        if (left instanceof Number a && right instanceof Number b) {
            boolean approximate =
                    a instanceof Double || a instanceof Float || b instanceof Double || b instanceof Float;
            return approximate
                    ? Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0)
                    : NumberKernelsTest.big(a).compareTo(NumberKernelsTest.big(b));
        }
        return Scalars.compare(instant(left), instant(right));
    }

    private static Object instant(Object value) {
        Object time = value instanceof LocalDate date ? date.atStartOfDay() : value;
        return time instanceof LocalDateTime clock ? clock.toInstant(ZoneOffset.UTC) : time;
    }
}
