package dev.skiff.storage.type;

import java.util.Arrays;
import java.util.HexFormat;

/** Bytes that compare by content, as unsigned numbers. The array is shared, not copied, and nobody may change it. */
public record Bytes(byte[] array) implements Comparable<Bytes> {
    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(array, other.array);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(array);
    }

    @Override
    public String toString() {
        return "x'" + HexFormat.of().formatHex(array) + "'";
    }
}
