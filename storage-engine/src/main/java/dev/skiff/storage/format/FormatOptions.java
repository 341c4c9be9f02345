package dev.skiff.storage.format;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The table options that belong to the file formats. */
public record FormatOptions(Map<String, String> values) {
    /** Paimon's size of a Parquet row group or an ORC stripe, which wins over the format's own option. */
    public static final String BLOCK_SIZE = "file.block-size";

    public String string(String key, String fallback) {
        return values.getOrDefault(key, fallback).strip();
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
        Matcher parts = Pattern.compile("0*([1-9]\\d{0,11})\\s*(?:([kmg])(?:b|i?bibytes|ebibytes)?|b|bytes)?")
                .matcher(string(key, "").toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw invalid(key, "a positive number");
        }
        int shift = parts.group(2) == null ? 0 : 10 * ("kmg".indexOf(parts.group(2)) + 1);
        return Math.min(Long.parseLong(parts.group(1)), Long.MAX_VALUE >> shift) << shift;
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
