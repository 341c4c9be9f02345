package dev.skiff.sql.function.nested;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Limits;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.number.Decimals;
import dev.skiff.sql.function.time.DateUnit;
import dev.skiff.sql.function.time.Temporals;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;

/** SEQUENCE: an array of evenly spaced numbers, dates or timestamps. Without a step it runs towards its last value. */
final class Sequences {
    private Sequences() {}

    static BoundFunction bind(Binding call) {
        if (call.kind(0) == TypeKind.BIGINT) {
            for (int i = 0; i < call.count(); i++) {
                // A cast would round the fractions away.
                if (call.argument(i).type().kind().isNumeric()
                        && !call.argument(i).type().kind().isInteger()) {
                    call.cast(i, call.argument(i).type());
                }
            }
            return call.returns(new ArrayType(SimpleType.BIGINT)).eachRow(Sequences::numbers);
        }
        DataType common = Objects.requireNonNull(TypeRules.commonType(call.type(0), call.type(1)));
        return call.cast(0, common)
                .cast(1, common)
                .returns(new ArrayType(common))
                .eachRow(row -> times(row, common));
    }

    private static List<Long> numbers(Row row) {
        long first = whole(row, 0);
        BigDecimal span = Decimals.of(row.value(1)).subtract(BigDecimal.valueOf(first));
        long step = row.count() > 2 ? whole(row, 2) : direction(span.signum());
        long distance = span.setScale(0, step > 0 ? RoundingMode.FLOOR : RoundingMode.CEILING)
                .longValueExact();
        return LongStream.range(0, count(row, distance, step))
                .mapToObj(i -> first + i * step)
                .toList();
    }

    private static long whole(Row row, int argument) {
        BigDecimal number = Decimals.of(row.value(argument));
        if (number.stripTrailingZeros().scale() > 0) {
            throw row.invalid("the first value and the step must be whole numbers");
        }
        return number.longValueExact();
    }

    /** Days and more move the wall clock; any other step is time that passes, whatever the zone does meanwhile. */
    private static List<Object> times(Row row, DataType type) {
        boolean months = row.count() > 2 && row.type(2).kind() == TypeKind.INTERVAL_MONTHS;
        boolean onWallClock = months
                || row.count() == 2
                || (row.intervalLength(2) % Temporals.MICROS_PER_DAY == 0
                        && (row.type(2) != SimpleType.INTERVAL_HOURS || type.kind() == TypeKind.DATE));
        ZoneId zone = onWallClock ? row.zone() : ZoneOffset.UTC;
        DateUnit unit = months ? DateUnit.MONTH : DateUnit.MICROSECOND;
        LocalDateTime first = Temporals.wallClock(row.value(0), zone);
        LocalDateTime last = Temporals.wallClock(row.value(1), zone);
        long distance = months ? unit.between(unit.truncate(first), unit.truncate(last)) : unit.between(first, last);
        long step = row.count() == 2 ? direction(distance) * Temporals.MICROS_PER_DAY : row.intervalLength(2);
        if (type.kind() == TypeKind.DATE && !onWallClock) {
            throw row.invalid("dates advance by whole days");
        }
        return LongStream.range(0, count(row, distance, step))
                .mapToObj(i -> unit.add(first, i * step))
                .filter(value -> step > 0 ? !value.isAfter(last) : !value.isBefore(last))
                .map(value -> value.equals(first) ? row.value(0) : Temporals.convert(value, type, zone))
                .toList();
    }

    private static long direction(long distance) {
        return distance < 0 ? -1 : 1;
    }

    private static int count(Row row, long distance, long step) {
        if (step == 0) {
            throw row.invalid("the step is zero");
        }
        return Limits.checkArray(Math.max(0, Math.addExact(Math.floorDiv(distance, step), 1)));
    }
}
