package dev.skiff.jdbc;

import java.sql.SQLException;

/** A part of an array or a large object, counted from 0 and without its end. */
record Span(int from, int to) {
    /** From JDBC's position, which counts from 1, and a length, which may reach past the end. */
    static Span of(long position, long length, int size) throws SQLException {
        if (position < 1 || position > size + 1L || length < 0) {
            throw missing(position, length, size);
        }
        int from = (int) position - 1;
        return new Span(from, from + (int) Math.min(length, size - from));
    }

    /** As {@link #of}, but the whole part must exist. */
    static Span within(long position, long length, int size) throws SQLException {
        Span span = of(position, length, size);
        if (span.to - span.from < length) {
            throw missing(position, length, size);
        }
        return span;
    }

    static SQLException missing(long position, long length, long size) {
        return SqlErrors.invalidArgument(
                "A value of length " + size + " has no part of length " + length + " at position " + position);
    }
}
