package dev.skiff.storage.fs;

/** An open file, read by position. Several threads may read it at once. */
public interface InputFile extends AutoCloseable {
    Location location();

    long size();

    /** Fills the range of {@code target}; a file that ends too early is reported as corrupt. */
    void readFully(long position, byte[] target, int offset, int length);

    default byte[] read(long position, int length) {
        byte[] bytes = new byte[length];
        readFully(position, bytes, 0, length);
        return bytes;
    }

    @Override
    void close();
}
