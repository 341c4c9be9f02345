package dev.skiff.sql.function.time;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.FlatVector;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;

/** Rounds a date, time or timestamp to a unit, keeping its type. */
public final class DateTruncation {
    private DateTruncation() {}

    public static BoundFunction bind(Binding call, int unitArgument, int valueArgument, boolean up) {
        DataType type = call.type(valueArgument);
        call.returns(type);
        if (call.argument(unitArgument).constant() instanceof String name) {
            DateUnit unit = DateUnit.named(name);
            if (!up
                    && (type.kind() == TypeKind.DATE
                            || (type.kind() == TypeKind.TIMESTAMP && type.layout() == Layout.LONG))) {
                return call.kernel(invocation -> floor(invocation, valueArgument, unit));
            }
        }
        return call.eachRow(row -> {
            DateUnit unit = row.unit(unitArgument);
            LocalDateTime value = row.wallClock(valueArgument);
            LocalDateTime floor = unit.truncate(value);
            LocalDateTime result = up && floor.isBefore(value) ? unit.add(floor, 1) : floor;
            // Within an hour that a zone repeats, the wall clock alone would not say which instant is meant.
            return row.value(valueArgument) instanceof Instant instant && !unit.isWholeDays()
                    ? instant.plus(Duration.between(value, result))
                    : Temporals.convert(
                            // A day whose first hour is repeated starts with the first pass through it.
                            type.kind() == TypeKind.TIMESTAMP_LTZ
                                    ? result.atZone(row.zone()).toInstant()
                                    : result,
                            type,
                            row.zone());
        });
    }

    private static FlatVector floor(Invocation call, int argument, DateUnit unit) {
        int size = call.size();
        if (call.resultType().kind() == TypeKind.DATE) {
            return call.result(floorDays(call.ints(argument), size, unit));
        }
        if (!unit.isWholeDays()) {
            return call.result(CivilDays.floor(call.longs(argument), Math.max(1, unit.length() / 1000), size));
        }
        int[] days = floorDays(CivilDays.ofMicros(call.longs(argument), size), size, unit);
        long[] micros = new long[size];
        Arrays.setAll(micros, row -> days[row] * Temporals.MICROS_PER_DAY);
        return call.result(micros);
    }

    private static int[] floorDays(int[] days, int size, DateUnit unit) {
        int[] floors = new int[size];
        for (int i = 0; i < size; i++) {
            floors[i] = switch (unit) {
                case MILLENNIUM, CENTURY, DECADE, YEAR, QUARTER ->
                    (int) unit.truncate(LocalDate.ofEpochDay(days[i]).atStartOfDay())
                            .toLocalDate()
                            .toEpochDay();
                case MONTH -> days[i] - CivilDays.dayOfMonth(days[i]) + 1;
                case WEEK -> days[i] - Math.floorMod(days[i] + 3L, 7);
                default -> days[i];
            };
        }
        return floors;
    }
}
