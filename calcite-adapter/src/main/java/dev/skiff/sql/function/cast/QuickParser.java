package dev.skiff.sql.function.cast;

import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.number.Decimals;
import dev.skiff.sql.function.text.Utf8;
import dev.skiff.sql.function.time.CivilDays;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import java.nio.charset.StandardCharsets;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads the plainest spellings of numbers, truth values, dates and timestamps straight from UTF-8, as loading a text file needs. */
final class QuickParser {
    private static final long FAILED = Long.MIN_VALUE;
    private static final int SHORTEST_MONTH = 28;
    private static final int DATE_LENGTH = "2024-12-31".length();
    private static final int TIMESTAMP_LENGTH = "2024-12-31 23:59:59".length();

    private static final int MINUTES_LENGTH = "2024-12-31 23:59".length();
    /** A double holds every integer of so many digits. */
    private static final int DOUBLE_DIGITS = 15;

    private static final long TRUE = Utf8.shortWord("true".getBytes(StandardCharsets.US_ASCII), 0, 4);
    private static final long FALSE = Utf8.shortWord("false".getBytes(StandardCharsets.US_ASCII), 0, 5);
    private static final long LOWER_CASE = 0x2020_2020_2020_2020L;

    private QuickParser() {}

    /** Null unless every row has such a spelling, and fits the type as it is. */
    static @Nullable FlatVector parse(BytesVector text, DataType to) {
        TypeKind kind = to.kind();
        if (text.type().kind() == TypeKind.STRING && kind == TypeKind.DOUBLE) {
            return doubles(text);
        }
        if (text.type().kind() == TypeKind.STRING && kind == TypeKind.BOOLEAN) {
            return truths(text);
        }
        boolean exact = TypeRules.isExact(kind);
        boolean supported =
                exact || kind == TypeKind.DATE || (kind == TypeKind.TIMESTAMP && to.layout() == Layout.LONG);
        if (text.type().kind() != TypeKind.STRING || !supported) {
            return null;
        }
        byte[] data = text.data();
        int scale = exact ? Decimals.scale(to) : kind == TypeKind.DATE ? 0 : TypeRules.precision(to);
        long limit = Decimals.limit(to);
        long[] values = new long[text.size()];
        for (int row = 0; row < values.length; row++) {
            if (text.isNull(row)) {
                continue;
            }
            int start = text.start(row);
            if (exact) {
                values[row] = unscaled(data, start, text.end(row), scale);
            } else if (kind == TypeKind.DATE) {
                values[row] = text.length(row) == DATE_LENGTH ? days(data, start) : FAILED;
            } else {
                values[row] = micros(data, start, text.length(row), scale);
            }
            if (values[row] == FAILED || Math.abs(values[row]) > limit) {
                return null;
            }
        }
        return Decimals.vector(to, values, text.validity(), values.length);
    }

    private static @Nullable FlatVector truths(BytesVector text) {
        long[] bits = Bits.none(text.size());
        for (int row = 0; row < text.size(); row++) {
            int length = Math.min(text.length(row), Long.BYTES - 1);
            long word = Utf8.shortWord(text.data(), text.start(row), length)
                    | (LOWER_CASE & ~(-1L << (Byte.SIZE * length)));
            if (word != (length == 4 ? TRUE : FALSE) && !text.isNull(row)) {
                return null;
            }
            bits[row >>> 6] |= (~length & 1L) << row;
        }
        return new BooleanVector(bits, text.validity(), text.size());
    }

    private static @Nullable FlatVector doubles(BytesVector text) {
        byte[] data = text.data();
        double[] values = new double[text.size()];
        for (int row = 0; row < values.length; row++) {
            if (text.isNull(row)) {
                continue;
            }
            int point = text.start(row);
            while (point < text.end(row) && data[point] != '.') {
                point++;
            }
            int places = Math.max(0, text.end(row) - point - 1);
            long digits =
                    text.length(row) > DOUBLE_DIGITS ? FAILED : unscaled(data, text.start(row), text.end(row), places);
            if (digits != FAILED && (digits != 0 || data[text.start(row)] != '-')) {
                // One division of two doubles that are exact is rounded correctly.
                values[row] = (double) digits / (double) Decimals.powerOfTen(places);
            } else if (TextValues.parse(text.getString(row), SimpleType.DOUBLE, ZoneOffset.UTC)
                    instanceof Double value) {
                values[row] = value;
            } else {
                return null;
            }
        }
        return new DoubleVector(SimpleType.DOUBLE, values, text.validity(), values.length);
    }

    private static long unscaled(byte[] data, int from, int end, int scale) {
        boolean negative = from < end && data[from] == '-';
        int start = negative ? from + 1 : from;
        int point = end;
        long value = 0;
        for (int i = start; i < end; i++) {
            int digit = data[i] - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (data[i] == '.' && point == end) {
                point = i;
            } else {
                return FAILED;
            }
        }
        int places = Math.max(0, end - point - 1);
        if (point == start || places > scale || point - start + scale > DecimalType.MAX_LONG_PRECISION) {
            return FAILED;
        }
        return (negative ? -value : value) * Decimals.powerOfTen(scale - places);
    }

    private static long days(byte[] data, int start) {
        int century = twoDigits(data, start);
        int yearOfCentury = twoDigits(data, start + 2);
        int year = 100 * century + yearOfCentury;
        int month = twoDigits(data, start + 5);
        int day = twoDigits(data, start + 8);
        boolean valid = data[start + 4] == '-'
                && data[start + 7] == '-'
                && (century | yearOfCentury) >= 0
                && month >= 1
                && month <= 12
                && day >= 1;
        return valid && (day <= SHORTEST_MONTH || day <= Month.of(month).length(Year.isLeap(year)))
                ? CivilDays.of(year, month, day)
                : FAILED;
    }

    private static long micros(byte[] data, int start, int length, int precision) {
        int places = Math.max(0, length - TIMESTAMP_LENGTH - 1);
        boolean hasSeconds = length != MINUTES_LENGTH;
        if ((hasSeconds && length < TIMESTAMP_LENGTH) || places > precision || length == TIMESTAMP_LENGTH + 1) {
            return FAILED;
        }
        long days = days(data, start);
        long hour = twoDigits(data, start + 11);
        long minute = twoDigits(data, start + 14);
        long second = hasSeconds ? twoDigits(data, start + 17) : 0;
        long fraction = digits(data, start + TIMESTAMP_LENGTH + 1, places);
        boolean separated = (data[start + DATE_LENGTH] == ' ' || data[start + DATE_LENGTH] == 'T')
                && data[start + 13] == ':'
                && (!hasSeconds || data[start + 16] == ':')
                && (places == 0 || data[start + TIMESTAMP_LENGTH] == '.');
        boolean inRange = (hour | minute | second | fraction) >= 0 && hour < 24 && minute < 60 && second < 60;
        if (days == FAILED || !separated || !inRange) {
            return FAILED;
        }
        return (((days * 24 + hour) * 60 + minute) * 60 + second) * Timestamps.MICROS_PER_SECOND
                + fraction * Decimals.powerOfTen(TimestampType.MAX_LONG_PRECISION - places);
    }

    /** As {@link #digits}, without a loop or a branch. */
    private static int twoDigits(byte[] data, int start) {
        int tens = data[start] - '0';
        int ones = data[start + 1] - '0';
        return (10 * tens + ones) | ((tens | ones | (9 - tens) | (9 - ones)) >> 31);
    }

    /** Negative if one of the bytes is no digit. */
    private static long digits(byte[] data, int start, int count) {
        long value = 0;
        for (int i = start; i < start + count; i++) {
            if (data[i] < '0' || data[i] > '9') {
                return -1;
            }
            value = value * 10 + data[i] - '0';
        }
        return value;
    }
}
