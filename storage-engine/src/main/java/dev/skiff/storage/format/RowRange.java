package dev.skiff.storage.format;

/** The rows of a file from {@code start} up to, but not including, {@code end}. */
public record RowRange(long start, long end) {
    public long length() {
        return end - start;
    }
}
