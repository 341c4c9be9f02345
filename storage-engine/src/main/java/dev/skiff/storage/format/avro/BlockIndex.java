package dev.skiff.storage.format.avro;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.MeteredInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Where a file's blocks are, and which rows they hold. Avro keeps no index, so this comes from walking the blocks' headers,
 * which also proves every length that the library will allocate for.
 */
final class BlockIndex {
    private static final int HEADER_BUFFER_BYTES = 256;

    private final long[] starts;
    private final long[] firstRows;

    private BlockIndex(long[] starts, long[] firstRows) {
        this.starts = starts;
        this.firstRows = firstRows;
    }

    static BlockIndex scan(MeteredInput file) {
        BufferedInput input = new BufferedInput(file, HEADER_BUFFER_BYTES);
        BinaryDecoder decoder = DecoderFactory.get().directBinaryDecoder(input, null);
        LongStream.Builder starts = LongStream.builder();
        LongStream.Builder firstRows = LongStream.builder().add(0);
        try {
            byte[] marker = skipFileHeader(input, decoder);
            for (long rows = 0; input.tell() < file.size(); ) {
                long start = input.tell();
                long count = decoder.readLong();
                skipBytes(input, decoder);
                Corruption.check(
                        count >= 0
                                && count <= Integer.MAX_VALUE
                                && Arrays.equals(input.readNBytes(marker.length), marker),
                        "a block does not end where it says");
                if (count > 0) {
                    rows += count;
                    starts.add(start);
                    firstRows.add(rows);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("it is cut off or no Avro file", e);
        }
        return new BlockIndex(starts.build().toArray(), firstRows.build().toArray());
    }

    long heapBytes() {
        return 512 + 16L * starts.length;
    }

    long rowCount() {
        return firstRows[starts.length];
    }

    long start(int block) {
        return starts[block];
    }

    long firstRow(int block) {
        return firstRows[block];
    }

    int rows(int block) {
        return (int) (firstRows[block + 1] - firstRows[block]);
    }

    int blockWith(long row) {
        int found = Arrays.binarySearch(firstRows, row);
        return found >= 0 ? found : -found - 2;
    }

    /** Returns the marker that follows each block. */
    private static byte[] skipFileHeader(BufferedInput input, BinaryDecoder decoder) throws IOException {
        Corruption.check(
                Arrays.equals(input.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC),
                "it does not start as an Avro file does");
        for (long entries = decoder.readMapStart(); entries > 0; entries = decoder.mapNext()) {
            for (long i = 0; i < 2 * entries; i++) {
                skipBytes(input, decoder);
            }
        }
        byte[] marker = new byte[DataFileConstants.SYNC_SIZE];
        decoder.readFixed(marker);
        return marker;
    }

    private static void skipBytes(BufferedInput input, BinaryDecoder decoder) throws IOException {
        long length = decoder.readLong();
        Corruption.check(
                length >= 0 && length <= input.length() - input.tell(), "it is cut off, or a length in it is wrong");
        input.seek(input.tell() + length);
    }
}
