package dev.skiff.storage.write;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Interrupts;
import dev.skiff.storage.fs.Location;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * One temporary file, as a file system that a format can write and read. Only its owner may open it, and the operating system
 * removes it when it is closed, also if the process is killed.
 */
final class ScratchFile extends ForwardingFileIo {
    /** The JDK keeps a native buffer for each thread that is as large as its largest transfer. */
    private static final int MAX_TRANSFER = 1 << 18;

    private final Location location;
    private final FileChannel channel;

    ScratchFile(Path folder) {
        try {
            Path path = Files.createTempFile(folder, "skiff-rows-", ".tmp");
            location = Location.of(path);
            channel = FileChannel.open(
                    path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(Location.of(folder), e);
        }
    }

    Location location() {
        return location;
    }

    @Override
    protected FileIo next(Location other) {
        throw new IllegalStateException("A temporary file can only be written, read and deleted");
    }

    @Override
    public FileIo holderOf(Location file) {
        return this;
    }

    @Override
    public OutputStream create(Location file) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value});
            }

            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                for (int done = 0; done < length; ) {
                    done += channel.write(ByteBuffer.wrap(bytes, from + done, Math.min(MAX_TRANSFER, length - done)));
                }
            }
        };
    }

    @Override
    public InputFile open(Location file, long size) {
        return new InputFile() {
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
                    for (int done = 0; done < length; ) {
                        int read = channel.read(
                                ByteBuffer.wrap(target, offset + done, Math.min(MAX_TRANSFER, length - done)),
                                position + done);
                        if (read < 0) {
                            throw new EOFException("the file was cut short");
                        }
                        done += read;
                    }
                } catch (IOException e) {
                    throw failure(location, e);
                }
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void delete(Location file) {
        try {
            channel.close();
        } catch (IOException e) {
            throw failure(location, e);
        }
    }

    private static SkiffException failure(Location place, IOException cause) {
        return Interrupts.caused(cause)
                ? Interrupts.cancelled(place, cause)
                : new SkiffException(
                        ErrorCode.IO_ERROR,
                        "The write needs more than its memory budget, and cannot use the temporary " + place + ": "
                                + cause,
                        cause);
    }
}
