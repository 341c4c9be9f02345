package dev.skiff.storage.type;

import java.util.Locale;

/** Sizes as Paimon's options spell them. */
public final class ByteSizes {
    private ByteSizes() {}

    /**
     * The bytes that a text such as {@code 128 mb} stands for.
     *
     * @throws IllegalArgumentException if it is no size
     * @throws ArithmeticException if it is too large
     */
    public static long parse(String text) {
        int digits = (int) text.chars().takeWhile(c -> c >= '0' && c <= '9').count();
        int shift = switch (text.substring(digits).strip().toLowerCase(Locale.ROOT)) {
            case "", "b", "bytes" -> 0;
            case "k", "kb", "kibibytes" -> 10;
            case "m", "mb", "mebibytes" -> 20;
            case "g", "gb", "gibibytes" -> 30;
            case "t", "tb", "tebibytes" -> 40;
            default -> throw new IllegalArgumentException(text);
        };
        return Math.multiplyExact(Long.parseLong(text.substring(0, digits)), 1L << shift);
    }
}
