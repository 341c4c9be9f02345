package dev.skiff.storage.read.cast;

import dev.skiff.storage.schema.PaimonText;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One of the {@link StoredCasts} between types that are not nested. Paimon cuts a timestamp toward 1970, not toward the
 * past. So do we, or a table's values would depend on which engine had compacted it.
 */
public record ScalarCast(DataType from, DataType to, ZoneId zone) {
    private static final int NANO_DIGITS = 9;
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final long MILLIS_PER_DAY = 86_400_000;

    @Nullable
    Object apply(Object value) {
        return switch (to.kind()) {
            case STRING -> fit(PaimonText.of(value, from), (StringType) to);
            case BINARY -> bytes(value, (BinaryType) to);
            case BOOLEAN -> value instanceof String text ? parseBoolean(text) : ((Number) value).longValue() != 0;
            case TINYINT -> (int) number(value).byteValue();
            case SMALLINT -> (int) number(value).shortValue();
            case INT -> number(value).intValue();
            case BIGINT -> number(value).longValue();
            case FLOAT -> number(value).floatValue();
            case DOUBLE -> number(value).doubleValue();
            case DECIMAL -> decimal(number(value), (DecimalType) to);
            case DATE -> date(value);
            case TIME ->
                value instanceof String text
                        ? StoredText.time(text)
                        : wallClock(value).toLocalTime().truncatedTo(ChronoUnit.MILLIS);
            case TIMESTAMP, TIMESTAMP_LTZ -> timestamp(value, (TimestampType) to);
            case INTERVAL_MONTHS, INTERVAL_MICROS, ARRAY, MAP, MULTISET, ROW, NULL, VARIANT, BLOB, OPAQUE ->
                throw new IllegalStateException("No stored value is cast to " + to);
        };
    }

    private LocalDate date(Object value) {
        if (value instanceof LocalDateTime reading) {
            return LocalDate.ofEpochDay(Timestamps.asInstant(reading).toEpochMilli() / MILLIS_PER_DAY);
        }
        return value instanceof String text
                ? StoredText.date(text)
                : wallClock(value).toLocalDate();
    }

    /** The value as the number that is then fitted to the new type. */
    Number number(Object value) {
        if (value instanceof Number number) {
            return number;
        }
        if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        if (value instanceof String text) {
            return parseNumber(text.strip());
        }
        return Timestamps.asInstant(value).toEpochMilli() / 1000;
    }

    private Number parseNumber(String text) {
        if (to.kind().isApproximate()) {
            return to.kind() == TypeKind.FLOAT ? (Number) Float.valueOf(text) : (Number) Double.valueOf(text);
        }
        BigDecimal number = new BigDecimal(text);
        if (to.kind() == TypeKind.DECIMAL) {
            return number;
        }
        BigDecimal whole = number.setScale(0, RoundingMode.DOWN);
        return switch (to.kind()) {
            case TINYINT -> whole.byteValueExact();
            case SMALLINT -> whole.shortValueExact();
            case INT -> whole.intValueExact();
            default -> whole.longValueExact();
        };
    }

    private static boolean parseBoolean(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "t", "true", "y", "yes", "1" -> true;
            case "f", "false", "n", "no", "0" -> false;
            default -> throw new IllegalArgumentException(text);
        };
    }

    private static @Nullable BigDecimal decimal(Number number, DecimalType type) {
        BigDecimal exact;
        if (number instanceof BigDecimal decimal) {
            exact = decimal;
        } else if (number instanceof Double || number instanceof Float) {
            exact = BigDecimal.valueOf(number.doubleValue());
        } else {
            exact = BigDecimal.valueOf(number.longValue());
        }
        BigDecimal rounded = exact.setScale(type.scale(), RoundingMode.HALF_UP);
        return rounded.precision() > type.precision() ? null : rounded;
    }

    private LocalDateTime wallClock(Object value) {
        if (value instanceof Instant instant) {
            return LocalDateTime.ofInstant(instant, zone);
        }
        if (value instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        if (value instanceof LocalTime time) {
            return LocalDate.EPOCH.atTime(time);
        }
        if (value instanceof Number seconds) {
            return LocalDateTime.ofInstant(
                    Instant.ofEpochSecond(seconds.longValue()),
                    to.kind() == TypeKind.TIMESTAMP_LTZ ? zone : ZoneOffset.UTC);
        }
        return value instanceof String text ? StoredText.timestamp(text, (TimestampType) to) : (LocalDateTime) value;
    }

    private Object timestamp(Object value, TimestampType type) {
        Instant instant;
        if (value instanceof Instant same && type.localZone()) {
            instant = same;
        } else {
            instant = wallClock(value)
                    .atZone(type.localZone() && !(value instanceof Number) ? zone : ZoneOffset.UTC)
                    .toInstant();
        }
        long unit =
                BigDecimal.ONE.movePointRight(NANO_DIGITS - type.precision()).longValue();
        Instant cut = Instant.ofEpochSecond(instant.getEpochSecond(), instant.getNano() / unit * unit);
        if (unit > NANOS_PER_MILLI && from.kind().isTimestamp()) {
            long millis = instant.toEpochMilli();
            cut = Instant.ofEpochMilli(millis - millis % (unit / NANOS_PER_MILLI));
        }
        return Timestamps.asScalar(value instanceof LocalTime ? instant : cut, type);
    }

    private String fit(String text, StringType type) {
        if (from.kind() == TypeKind.BINARY) {
            return text;
        }
        int length = text.codePointCount(0, text.length());
        if (length > type.length()) {
            return text.substring(0, text.offsetByCodePoints(0, type.length()));
        }
        return type.fixed() ? text + " ".repeat(type.length() - length) : text;
    }

    private static Bytes bytes(Object value, BinaryType type) {
        byte[] bytes = value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : ((Bytes) value).array();
        return new Bytes(type.fixed() || bytes.length > type.length() ? Arrays.copyOf(bytes, type.length()) : bytes);
    }
}
