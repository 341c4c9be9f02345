package dev.skiff.sql.expression;

import static dev.skiff.sql.expression.Expressions.call;
import static dev.skiff.sql.expression.Expressions.cast;
import static dev.skiff.sql.expression.Expressions.column;
import static dev.skiff.sql.expression.Expressions.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.vector.Batch;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class DateKernelsTest {
    private static final List<DataType> TYPES = List.of(
            SimpleType.DATE,
            new TimestampType(0, false),
            TypeRules.TIMESTAMP,
            new TimestampType(9, false),
            TypeRules.INSTANT);
    private static final Map<String, TemporalField> FIELDS = Map.of(
            "year",
            ChronoField.YEAR,
            "quarter",
            IsoFields.QUARTER_OF_YEAR,
            "month",
            ChronoField.MONTH_OF_YEAR,
            "week",
            IsoFields.WEEK_OF_WEEK_BASED_YEAR,
            "day",
            ChronoField.DAY_OF_MONTH,
            "doy",
            ChronoField.DAY_OF_YEAR,
            "isodow",
            ChronoField.DAY_OF_WEEK,
            "hour",
            ChronoField.HOUR_OF_DAY,
            "minute",
            ChronoField.MINUTE_OF_HOUR);
    private static final Map<String, UnaryOperator<LocalDateTime>> FLOORS = Map.of(
            "year", time -> time.toLocalDate().withDayOfYear(1).atStartOfDay(),
            "quarter",
                    time -> time.toLocalDate().with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay(),
            "month", time -> time.toLocalDate().withDayOfMonth(1).atStartOfDay(),
            "week", time -> time.toLocalDate().with(DayOfWeek.MONDAY).atStartOfDay(),
            "hour", time -> time.truncatedTo(ChronoUnit.HOURS),
            "millisecond", time -> time.truncatedTo(ChronoUnit.MILLIS));

    private final Samples samples = new Samples(4);

    @Test
    void fieldsFloorsAndSumsAgreeWithJavaTime() {
        for (int round = 0; round < 100; round++) {
            DataType type = TYPES.get(round % TYPES.size());
            Expression value = column(0, type);
            Batch batch = Batch.of(samples.vector(type, 60));
            FIELDS.forEach(
                    (name, field) -> check(call("extract", literal(name), value), batch, time -> time.getLong(field)));
            FLOORS.forEach((name, floor) -> check(call("date_trunc", literal(name), value), batch, floor::apply));
            check(cast(value, SimpleType.DATE), batch, time -> time.truncatedTo(ChronoUnit.DAYS));
            check(cast(value, new TimestampType(3, false)), batch, time -> time.truncatedTo(ChronoUnit.MILLIS));
            check(cast(cast(value, StringType.STRING), type), batch, time -> time);
            Period months = Period.ofMonths(samples.random.nextInt(-30, 30));
            Duration span = round % 2 == 0
                    ? Duration.ofDays(round - 50)
                    : Duration.of(samples.random.nextInt() * 99L, ChronoUnit.MICROS);
            check(call("+", literal(SimpleType.INTERVAL_MONTHS, months), value), batch, time -> time.plus(months));
            check(call("+", literal(SimpleType.INTERVAL_MICROS, span), value), batch, time -> time.plus(span));
            check(call("-", value, literal(SimpleType.INTERVAL_MICROS, span)), batch, time -> time.minus(span));
        }
    }

    @Test
    void comparisonsOfPeriodsPruneExactlyTheRightRows() {
        for (int round = 0; round < 300; round++) {
            DataType type = TYPES.get(round % 3);
            Expression value = column(0, type);
            Expression period = samples.pick(List.of(
                    call("year", value),
                    call("extract", literal("year"), value),
                    cast(value, SimpleType.DATE),
                    call("date_trunc", literal("month"), value)));
            Batch batch = Batch.of(samples.vector(type, 20));
            Object bound = Evaluator.of(period, Samples.UTC).evaluate(batch).getObject(0);
            Expression condition =
                    call(samples.pick(List.of("=", "<>", "<", "<=", ">", ">=")), period, literal(period.type(), bound));
            Evaluator evaluator = Evaluator.of(condition, Samples.UTC);
            ComparisonTest.check(
                    condition,
                    batch,
                    row -> evaluator
                            .evaluate(Batch.ofRows(List.of(type), List.of(row)))
                            .getObject(0));

            RowType columns = RowType.of(new Field("c", type));
            assertThat(Predicates.from(condition, columns, Samples.UTC)
                                    .equals(Predicates.implying(condition, columns, Samples.UTC))
                            || (bound instanceof Long year && year < 1))
                    .as("%s", condition)
                    .isTrue();
        }
    }

    @Test
    void anHourThatAZoneRepeatsKeepsItsInstants() {
        Environment oslo = Samples.environment(ZoneId.of("Europe/Oslo"));
        Expression second = cast(literal("2024-10-27 02:30:00+01"), TypeRules.INSTANT);
        assertThat(Evaluator.constant(call("date_trunc", literal("hour"), second), oslo)
                        .getObject(0))
                .isEqualTo(Instant.parse("2024-10-27T01:00:00Z"));
        assertThat(Evaluator.constant(cast(second, StringType.STRING), oslo).getObject(0))
                .isEqualTo("2024-10-27 02:30:00+01");
        assertThat(Evaluator.constant(call("hour", second), oslo).getObject(0)).isEqualTo(2L);
        assertThat(second.isFoldable()).isFalse();
    }

    private static void check(Expression expression, Batch batch, Function<LocalDateTime, Object> expected) {
        Oracle.check(expression, batch, Oracle.strict(row -> {
            Instant instant =
                    Timestamps.asInstant(row.get(0) instanceof LocalDate date ? date.atStartOfDay() : row.get(0));
            Object result = expected.apply(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
            if (!(result instanceof LocalDateTime time)) {
                return result;
            }
            return expression.type() instanceof TimestampType type
                    ? Timestamps.asScalar(time.toInstant(ZoneOffset.UTC), type)
                    : time.toLocalDate();
        }));
    }
}
