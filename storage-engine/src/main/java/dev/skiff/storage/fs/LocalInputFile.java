package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** An open file on the local disk. */
record LocalInputFile(Location location, long size, FileChannel channel) implements InputFile {
    /** The JDK copies through a native buffer as large as the request, and keeps that buffer for the thread's life. */
    private static final int MAX_REQUEST = 256 * 1024;

    @Override
    public void readFully(long position, byte[] target, int offset, int length) {
        try {
            int done = 0;
            while (done < length) {
                int read = channel.read(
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
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw LocalFileIo.failure("close", location, e);
        }
    }
}
