package dev.skiff.jdbc;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.SQLException;
import java.util.Arrays;

/** A binary value for callers that ask for a Blob. */
final class ReadOnlyBlob extends Freeable<byte[]> implements Blob {
    ReadOnlyBlob(byte[] bytes) {
        super(bytes);
    }

    @Override
    public long length() throws SQLException {
        return content().length;
    }

    @Override
    public byte[] getBytes(long position, int length) throws SQLException {
        Span span = Span.of(position, length, content().length);
        return Arrays.copyOfRange(content(), span.from(), span.to());
    }

    @Override
    public InputStream getBinaryStream() throws SQLException {
        return new ByteArrayInputStream(content());
    }

    @Override
    public InputStream getBinaryStream(long position, long length) throws SQLException {
        Span span = Span.within(position, length, content().length);
        return new ByteArrayInputStream(content(), span.from(), span.to() - span.from());
    }

    /** Latin-1 has one character for each byte, so a search in text finds the same place. */
    @Override
    public long position(byte[] pattern, long start) throws SQLException {
        return new ReadOnlyClob(new String(content(), StandardCharsets.ISO_8859_1))
                .position(new String(SqlErrors.notNull(pattern, "pattern"), StandardCharsets.ISO_8859_1), start);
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

    private static SQLException readOnly() {
        return SqlErrors.unsupported("Changing a Blob", "run an UPDATE");
    }
}
