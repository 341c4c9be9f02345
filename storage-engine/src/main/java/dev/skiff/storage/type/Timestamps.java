package dev.skiff.storage.type;

import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Converts between timestamp objects and the counts since 1970 that vectors hold. */
public final class Timestamps {
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final BigInteger BIG_NANOS_PER_SECOND = BigInteger.valueOf(NANOS_PER_SECOND);

    private Timestamps() {}

    /** The instant itself, or the instant at which a clock in UTC shows the given LocalDateTime. */
    public static Instant asInstant(Object timestamp) {
        return timestamp instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) timestamp;
    }

    /** The reverse of {@link #asInstant}: the object that stands for a value of the type. */
    public static Object asScalar(Instant instant, TimestampType type) {
        return type.localZone()
                ? instant
                : LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC);
    }

    /** Rounds down to whole microseconds. */
    public static long toMicros(Instant instant) {
        return Math.addExact(Math.multiplyExact(instant.getEpochSecond(), MICROS_PER_SECOND), instant.getNano() / 1000);
    }

    public static Instant ofMicros(long micros) {
        return Instant.ofEpochSecond(
                Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND) * 1000);
    }

    public static BigInteger toNanos(Instant instant) {
        return BigInteger.valueOf(instant.getEpochSecond())
                .multiply(BIG_NANOS_PER_SECOND)
                .add(BigInteger.valueOf(instant.getNano()));
    }

    public static Instant ofNanos(BigInteger nanos) {
        BigInteger[] parts = nanos.divideAndRemainder(BIG_NANOS_PER_SECOND);
        return Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValue());
    }
}
