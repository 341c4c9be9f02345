package dev.skiff.storage.format;

import java.io.InputStream;
import org.apache.avro.file.SeekableInput;

/** A file as a stream that can seek. Closing it leaves the file open. */
public final class BufferedInput extends InputStream implements SeekableInput {
    private static final int REMOTE_BUFFER_BYTES = 2 << 20;

    private final MeteredInput file;
    private final byte[] buffer;
    private long bufferStart;
    private long bufferEnd;
    private long position;

    public BufferedInput(MeteredInput file, int localBufferBytes) {
        this.file = file;
        buffer = new byte
                [(int) Math.min(file.size(), file.location().isRemote() ? REMOTE_BUFFER_BYTES : localBufferBytes)];
    }

    @Override
    public void seek(long target) {
        position = target;
    }

    @Override
    public long tell() {
        return position;
    }

    @Override
    public long length() {
        return file.size();
    }

    @Override
    public int read() {
        return fill() ? buffer[(int) (position++ - bufferStart)] & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        if (length == 0 || !fill()) {
            return length == 0 ? 0 : -1;
        }
        int count = (int) Math.min(length, bufferEnd - position);
        System.arraycopy(buffer, (int) (position - bufferStart), target, offset, count);
        position += count;
        return count;
    }

    @Override
    public long skip(long count) {
        long skipped = Math.max(0, Math.min(count, file.size() - position));
        position += skipped;
        return skipped;
    }

    private boolean fill() {
        if (position >= file.size()) {
            return false;
        }
        if (position < bufferStart || position >= bufferEnd) {
            int length = (int) Math.min(buffer.length, file.size() - position);
            file.readFully(position, buffer, 0, length);
            bufferStart = position;
            bufferEnd = position + length;
        }
        return true;
    }
}
