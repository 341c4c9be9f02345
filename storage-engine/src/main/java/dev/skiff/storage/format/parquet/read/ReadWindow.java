package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.format.parquet.encoding.ByteSource;
import dev.skiff.storage.format.parquet.encoding.ValueBuffer;
import dev.skiff.storage.format.parquet.encoding.Words;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.task.MemoryPool;

/** The part of a file that one column is reading. It reads further ahead for as long as no page is passed over, and memory allows. */
final class ReadWindow {
    static final int LEAST_READ_AHEAD = 32 * 1024;

    private final InputFile file;
    private final int maxReadAhead;
    private final MemoryPool.Reservation memory;
    private int readAhead;
    private byte[] data = new byte[0];
    private long start;
    private long end;

    ReadWindow(MeteredInput file, int maxReadAhead) {
        memory = file.newReservation();
        this.file = file;
        this.maxReadAhead = maxReadAhead;
    }

    /** Gives back the memory of a window that is not used again. */
    void release() {
        memory.close();
    }

    boolean holds(long position) {
        return position >= start && position < end;
    }

    /**
     * At least {@code length} bytes from the position, valid until the next call.
     *
     * @param limit where the bytes end that are worth reading ahead
     */
    ByteSource fetch(long position, int length, long limit) {
        if (position < start || position + length > end) {
            boolean continues = position >= start && position <= end;
            readAhead =
                    continues ? Math.min(maxReadAhead, Math.max(maxReadAhead / 8, 2 * readAhead)) : maxReadAhead / 8;
            int size = (int) Math.max(length, Math.min(readAhead, limit - position));
            byte[] target = data;
            if (size > data.length - Words.PADDING) {
                int capacity = ValueBuffer.grownLength(data.length, (long) size + Words.PADDING);
                if (!memory.tryResize(capacity)) {
                    size = Math.max(length, Math.min(size, LEAST_READ_AHEAD));
                    capacity = Math.max(data.length, Math.addExact(size, Words.PADDING));
                    memory.resize(capacity);
                }
                target = capacity > data.length ? new byte[capacity] : data;
                size = (int) Math.max(size, Math.min(Math.min(readAhead, limit - position), capacity - Words.PADDING));
            }
            int kept = continues ? (int) (end - position) : 0;
            if (kept > 0) {
                System.arraycopy(data, (int) (position - start), target, 0, kept);
            }
            data = target;
            start = position;
            end = position + kept;
            file.readFully(end, data, kept, size - kept);
            end = position + size;
        }
        return new ByteSource(data, (int) (position - start), (int) (end - position));
    }
}
