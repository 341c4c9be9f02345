package dev.skiff.storage.format;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import java.io.BufferedOutputStream;
import java.io.IOException;

/** A new data file, as a buffered stream that knows how much it has taken. Closing it twice is harmless. */
public final class FileOutput extends BufferedOutputStream {
    /** A remote store's client collects a part of about this size before it sends it. */
    private static final long UPLOAD_BYTES = 8 << 20;

    private final Location file;
    private final MemoryPool.Reservation upload;
    private final long uploadBytes;
    private long position;

    public FileOutput(FileIo io, Location file, TaskContext context) {
        super(io.create(file));
        this.file = file;
        upload = context.memory().newReservation();
        uploadBytes = file.isRemote() ? UPLOAD_BYTES : 0;
    }

    public synchronized long position() {
        return position;
    }

    public SkiffException failure(IOException cause) {
        return new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + file + ": " + cause.getMessage(), cause);
    }

    @Override
    public synchronized void write(int value) throws IOException {
        super.write(value);
        position++;
    }

    @Override
    public synchronized void write(byte[] bytes, int from, int length) throws IOException {
        if (position + length > upload.bytes()) {
            upload.resize(Math.min(uploadBytes, 2 * (position + length)));
        }
        super.write(bytes, from, length);
        position += length;
    }

    @Override
    public void close() {
        try (upload) {
            super.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
