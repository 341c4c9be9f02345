package dev.skiff.storage.fs;

import dev.skiff.storage.error.SkiffException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** A range of a file as a stream. It lets go of the file at the range's end, since not every caller closes a stream. */
public final class RangeStream extends InputStream {
    private static final int LOCAL_STEP = 64 << 10;

    /** A request to a remote store costs as much as megabytes do. */
    private static final int REMOTE_STEP = 4 << 20;

    private final InputFile file;
    private final long end;
    private final byte[] buffer;
    private long fetched;
    private int next;
    private int filled;
    private boolean closed;

    public RangeStream(InputFile file, long offset, long length) {
        this.file = file;
        fetched = offset;
        end = offset + length;
        buffer = new byte[(int) Math.min(length, file.location().isRemote() ? REMOTE_STEP : LOCAL_STEP)];
    }

    @Override
    public int read() throws IOException {
        return fill() ? buffer[next++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, target.length);
        if (length == 0 || !fill()) {
            return length == 0 ? 0 : -1;
        }
        int count = Math.min(length, filled - next);
        System.arraycopy(buffer, next, target, offset, count);
        next += count;
        return count;
    }

    @Override
    public long skip(long count) {
        int buffered = (int) Math.max(0, Math.min(count, filled - next));
        long beyond = Math.max(0, Math.min(count - buffered, end - fetched));
        next += buffered;
        fetched += beyond;
        return buffered + beyond;
    }

    @Override
    public int available() {
        return filled - next;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            file.close();
        }
    }

    private boolean fill() throws IOException {
        if (next == filled && fetched < end) {
            if (closed) {
                throw new IOException("The stream is closed");
            }
            int count = (int) Math.min(buffer.length, end - fetched);
            try {
                file.readFully(fetched, buffer, 0, count);
            } catch (SkiffException e) {
                throw new IOException(e.getMessage(), e);
            }
            next = 0;
            filled = count;
            fetched += count;
        }
        if (fetched == end) {
            close();
        }
        return next < filled;
    }
}
