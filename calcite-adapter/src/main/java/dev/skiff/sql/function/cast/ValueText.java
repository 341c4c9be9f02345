package dev.skiff.sql.function.cast;

import dev.skiff.sql.function.time.MixedInterval;
import dev.skiff.sql.function.time.Temporals;
import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.variant.Variant;
import dev.skiff.storage.type.variant.VariantJson;
import dev.skiff.storage.vector.Vector;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The text of any value, as a cast to a string and a result set give it. */
public final class ValueText {
    private static final int MAX_QUOTED_LENGTH = 100;

    private ValueText() {}

    public static String of(Vector vector, int row, ZoneId zone) {
        return of(vector.getObject(row), vector.type(), zone);
    }

    /** NULL gives the word. An instant is shown in the zone, with its offset; binary data as a hexadecimal literal. */
    public static String of(@Nullable Object value, DataType type, ZoneId zone) {
        if (value == null) {
            return "NULL";
        }
        return switch (type.kind()) {
            case FLOAT, DOUBLE -> approximate((Number) value);
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value);
            case TIMESTAMP -> timestamp((LocalDateTime) value);
            case TIMESTAMP_LTZ -> instant((Instant) value, zone);
            case INTERVAL_MONTHS -> months(((Period) value).toTotalMonths());
            case INTERVAL_MICROS ->
                type == SimpleType.INTERVAL_HOURS ? clock((Duration) value) : duration((Duration) value);
            case ARRAY, MAP, MULTISET, ROW ->
                type.equals(MixedInterval.TYPE) ? mixed((List<?>) value) : nested(value, type, zone);
            case VARIANT -> VariantJson.text((Variant) value, zone);
            case BLOB -> new Bytes(((BlobValue) value).readAll()).toString();
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, STRING, BINARY, DATE, NULL, OPAQUE -> value.toString();
        };
    }

    /** For messages and plans: strings and times stand in quotes, and a long text is cut short. */
    public static String quoted(@Nullable Object value, DataType type, ZoneId zone) {
        if (value instanceof BlobValue blob) {
            return "a BLOB of " + blob.length() + " bytes";
        }
        String text = of(value, type, zone);
        if (text.codePointCount(0, text.length()) > MAX_QUOTED_LENGTH) {
            text = text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_LENGTH)) + "...";
        }
        TypeKind kind = type.kind();
        boolean bare = kind.isNumeric() || kind.isNested() || kind == TypeKind.BOOLEAN || kind == TypeKind.BINARY;
        return value == null || bare ? text : "'" + text.replace("'", "''") + "'";
    }

    private static String approximate(Number value) {
        double magnitude = Math.abs(value.doubleValue());
        String java = value.toString();
        if (java.indexOf('E') < 0) {
            return java;
        }
        BigDecimal decimal = new BigDecimal(java).stripTrailingZeros();
        if (magnitude >= 1e-4 && magnitude < 1e16) {
            return decimal.setScale(Math.max(1, decimal.scale())).toPlainString();
        }
        int exponent = decimal.precision() - decimal.scale() - 1;
        return decimal.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + twoDigits(Math.abs(exponent));
    }

    private static String timestamp(LocalDateTime value) {
        return value.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(value);
    }

    private static String instant(Instant value, ZoneId zone) {
        String offset = zone.getRules().getOffset(value).getId().replace("Z", "+00:00");
        return timestamp(LocalDateTime.ofInstant(value, zone))
                + (offset.endsWith(":00") ? offset.substring(0, offset.length() - 3) : offset);
    }

    private static String months(long months) {
        if (months % 12 == 0 && months != 0) {
            return amount(months / 12, "year");
        }
        return (months / 12 == 0 ? "" : amount(months / 12, "year") + " ") + amount(months % 12, "month");
    }

    private static String duration(Duration value) {
        long days = Temporals.wholeDays(value);
        return interval(0, days, value.minusDays(days));
    }

    private static String mixed(List<?> parts) {
        Duration daysAndTime = (Duration) parts.get(1);
        long days = Temporals.wholeDays(daysAndTime);
        return interval(
                ((Period) parts.get(0)).toTotalMonths(),
                days,
                daysAndTime.minusDays(days).plus((Duration) parts.get(2)));
    }

    private static String interval(long months, long days, Duration time) {
        String date = ((months == 0 ? "" : months(months)) + (days == 0 ? "" : " " + amount(days, "day"))).strip();
        return time.isZero() && !date.isEmpty() ? date : (date + " " + clock(time)).strip();
    }

    private static String clock(Duration time) {
        long hours = time.abs().toHours();
        String rest = DateTimeFormatter.ISO_LOCAL_TIME.format(
                LocalTime.MIDNIGHT.plus(time.abs().minusHours(hours)));
        return (time.isNegative() ? "-" : "") + twoDigits(hours) + rest.substring(2);
    }

    private static String amount(long count, String unit) {
        return count + " " + unit + (Math.abs(count) == 1 ? "" : "s");
    }

    private static String twoDigits(long number) {
        return (number < 10 ? "0" : "") + number;
    }

    private static String nested(Object value, DataType type, ZoneId zone) {
        if (value instanceof Map<?, ?> pairs) {
            List<DataType> types = ((RowType) ((ListType) type).entryType()).types();
            StringJoiner text = new StringJoiner(", ", "{", "}");
            pairs.forEach((key, item) -> text.add(of(key, types.get(0), zone) + "=" + of(item, types.get(1), zone)));
            return text.toString();
        }
        List<?> items = (List<?>) value;
        StringJoiner text =
                type instanceof RowType ? new StringJoiner(", ", "(", ")") : new StringJoiner(", ", "[", "]");
        for (int i = 0; i < items.size(); i++) {
            DataType itemType = type instanceof RowType row ? row.field(i).type() : ((ListType) type).entryType();
            text.add(of(items.get(i), itemType, zone));
        }
        return text.toString();
    }
}
