package dev.skiff.jdbc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.RangeStream;
import dev.skiff.storage.type.BlobSource;
import dev.skiff.storage.type.BlobValue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A temporary file with the stream that was given for a BLOB. A stream can be read once, and a statement may have to run again.
 * Only its owner can read the file, and it goes when it is closed or the process ends.
 */
final class BlobSpool implements BlobSource, AutoCloseable {
    /** The JDK keeps a native buffer for each thread that is as large as its largest transfer. */
    private static final int STEP = 1 << 18;

    private final Path path;
    private final FileChannel channel;

    private BlobSpool(Path folder) {
        try {
            path = Files.createTempFile(folder, "skiff-blob-", ".tmp");
            channel = FileChannel.open(
                    path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(folder, e);
        }
    }

    /** The bytes that were read already, and the stream's rest up to the stated length. */
    static BlobValue.Range of(byte[] head, InputStream rest, long length, Path folder) {
        BlobSpool spool = new BlobSpool(folder);
        try {
            long size = 0;
            for (byte[] step = head;
                    step.length > 0;
                    step = StreamArguments.atMost(rest, Math.min(STEP, length - size))) {
                spool.append(step);
                size += step.length;
            }
            StreamArguments.checkWhole(size, length);
            return new BlobValue.Range(spool, "", size, 0, size);
        } catch (RuntimeException e) {
            spool.close();
            throw e;
        }
    }

    @Override
    public InputStream openRange(String file, long fileSize, long offset, long length) {
        return new RangeStream(new Content(fileSize), offset, length);
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    private void append(byte[] bytes) {
        try {
            for (int done = 0; done < bytes.length; ) {
                done += channel.write(ByteBuffer.wrap(bytes, done, Math.min(STEP, bytes.length - done)));
            }
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    private static SkiffException failure(Path place, IOException cause) {
        return new SkiffException(ErrorCode.IO_ERROR, "Cannot keep a BLOB's stream in " + place + ": " + cause, cause);
    }

    private final class Content implements InputFile {
        private final long size;

        Content(long size) {
            this.size = size;
        }

        @Override
        public Location location() {
            return Location.of(path);
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public void readFully(long position, byte[] target, int offset, int length) {
            try {
                for (int done = 0; done < length; ) {
                    int read = channel.read(ByteBuffer.wrap(target, offset + done, length - done), position + done);
                    if (read < 0) {
                        throw new IOException("it is cut off");
                    }
                    done += read;
                }
            } catch (IOException e) {
                throw failure(path, e);
            }
        }

        @Override
        public void close() {
            // The channel is the spool's.
        }
    }
}
