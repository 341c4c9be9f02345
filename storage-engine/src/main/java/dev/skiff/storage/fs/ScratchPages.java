package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one temporary file, which is made when the first is written. It is no {@link SpillFile}, whose channel an interrupt
 * of one statement would close for all. Where the system allows, the file has no name, so that a killed process leaves nothing.
 */
final class ScratchPages implements AutoCloseable {
    static final int SIZE = 4096;

    private final Path folder;
    private final BitSet used = new BitSet();
    private @Nullable RandomAccessFile file;
    private @Nullable Path leftToDelete;
    private boolean closed;

    ScratchPages(Path folder) {
        this.folder = folder;
    }

    /** Stores the bytes, and returns their pages. */
    synchronized int[] write(byte[] bytes, int length) {
        int[] pages = new int[(length + SIZE - 1) / SIZE];
        for (int i = 0; i < pages.length; i++) {
            pages[i] = used.nextClearBit(i == 0 ? 0 : pages[i - 1] + 1);
        }
        transfer(pages, 0, length, (target, done, count) -> target.write(bytes, done, count));
        for (int page : pages) {
            used.set(page);
        }
        return pages;
    }

    synchronized void read(int[] pages, long position, byte[] target, int offset, int length) {
        transfer(pages, position, length, (source, done, count) -> source.readFully(target, offset + done, count));
    }

    /** The disk gets back what is free at the file's end; the rest is used again. */
    synchronized void free(int[] pages) {
        int before = used.length();
        for (int page : pages) {
            used.clear(page);
        }
        try {
            if (file != null && !closed && used.length() < before) {
                file.setLength((long) used.length() * SIZE);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private interface Transfer {
        void run(RandomAccessFile file, int done, int count) throws IOException;
    }

    /** Pages that follow one another in the file take one call. */
    private void transfer(int[] pages, long position, int length, Transfer transfer) {
        try {
            for (int done = 0; done < length; ) {
                int first = (int) ((position + done) / SIZE);
                int within = (int) ((position + done) % SIZE);
                int count = Math.min(SIZE - within, length - done);
                for (int next = first + 1; done + count < length && pages[next] == pages[next - 1] + 1; next++) {
                    count += Math.min(SIZE, length - done - count);
                }
                file().seek((long) pages[first] * SIZE + within);
                transfer.run(file(), done, count);
                done += count;
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private RandomAccessFile file() throws IOException {
        if (closed) {
            throw new IOException("the connection is closed");
        }
        if (file == null) {
            Path path = Files.createTempFile(folder, "skiff-temporary-", ".tmp");
            file = new RandomAccessFile(path.toFile(), "rw");
            leftToDelete = path.toFile().delete() ? null : path;
        }
        return file;
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            if (file != null) {
                file.close();
            }
            if (leftToDelete != null) {
                Files.deleteIfExists(leftToDelete);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private SkiffException failure(IOException cause) {
        return new SkiffException(
                ErrorCode.IO_ERROR, "Cannot keep temporary tables and views in " + folder + ": " + cause, cause);
    }
}
