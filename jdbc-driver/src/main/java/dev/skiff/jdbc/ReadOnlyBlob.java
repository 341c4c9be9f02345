package dev.skiff.jdbc;

import dev.skiff.storage.type.BlobValue;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.SQLException;

/** A binary value for callers that ask for a Blob. One that lies in a file is read only as far as it is asked for. */
final class ReadOnlyBlob extends Freeable<BlobValue> implements Blob {
    private static final int SEARCH_STEP = 1 << 20;

    ReadOnlyBlob(BlobValue value) {
        super(value);
    }

    @Override
    public long length() throws SQLException {
        return content().length();
    }

    @Override
    public byte[] getBytes(long position, int length) throws SQLException {
        long count = available(position, length);
        return SqlErrors.guard(() -> content().read(position - 1, count));
    }

    @Override
    public InputStream getBinaryStream() throws SQLException {
        return getBinaryStream(1, length());
    }

    @Override
    public InputStream getBinaryStream(long position, long length) throws SQLException {
        if (available(position, length) < length) {
            throw Span.missing(position, length, length());
        }
        return SqlErrors.guard(() -> content().open(position - 1, length));
    }

    /** Latin-1 has one character for each byte, so a search in text finds the same place. */
    @Override
    public long position(byte[] pattern, long start) throws SQLException {
        String sought = new String(SqlErrors.notNull(pattern, "pattern"), StandardCharsets.ISO_8859_1);
        if (start < 1) {
            throw Span.missing(start, pattern.length, length());
        }
        for (long from = start; from <= length() + 1; from += SEARCH_STEP) {
            int found = new String(getBytes(from, SEARCH_STEP + pattern.length), StandardCharsets.ISO_8859_1)
                    .indexOf(sought);
            if (found >= 0) {
                return from + found;
            }
        }
        return -1;
    }

    @Override
    public long position(Blob pattern, long start) throws SQLException {
        return position(SqlErrors.notNull(pattern, "pattern").getBytes(1, (int) pattern.length()), start);
    }

    @Override
    public int setBytes(long position, byte[] source) throws SQLException {
        throw readOnly();
    }

    @Override
    public int setBytes(long position, byte[] source, int offset, int length) throws SQLException {
        throw readOnly();
    }

    @Override
    public OutputStream setBinaryStream(long position) throws SQLException {
        throw readOnly();
    }

    @Override
    public void truncate(long length) throws SQLException {
        throw readOnly();
    }

    /** How many of the bytes from JDBC's position, which counts from 1, there are. */
    private long available(long position, long length) throws SQLException {
        if (position < 1 || position > length() + 1 || length < 0) {
            throw Span.missing(position, length, length());
        }
        return Math.min(length, length() - (position - 1));
    }

    private static SQLException readOnly() {
        return SqlErrors.unsupported("Changing a Blob", "run an UPDATE");
    }
}
