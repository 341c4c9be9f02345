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
            int least = Math.max(length, LEAST_READ_AHEAD);
            while (size > least && !memory.tryResize(capacityFor(size))) {
                size = Math.max(least, size / 2);
            }
            int capacity = capacityFor(size);
            memory.resize(capacity);
            byte[] target = capacity == data.length ? data : new byte[capacity];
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

    private int capacityFor(int size) {
        long needed = (long) size + Words.PADDING;
        return needed <= data.length ? data.length : ValueBuffer.grownLength(data.length, needed);
    }
}
