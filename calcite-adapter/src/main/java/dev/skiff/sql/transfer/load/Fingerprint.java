package dev.skiff.sql.transfer.load;

import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.task.TaskContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * What one pass over a file's stored bytes shows of it, and of its start up to an earlier size.
 *
 * @param startEndsLine whether the start is whole lines, so that no value that was read there can have gone on
 */
record Fingerprint(long checksum, long startChecksum, long startLines, boolean startEndsLine) {
    private static final int BUFFER_BYTES = 64 << 10;

    private static final FileOptions AS_STORED = FileOptions.parse(Map.of("compression", "none"), FileOption.Use.LOAD);

    static Fingerprint of(UserFile file, long startBytes, TaskContext context) {
        context.tally().planFileBytes(file.size());
        // Two polynomials give 64 bits, and the processor computes both faster than a disk reads.
        CRC32 low = new CRC32();
        CRC32C high = new CRC32C();
        long startChecksum = 0;
        LineCount lines = new LineCount();
        boolean endsLine = true;
        byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, file.size())];
        try (InputStream stored =
                file.size() == 0 ? InputStream.nullInputStream() : FileContent.open(file, AS_STORED, context)) {
            for (long done = 0; done < file.size(); ) {
                context.checkCancelled();
                long end = done < startBytes ? startBytes : file.size();
                int count = stored.read(buffer, 0, (int) Math.min(buffer.length, end - done));
                if (count < 0) {
                    throw FileLoader.changedWhileRead(file);
                } else if (done < startBytes) {
                    lines.add(buffer, count);
                } else if (done == startBytes && startBytes > 0) {
                    startChecksum = high.getValue() << Integer.SIZE | low.getValue();
                    endsLine = lines.isAtStart() || buffer[0] == '\n' || buffer[0] == '\r';
                }
                low.update(buffer, 0, count);
                high.update(buffer, 0, count);
                done += count;
            }
        } catch (IOException e) {
            throw FileContent.failure(file, e);
        }
        return new Fingerprint(high.getValue() << Integer.SIZE | low.getValue(), startChecksum, lines.count, endsLine);
    }

    /** Counts the lines that have begun. One ends with LF, CR or both. */
    private static final class LineCount {
        private long count;
        private byte last = '\n';

        void add(byte[] bytes, int length) {
            for (int i = 0; i < length; i++) {
                count += last == '\n' || (last == '\r' && bytes[i] != '\n') ? 1 : 0;
                last = bytes[i];
            }
        }

        boolean isAtStart() {
            return last == '\n' || last == '\r';
        }
    }
}
