package dev.skiff.storage.format;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import java.io.BufferedOutputStream;
import java.io.IOException;

/** A new data file, as a buffered stream that knows how much it has taken. Closing it twice is harmless. */
public final class FileOutput extends BufferedOutputStream {
    private final Location file;
    private long position;

    public FileOutput(FileIo io, Location file) {
        super(io.create(file));
        this.file = file;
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
        super.write(bytes, from, length);
        position += length;
    }

    @Override
    public void close() {
        try {
            super.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
