package dev.skiff.sql.function;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import java.time.LocalDate;
import java.time.YearMonth;
import org.jspecify.annotations.Nullable;

/** Reads the plainest spellings of numbers, dates and timestamps straight from UTF-8, as loading a text file needs. */
final class QuickParser {
    private static final long FAILED = Long.MIN_VALUE;
    private static final int DATE_LENGTH = "2024-12-31".length();
    private static final int TIMESTAMP_LENGTH = "2024-12-31 23:59:59".length();

    private QuickParser() {}

    /** Null unless every row has such a spelling, and fits the type as it is. */
    static @Nullable FlatVector parse(BytesVector text, DataType to) {
        TypeKind kind = to.kind();
        boolean exact = TypeRules.isExact(kind);
        boolean supported =
                exact || kind == TypeKind.DATE || (kind == TypeKind.TIMESTAMP && to.layout() == Layout.LONG);
        if (text.type().kind() != TypeKind.STRING || !supported) {
            return null;
        }
        byte[] data = text.data();
        long[] values = new long[text.size()];
        for (int row = 0; row < values.length; row++) {
            if (text.isNull(row)) {
                continue;
            }
            int start = text.start(row);
            if (exact) {
                values[row] = unscaled(data, start, text.end(row), Decimals.scale(to));
            } else if (kind == TypeKind.DATE) {
                values[row] = text.length(row) == DATE_LENGTH ? days(data, start) : FAILED;
            } else {
                values[row] = micros(data, start, text.length(row), TypeRules.precision(to));
            }
            if (values[row] == FAILED || Math.abs(values[row]) > Decimals.limit(to)) {
                return null;
            }
        }
        return Decimals.vector(to, values, text.validity(), values.length);
    }

    private static long unscaled(byte[] data, int from, int end, int scale) {
        boolean negative = from < end && data[from] == '-';
        int start = negative ? from + 1 : from;
        int point = start;
        while (point < end && data[point] != '.') {
            point++;
        }
        int places = Math.max(0, end - point - 1);
        if (point == start || places > scale || point - start + scale > DecimalType.MAX_LONG_PRECISION) {
            return FAILED;
        }
        long whole = digits(data, start, point - start);
        long fraction = digits(data, point + 1, places);
        long value = whole * Decimals.powerOfTen(scale) + fraction * Decimals.powerOfTen(scale - places);
        if (whole < 0 || fraction < 0) {
            return FAILED;
        }
        return negative ? -value : value;
    }

    private static long days(byte[] data, int start) {
        int year = (int) digits(data, start, 4);
        int month = (int) digits(data, start + 5, 2);
        int day = (int) digits(data, start + 8, 2);
        boolean valid = data[start + 4] == '-' && data[start + 7] == '-' && year >= 0 && month >= 1 && month <= 12;
        return valid && YearMonth.of(year, month).isValidDay(day)
                ? LocalDate.of(year, month, day).toEpochDay()
                : FAILED;
    }

    private static long micros(byte[] data, int start, int length, int precision) {
        int places = Math.max(0, length - TIMESTAMP_LENGTH - 1);
        if (length < TIMESTAMP_LENGTH || places > precision || length == TIMESTAMP_LENGTH + 1) {
            return FAILED;
        }
        long days = days(data, start);
        long hour = digits(data, start + 11, 2);
        long minute = digits(data, start + 14, 2);
        long second = digits(data, start + 17, 2);
        long fraction = digits(data, start + TIMESTAMP_LENGTH + 1, places);
        boolean separated = (data[start + DATE_LENGTH] == ' ' || data[start + DATE_LENGTH] == 'T')
                && data[start + 13] == ':'
                && data[start + 16] == ':'
                && (places == 0 || data[start + TIMESTAMP_LENGTH] == '.');
        boolean inRange = (hour | minute | second | fraction) >= 0 && hour < 24 && minute < 60 && second < 60;
        if (days == FAILED || !separated || !inRange) {
            return FAILED;
        }
        return (((days * 24 + hour) * 60 + minute) * 60 + second) * Timestamps.MICROS_PER_SECOND
                + fraction * Decimals.powerOfTen(TimestampType.MAX_LONG_PRECISION - places);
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
