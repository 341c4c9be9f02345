package dev.skiff.sql.transfer;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;

/** A reader's text in UTF-8. Half a surrogate pair, which marks what could not be decoded, becomes a byte that UTF-8 never has. */
final class Utf8Stream extends InputStream {
    private static final int CHARACTERS = 1 << 14;
    private static final byte NO_TEXT = (byte) 0xFF;

    private final Reader text;
    private final CharsetEncoder encoder = StandardCharsets.UTF_8.newEncoder();
    private final CharBuffer characters = CharBuffer.allocate(CHARACTERS);
    private final ByteBuffer bytes = ByteBuffer.allocate(3 * CHARACTERS).limit(0);
    private boolean ended;

    Utf8Stream(Reader text) {
        this.text = text;
    }

    @Override
    public int read() throws IOException {
        return fill() ? bytes.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, bytes.remaining());
        bytes.get(target, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    private boolean fill() throws IOException {
        while (!bytes.hasRemaining() && !ended) {
            ended = text.read(characters) < 0;
            characters.flip();
            bytes.clear();
            while (encoder.encode(characters, bytes, ended).isError()) {
                characters.get();
                bytes.put(NO_TEXT);
            }
            characters.compact();
            bytes.flip();
        }
        return bytes.hasRemaining();
    }
}
