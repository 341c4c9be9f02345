package dev.skiff.storage.format;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ByteSizes;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The table options that belong to the file formats. */
public record FormatOptions(Map<String, String> values) {
    /** Paimon's size of a Parquet row group or an ORC stripe, which wins over the format's own option. */
    public static final String BLOCK_SIZE = "file.block-size";

    public String string(String key, String fallback) {
        return values.getOrDefault(key, fallback).strip();
    }

    /** The value of the first of the keys that is set, with its white space. */
    public String verbatim(String fallback, String... keys) {
        return Stream.of(keys)
                .map(values::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(fallback);
    }

    public boolean flag(String key, boolean fallback) {
        return switch (string(key, String.valueOf(fallback)).toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw invalid(key, "true or false");
        };
    }

    /** A count or a number of bytes, at least 1. */
    public long size(String key, long fallback) {
        if (!values.containsKey(key)) {
            return fallback;
        }
        long size;
        try {
            size = ByteSizes.parse(string(key, ""));
        } catch (IllegalArgumentException | ArithmeticException e) {
            size = 0;
        }
        if (size == 0) {
            throw invalid(key, "a positive number or size");
        }
        return size;
    }

    /** A number above 0 and below 1. */
    public double fraction(String key, double fallback) {
        double fraction;
        try {
            fraction = Double.parseDouble(string(key, String.valueOf(fallback)));
        } catch (NumberFormatException e) {
            fraction = 0;
        }
        if (!(fraction > 0 && fraction < 1)) {
            throw invalid(key, "a number between 0 and 1");
        }
        return fraction;
    }

    /** The error for a codec that the format does not have. */
    public static SkiffException unknownCodec(String format, String codec, String known) {
        return new SkiffException(
                ErrorCode.UNSUPPORTED,
                format + " files cannot be compressed with '" + codec + "': 'file.compression' can be " + known);
    }

    private SkiffException invalid(String key, String expected) {
        return new SkiffException(
                ErrorCode.INVALID_ARGUMENT,
                "The option '" + key + "' must be " + expected + ", not '" + values.get(key) + "'");
    }
}
