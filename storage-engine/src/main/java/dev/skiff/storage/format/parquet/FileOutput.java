package dev.skiff.storage.format.parquet;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** A buffered stream that knows how much it has taken. */
final class FileOutput extends BufferedOutputStream {
    private long position;

    FileOutput(OutputStream file) {
        super(file);
    }

    synchronized long position() {
        return position;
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
}
