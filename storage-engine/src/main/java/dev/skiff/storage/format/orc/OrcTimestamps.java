package dev.skiff.storage.format.orc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.FormatOptions;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.function.LongUnaryOperator;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;

/**
 * Timestamps as Paimon keeps them in ORC. No calendar is converted: Paimon's reader takes the stored count as it is.
 *
 * @param shift the zone by whose offset a timestamp with local time zone is stored too early. Paimon does that by default,
 *     with the zone of the JVM, and shifts back when it reads
 */
record OrcTimestamps(WriterZone shift) {
    static final String LEGACY_OPTION = "orc.timestamp-ltz.legacy.type";
    private static final int NANOS_PER_MILLI = 1_000_000;

    static boolean areShifted(FormatOptions options) {
        return options.flag(LEGACY_OPTION, true);
    }

    static Instant get(TimestampColumnVector vector, int index, TimestampType type, LongUnaryOperator shift) {
        long millis = vector.time[index];
        return Instant.ofEpochMilli(type.localZone() ? millis + shift.applyAsLong(millis) : millis)
                .plusNanos(vector.nanos[index] % NANOS_PER_MILLI);
    }

    void set(TimestampColumnVector vector, int index, TimestampType type, Instant value) {
        long millis = type.localZone() ? shifted(value) : value.toEpochMilli();
        int belowMilli = value.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI;
        // ORC rounds seconds towards zero, so the last second of 1969 is told from the first of 1970 only by negative
        // nanos.
        boolean justBefore1970 = millis < 0 && millis > -1000;
        if (justBefore1970 && belowMilli != 0) {
            throw new SkiffException(
                    ErrorCode.INVALID_DATETIME,
                    "An ORC file cannot store " + Timestamps.asScalar(value, type)
                            + ": in the last second before 1970 it keeps only whole milliseconds");
        }
        vector.time[index] = millis;
        vector.nanos[index] =
                (int) (justBefore1970 ? millis : Math.floorMod(millis, 1000L)) * NANOS_PER_MILLI + belowMilli;
    }

    private long shifted(Instant value) {
        long millis = value.toEpochMilli();
        long stored = millis - shift.applyAsLong(millis - shift.applyAsLong(millis));
        if (stored + shift.applyAsLong(stored) != millis) {
            throw new SkiffException(
                    ErrorCode.INVALID_DATETIME,
                    "An ORC file cannot store " + value + " while '" + LEGACY_OPTION
                            + "' is true: it is kept as a reading of the clocks in the writer's zone, which skip it. Create the table with that option set to false");
        }
        return stored;
    }
}
