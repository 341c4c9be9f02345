package dev.skiff.storage.format.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Steps through the lines of a stream. If the delimiter is LF, CR or CRLF, each of the three ends a line. */
final class Lines implements AutoCloseable {
    static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final int BUFFER_BYTES = 64 * 1024;

    private final InputStream in;
    private final boolean usual;
    private final byte[] delimiter;
    private byte[] buffer = new byte[BUFFER_BYTES];
    private long bufferOffset;
    private int filled;
    private boolean exhausted;
    private int start;
    private int end;
    private int next;

    Lines(InputStream in, String delimiter) {
        this.in = in;
        usual = isUsual(delimiter);
        this.delimiter = (usual ? "\r\n" : delimiter).getBytes(StandardCharsets.UTF_8);
    }

    /** Whether a line that ends with the text would be cut short. */
    static boolean hasBreak(String text, String delimiter) {
        return isUsual(delimiter)
                ? text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0
                : (text + delimiter).indexOf(delimiter) < text.length();
    }

    /** The number of bytes before the next line. */
    long offset() {
        return bufferOffset + next;
    }

    /** Goes forward to where a line starts. */
    void skipTo(long offset) throws IOException {
        long unread = offset - bufferOffset - filled;
        if (unread > 0) {
            in.skipNBytes(unread);
            bufferOffset = offset;
            filled = 0;
        }
        next = (int) (offset - bufferOffset);
    }

    /** Moves to the next line; false if there is none. */
    boolean advance() throws IOException {
        start = next;
        for (int at = start; ; at++) {
            while (!exhausted && filled - at < delimiter.length) {
                at -= start;
                refill();
            }
            int width = at == filled ? 0 : breakAt(at);
            if (width > 0 || at == filled) {
                end = at;
                next = at + width;
                return next > start;
            }
        }
    }

    String text() {
        String line = new String(buffer, start, end - start, StandardCharsets.UTF_8);
        return usual && bufferOffset + start == 0 && line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private static boolean isUsual(String delimiter) {
        return delimiter.equals("\n") || delimiter.equals("\r") || delimiter.equals("\r\n");
    }

    /** The length of the line break that starts there, or 0. */
    private int breakAt(int at) {
        if (buffer[at] == delimiter[0]
                && Arrays.equals(buffer, at, Math.min(filled, at + delimiter.length), delimiter, 0, delimiter.length)) {
            return delimiter.length;
        }
        return usual && (buffer[at] == '\n' || buffer[at] == '\r') ? 1 : 0;
    }

    /** Moves the current line to the buffer's start, and reads on. */
    private void refill() throws IOException {
        System.arraycopy(buffer, start, buffer, 0, filled - start);
        bufferOffset += start;
        filled -= start;
        start = 0;
        if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.multiplyExact(buffer.length, 2));
        }
        filled += in.readNBytes(buffer, filled, buffer.length - filled);
        exhausted = filled < buffer.length;
    }
}
