package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the strings of one column as values of a type, and refuses those of which CAST would drop a part. */
public record TextCasts(Spellings spellings, ZoneId zone) {
    private static final Pattern HEXADECIMAL = Pattern.compile("(?:[xX]'|\\\\x|0x)((?:\\p{XDigit}{2})*+)'?");
    private static final Pattern COMPACT_DATE = Pattern.compile("^(\\d{4})(\\d\\d)(\\d\\d)$");
    private static final Pattern SHARED_ZONE_NAME = Pattern.compile("[ABCIS]ST$");
    private static final int DATE_LENGTH = "2026-12-31".length();
    private static final int TIMESTAMP_LENGTH = "2026-12-31 23:59:59".length();

    /** Whether a value of a column that is not text says that there is none. */
    public static boolean meansNull(String trimmed) {
        return trimmed.isEmpty() || trimmed.equalsIgnoreCase("null");
    }

    /** CAST takes BST for Bangladesh, IST for India and CST for Chicago, where a file may mean London, Dublin or Beijing. */
    public static boolean hasSharedZoneName(String timestamp) {
        return timestamp.endsWith("ST") && SHARED_ZONE_NAME.matcher(timestamp).find();
    }

    /** The whole column by CAST, whose spellings most files have; null if CAST might misread a value or drop a part of it. */
    @Nullable
    Vector all(BytesVector texts, DataType type) {
        TypeKind kind = type.kind();
        if (kind.isNested()) {
            return new NestedJson(this).read(texts, type);
        }
        FileOptions options = spellings.options();
        Vector plainest = (kind.isNumeric() ? options.hasDecimalComma() : options.dateFormat() != null)
                ? null
                : Casts.plainly(texts, type);
        if (plainest != null) {
            return plainest;
        }
        if (kind.isNumeric()) {
            boolean plain = !options.hasDecimalComma() && (kind.isApproximate() || hasRoomForFractions(texts, type));
            return plain ? Casts.cast(texts, type, zone) : null;
        }
        if (kind.isTemporal()) {
            return kind == TypeKind.TIME || options.dateFormat() == null ? allTemporal(texts, type) : null;
        }
        return kind == TypeKind.BINARY || !kind.hasStatistics() ? null : ExactCasts.assign(texts, type, zone);
    }

    /** The whole column, also where its values have to be looked at one by one. */
    FlatVector every(BytesVector texts, DataType type) {
        try {
            Vector converted = all(texts, type);
            return converted == null ? each(texts, type) : converted.flatten();
        } catch (SkiffException e) {
            // A value may only be spelled in another way.
            return each(texts, type);
        }
    }

    private FlatVector each(BytesVector texts, DataType type) {
        VectorBuilder values = VectorBuilder.of(type, texts.size());
        for (int row = 0; row < texts.size(); row++) {
            values.appendObject(texts.isNull(row) ? null : one(texts.getString(row), type));
        }
        return values.build();
    }

    @Nullable
    Object one(String spelled, DataType type) {
        TypeKind kind = type.kind();
        if (kind == TypeKind.STRING) {
            return type.equals(StringType.STRING) ? spelled : ExactCasts.one(spelled, StringType.STRING, type, zone);
        }
        if (kind == TypeKind.VARIANT && !spelled.isBlank()) {
            return JsonValues.variant(spelled);
        }
        if (kind.isBytes()) {
            Matcher digits = HEXADECIMAL.matcher(spelled);
            byte[] bytes = digits.matches()
                    ? HexFormat.of().parseHex(digits.group(1))
                    : spelled.getBytes(StandardCharsets.UTF_8);
            return ExactCasts.one(new Bytes(bytes), BinaryType.BYTES, type, zone);
        }
        String text = Spellings.trim(spelled);
        if (meansNull(text)) {
            return null;
        } else if (kind.isNested()) {
            return new NestedJson(this)
                    .read((BytesVector) Vector.of(StringType.STRING, text).flatten(), type)
                    .getObject(0);
        } else if (kind.isNumeric()) {
            return number(text, type);
        } else if (kind == TypeKind.TIME) {
            return temporal(Spellings.clock(text).strip(), type);
        } else if (kind.isTemporal()) {
            boolean hasPattern = spellings.options().dateFormat() != null;
            return temporal(
                    spellings.dateTime(
                            hasPattern ? text : COMPACT_DATE.matcher(text).replaceFirst("$1-$2-$3")),
                    type);
        }
        return cast(text, type);
    }

    private @Nullable Object number(String spelled, DataType type) {
        String text = type.kind().isInteger() ? spellings.wholeNumber(spelled) : spellings.number(spelled);
        Object value = cast(text, type);
        if (value instanceof BigDecimal kept && kept.compareTo(new BigDecimal(text.strip())) != 0) {
            throw ExactCasts.loss(kept, type, zone);
        }
        return value;
    }

    private @Nullable Object temporal(String iso, DataType type) {
        byte[] text = iso.getBytes(StandardCharsets.UTF_8);
        Clock clock = Clock.of(text, 0, text.length);
        Object value = cast(iso, type);
        if (hasSharedZoneName(iso)) {
            throw new SkiffException(
                    ErrorCode.INVALID_DATETIME, "several time zones have that abbreviation; write an offset");
        }
        if (clock.fits(type) && !(clock.zoned() && type.kind() == TypeKind.TIMESTAMP)) {
            return value;
        }
        if (clock.places() > ExactCasts.places(type) && type.kind().isTimestamp()) {
            throw ExactCasts.loss(value, type, zone);
        }
        DataType whole = type.kind() == TypeKind.TIME && !clock.dated()
                ? ExactCasts.FINEST_TIME
                : new TimestampType(9, clock.zoned());
        return ExactCasts.one(cast(iso, whole), whole, type, zone);
    }

    private @Nullable Vector allTemporal(BytesVector texts, DataType type) {
        byte[] data = texts.data();
        int places = ExactCasts.places(type);
        boolean zoned = false;
        boolean local = false;
        for (int row = 0; row < texts.size(); row++) {
            int start = texts.start(row);
            int end = texts.end(row);
            if (type.kind() == TypeKind.DATE
                    ? end - start <= DATE_LENGTH
                    : type.kind().isTimestamp() && isPlainTimestamp(data, start, end, places)) {
                local = true;
            } else if (start < end) {
                Clock clock = Clock.of(data, start, end);
                boolean mayNameZone = clock.zoned() && (data[end - 1] == 'T' || data[end - 1] == ' ');
                if (!clock.fits(type)
                        || (mayNameZone
                                && hasSharedZoneName(texts.getString(row).strip()))) {
                    return null;
                }
                zoned |= clock.zoned();
                local |= !clock.zoned();
            }
        }
        if (zoned && type instanceof TimestampType wall && !wall.localZone()) {
            // CAST would drop the offsets. A value without one is no instant: the zone may have skipped its hour.
            return local
                    ? null
                    : Casts.cast(Casts.cast(texts, new TimestampType(wall.precision(), true), zone), type, zone);
        }
        return Casts.cast(texts, type, zone);
    }

    /** A short cut past {@link Clock} for the usual spelling, with at most so many digits after the second and no zone. */
    private static boolean isPlainTimestamp(byte[] text, int start, int end, int places) {
        int secondsEnd = start + TIMESTAMP_LENGTH;
        boolean plain = end >= secondsEnd
                && end <= secondsEnd + 1 + places
                && text[secondsEnd - 3] == ':'
                && text[secondsEnd - 6] == ':';
        for (int i = secondsEnd - 1; plain && i < end; i++) {
            plain = text[i] >= '.' && text[i] <= '9';
        }
        return plain;
    }

    /** Looks at the end of each number. False for an exponent too, and for any point in a whole number, where it may part thousands. */
    private static boolean hasRoomForFractions(BytesVector texts, DataType type) {
        byte[] data = texts.data();
        int scale = ExactCasts.places(type);
        boolean whole = type.kind().isInteger();
        for (int row = 0; row < texts.size(); row++) {
            int start = texts.start(row);
            int end = texts.end(row);
            int digitsStart = end;
            while (digitsStart > start && isDigit(data[digitsStart - 1])) {
                digitsStart--;
            }
            boolean fits = digitsStart == start
                    || (data[digitsStart - 1] == '.'
                            ? !whole
                                    && (end - digitsStart <= scale
                                            || significantDigits(data, digitsStart, end) <= scale)
                            : digitsStart == start + 1);
            if (!fits) {
                return false;
            }
        }
        return true;
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }

    /** The length of the run of digits that starts there, without the zeros at its end. */
    private static int significantDigits(byte[] text, int from, int end) {
        int count = 0;
        for (int i = from; i < end && isDigit(text[i]); i++) {
            count = text[i] == '0' ? count : i + 1 - from;
        }
        return count;
    }

    private @Nullable Object cast(String text, DataType type) {
        return Casts.castScalar(text, StringType.STRING, type, zone);
    }

    /**
     * The parts that the text of a date, time or timestamp has, if CAST takes it at all.
     *
     * @param places the digits after the second, without the zeros at their end
     */
    private record Clock(boolean dated, boolean midnight, int places, boolean zoned) {
        private static final int SHORTEST_DATE = "2026-1-2".length();

        static Clock of(byte[] text, int start, int end) {
            int colon = start;
            while (colon < end && text[colon] != ':') {
                colon++;
            }
            boolean midnight = true;
            int places = 0;
            int position = colon == end ? end : Math.max(start, colon - 2);
            for (; position < end && text[position] != '+' && text[position] != '-'; position++) {
                byte character = text[position];
                if (character > ':' && position > colon) {
                    break;
                } else if (character == '.' || character == ',') {
                    places = significantDigits(text, position + 1, end);
                }
                midnight &= character < '1' || character > '9';
            }
            return new Clock(colon - start >= SHORTEST_DATE, midnight, places, position < end);
        }

        boolean fits(DataType type) {
            return type.equals(SimpleType.DATE)
                    ? midnight
                    : places <= ExactCasts.places(type) && !(dated && type.kind() == TypeKind.TIME);
        }
    }
}
