package dev.skiff.jdbc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Reads the streams that setters take. One that ends before its stated length has lost data, and is refused. */
final class StreamArguments {
    static final long TO_THE_END = Long.MAX_VALUE;

    private static final int CHUNK = 8192;

    private StreamArguments() {}

    static byte[] bytes(InputStream stream, long length) {
        byte[] bytes = atMost(stream, length);
        checkWhole(bytes.length, length);
        return bytes;
    }

    static byte[] atMost(InputStream stream, long length) {
        try {
            return stream.readNBytes(StatementOptions.narrow(length));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    static String ascii(InputStream stream, long length) {
        try {
            return StandardCharsets.US_ASCII
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes(stream, length)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new SkiffException(ErrorCode.INVALID_CAST, "The stream is not ASCII; use setCharacterStream", e);
        }
    }

    static String text(Reader stream, long length) {
        StringBuilder text = new StringBuilder();
        char[] chunk = new char[CHUNK];
        try {
            for (int read = 0; read >= 0 && text.length() < length; ) {
                read = stream.read(chunk, 0, (int) Math.min(CHUNK, length - text.length()));
                text.append(chunk, 0, Math.max(read, 0));
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
        checkWhole(text.length(), length);
        return text.toString();
    }

    static void checkWhole(long read, long length) {
        // Programs that do not know the length give the largest int.
        if (read < length && length != Integer.MAX_VALUE && length != TO_THE_END) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "The stream ends after " + read + " of its length of " + length);
        }
    }

    static SkiffException unreadable(IOException cause) {
        return new SkiffException(ErrorCode.IO_ERROR, "Cannot read the stream: " + cause.getMessage(), cause);
    }
}
