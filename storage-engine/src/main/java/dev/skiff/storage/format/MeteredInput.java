package dev.skiff.storage.format;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.Tally;
import org.jspecify.annotations.Nullable;

/**
 * A data file as one thread reads it. It counts what is read, and fetches the file's end only once: that is where
 * footers and indexes are, and it is all of a small file.
 */
public final class MeteredInput implements InputFile {
    private static final int TAIL_BYTES = 64 * 1024;

    private final InputFile file;
    private final Tally tally;
    private final long tailStart;
    private byte @Nullable [] tail;

    public MeteredInput(FileIo io, Location location, long size, Tally tally) {
        this.file = io.open(location, size);
        this.tally = tally;
        this.tailStart = Math.max(0, size - TAIL_BYTES);
        tally.add(Tally.Counter.DATA_FILES_OPENED, 1);
    }

    @Override
    public Location location() {
        return file.location();
    }

    /** Whether each request costs as much as megabytes do. */
    public boolean isRemote() {
        return location().path().contains("://");
    }

    @Override
    public long size() {
        return file.size();
    }

    @Override
    public byte[] read(long position, int length) {
        checkInside(position, length);
        return InputFile.super.read(position, length);
    }

    @Override
    public void readFully(long position, byte[] target, int offset, int length) {
        checkInside(position, length);
        if (position < tailStart) {
            file.readFully(position, target, offset, length);
            tally.add(Tally.Counter.BYTES_READ, length);
            return;
        }
        if (tail == null) {
            tail = file.read(tailStart, (int) (size() - tailStart));
            tally.add(Tally.Counter.BYTES_READ, tail.length);
        }
        System.arraycopy(tail, (int) (position - tailStart), target, offset, length);
    }

    @Override
    public void close() {
        file.close();
    }

    private void checkInside(long position, int length) {
        Corruption.check(
                position >= 0 && length >= 0 && position <= size() - length, "it points to bytes outside itself");
    }
}
