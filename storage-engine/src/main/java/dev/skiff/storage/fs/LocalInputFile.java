package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** An open file on the local disk. An interrupt of one reader closes the channel of all, so the others open it again. */
final class LocalInputFile implements InputFile {
    /** The JDK copies through a native buffer as large as the request, and keeps that buffer for the thread's life. */
    private static final int MAX_REQUEST = 256 * 1024;

    private final Location location;
    private final long size;
    private final Path path;
    private volatile FileChannel channel;
    private boolean closed;

    LocalInputFile(Location location, long size, Path path) throws IOException {
        this.location = location;
        this.size = size;
        this.path = path;
        channel = FileChannel.open(path);
    }

    @Override
    public Location location() {
        return location;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public void readFully(long position, byte[] target, int offset, int length) {
        try {
            int done = 0;
            while (done < length) {
                int read = readSome(
                        ByteBuffer.wrap(target, offset + done, Math.min(length - done, MAX_REQUEST)), position + done);
                if (read < 0) {
                    throw new SkiffException(
                            ErrorCode.CORRUPT_FILE,
                            "The file " + location + " is cut off: it has " + channel.size() + " of " + size
                                    + " bytes");
                }
                done += read;
            }
        } catch (IOException e) {
            throw LocalFileIo.failure("read", location, e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            channel.close();
        } catch (IOException e) {
            throw LocalFileIo.failure("close", location, e);
        }
    }

    /** Returns 0 if the read has to be tried again. */
    private int readSome(ByteBuffer target, long position) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw Interrupts.cancelled(location, null);
        }
        try {
            return channel.read(target, position);
        } catch (ClosedByInterruptException e) {
            throw e;
        } catch (ClosedChannelException e) {
            reopen(e);
            return 0;
        }
    }

    private synchronized void reopen(ClosedChannelException cause) throws IOException {
        if (closed) {
            throw cause;
        }
        if (!channel.isOpen()) {
            channel = FileChannel.open(path);
        }
    }
}
