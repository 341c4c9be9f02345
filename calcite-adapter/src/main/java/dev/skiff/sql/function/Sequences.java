package dev.skiff.sql.function;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;

/** SEQUENCE: an array of evenly spaced numbers, dates or timestamps. Without a step it runs towards its last value. */
final class Sequences {
    private Sequences() {}

    static BoundFunction bind(Binding call) {
        if (call.kind(0) == TypeKind.BIGINT) {
            return call.returns(new ArrayType(SimpleType.BIGINT)).eachRow(Sequences::numbers);
        }
        DataType common = Objects.requireNonNull(TypeRules.commonType(call.type(0), call.type(1)));
        return call.cast(0, common)
                .cast(1, common)
                .returns(new ArrayType(common))
                .eachRow(row -> times(row, common));
    }

    private static List<Long> numbers(Row row) {
        long first = row.bigint(0);
        long distance = Math.subtractExact(row.bigint(1), first);
        long step = row.count() > 2 ? row.bigint(2) : direction(distance);
        return LongStream.range(0, count(row, distance, step))
                .mapToObj(i -> first + i * step)
                .toList();
    }

    private static List<Object> times(Row row, DataType type) {
        boolean months = row.count() > 2 && row.type(2).kind() == TypeKind.INTERVAL_MONTHS;
        DateUnit unit = months ? DateUnit.MONTH : DateUnit.MICROSECOND;
        LocalDateTime first = row.wallClock(0);
        LocalDateTime last = row.wallClock(1);
        long distance = months ? unit.between(unit.truncate(first), unit.truncate(last)) : unit.between(first, last);
        long step = row.count() == 2 ? direction(distance) * Temporals.MICROS_PER_DAY : row.intervalLength(2);
        if (type.kind() == TypeKind.DATE && !months && step % Temporals.MICROS_PER_DAY != 0) {
            throw row.invalid("dates advance by whole days");
        }
        return LongStream.range(0, count(row, distance, step))
                .mapToObj(i -> unit.add(first, i * step))
                .filter(value -> step > 0 ? !value.isAfter(last) : !value.isBefore(last))
                .map(value -> Temporals.convert(value, type, row.zone()))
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
