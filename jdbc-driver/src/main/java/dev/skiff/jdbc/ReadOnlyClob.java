package dev.skiff.jdbc;

import dev.skiff.storage.error.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.SQLException;

/** A string for callers that ask for a Clob. */
final class ReadOnlyClob extends Freeable<String> implements NClob {
    ReadOnlyClob(String text) {
        super(text);
    }

    @Override
    public long length() throws SQLException {
        return content().length();
    }

    @Override
    public String getSubString(long position, int length) throws SQLException {
        Span span = Span.of(position, length, content().length());
        return content().substring(span.from(), span.to());
    }

    @Override
    public Reader getCharacterStream() throws SQLException {
        return new StringReader(content());
    }

    @Override
    public Reader getCharacterStream(long position, long length) throws SQLException {
        Span span = Span.within(position, length, content().length());
        return new StringReader(content().substring(span.from(), span.to()));
    }

    @Override
    public InputStream getAsciiStream() throws SQLException {
        if (!StandardCharsets.US_ASCII.newEncoder().canEncode(content())) {
            throw SqlErrors.of(ErrorCode.INVALID_CAST, "The text is not ASCII; use getCharacterStream", null);
        }
        return new ByteArrayInputStream(content().getBytes(StandardCharsets.US_ASCII));
    }

    @Override
    public long position(String pattern, long start) throws SQLException {
        int found = content()
                .indexOf(
                        SqlErrors.notNull(pattern, "pattern"),
                        Span.of(start, 0, content().length()).from());
        return found < 0 ? -1 : found + 1;
    }

    @Override
    public long position(Clob pattern, long start) throws SQLException {
        return position(SqlErrors.notNull(pattern, "pattern").getSubString(1, (int) pattern.length()), start);
    }

    @Override
    public int setString(long position, String source) throws SQLException {
        throw readOnly();
    }

    @Override
    public int setString(long position, String source, int offset, int length) throws SQLException {
        throw readOnly();
    }

    @Override
    public OutputStream setAsciiStream(long position) throws SQLException {
        throw readOnly();
    }

    @Override
    public Writer setCharacterStream(long position) throws SQLException {
        throw readOnly();
    }

    @Override
    public void truncate(long length) throws SQLException {
        throw readOnly();
    }

    @Override
    String text(String text) {
        return text;
    }

    private static SQLException readOnly() {
        return SqlErrors.unsupported("Changing a Clob", "run an UPDATE");
    }
}
