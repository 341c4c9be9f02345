package dev.skiff.sql.transfer;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.task.MemoryPool;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * A remote file from its start to its end. It is fetched in ranges, each of which can be tried again. They start small,
 * since a reader may want only the first lines, and grow as far as the memory budget allows.
 */
final class RemoteStream extends InputStream {
    private static final int FIRST_RANGE = 64 << 10;
    private static final int LARGEST_RANGE = 8 << 20;

    private final UserFile file;
    private final InputFile input;
    private final MemoryPool.Reservation memory;
    private ByteBuffer range = ByteBuffer.allocate(FIRST_RANGE).limit(0);
    private long fetched;

    RemoteStream(UserFile file, MemoryPool pool) {
        this.file = file;
        input = file.io().open(file.location(), file.size());
        memory = pool.newReservation();
    }

    @Override
    public int read() {
        return fill() ? Byte.toUnsignedInt(range.get()) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, range.remaining());
        range.get(target, offset, count);
        return count;
    }

    /** The JDK's gzip reader looks for a further member only if this says that there is more. */
    @Override
    public int available() {
        return (int) Math.min(Integer.MAX_VALUE, range.remaining() + file.size() - fetched);
    }

    @Override
    public void close() {
        memory.close();
        input.close();
    }

    private boolean fill() {
        long rest = file.size() - fetched;
        if (range.hasRemaining() || rest == 0) {
            return range.hasRemaining();
        }
        int wanted = (int) Math.min(Math.min(rest, LARGEST_RANGE), 4 * fetched);
        if (wanted > range.capacity() && memory.tryResize(wanted)) {
            range = ByteBuffer.allocate(wanted);
        }
        int length = (int) Math.min(rest, range.capacity());
        input.readFully(fetched, range.array(), 0, length);
        fetched += length;
        // Of a file that has grown since it was found, only the beginning would be read.
        if (fetched == file.size()
                && file.io()
                        .status(file.location())
                        .filter(now -> now.size() == file.size())
                        .isEmpty()) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot read " + file + ": it was replaced meanwhile");
        }
        range.position(0).limit(length);
        return true;
    }
}
