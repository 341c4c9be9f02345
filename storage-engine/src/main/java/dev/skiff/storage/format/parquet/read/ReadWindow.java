package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.parquet.encoding.ByteSource;
import dev.skiff.storage.format.parquet.encoding.ValueBuffer;
import dev.skiff.storage.format.parquet.encoding.Words;
import dev.skiff.storage.fs.InputFile;

/** The part of a file that one column is reading. It reads further ahead for as long as no page is passed over. */
final class ReadWindow {
    private final InputFile file;
    private final int maxReadAhead;
    private int readAhead;
    private byte[] data = new byte[0];
    private long start;
    private long end;

    ReadWindow(InputFile file, int maxReadAhead) {
        this.file = file;
        this.maxReadAhead = maxReadAhead;
    }

    boolean holds(long position) {
        return position >= start && position < end;
    }

    /**
     * At least {@code length} bytes from the position, valid until the next call.
     *
     * @param limit where the bytes end that are worth reading ahead
     */
    ByteSource fetch(long position, int length, long limit) {
        if (position < start || position + length > end) {
            boolean continues = position >= start && position <= end;
            readAhead =
                    continues ? Math.min(maxReadAhead, Math.max(maxReadAhead / 8, 2 * readAhead)) : maxReadAhead / 8;
            int size = (int) Math.max(length, Math.min(readAhead, limit - position));
            int kept = continues ? (int) (end - position) : 0;
            byte[] target = data.length - Words.PADDING >= size
                    ? data
                    : new byte[ValueBuffer.grownLength(data.length, (long) size + Words.PADDING)];
            if (kept > 0) {
                System.arraycopy(data, (int) (position - start), target, 0, kept);
            }
            data = target;
            start = position;
            end = position + kept;
            file.readFully(end, data, kept, size - kept);
            end = position + size;
        }
        return new ByteSource(data, (int) (position - start), (int) (end - position));
    }
}
