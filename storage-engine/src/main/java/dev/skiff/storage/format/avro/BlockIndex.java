package dev.skiff.storage.format.avro;

import dev.skiff.storage.format.BlockRows;
import dev.skiff.storage.format.Corruption;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * What the header of an Avro file says, where its blocks are, and which rows they hold. Avro keeps no index, so this comes
 * from walking the blocks' headers, which also proves every length before anything is allocated for it.
 */
public final class BlockIndex {
    private final Map<String, String> header;
    private final long[] starts;
    private final int[] lengths;
    private final BlockRows blocks;

    private BlockIndex(Map<String, String> header, long[] starts, int[] lengths, BlockRows blocks) {
        this.header = header;
        this.starts = starts;
        this.lengths = lengths;
        this.blocks = blocks;
    }

    public static <I extends InputStream & SeekableInput> BlockIndex scan(I file) {
        BinaryDecoder decoder = DecoderFactory.get().directBinaryDecoder(file, null);
        LongStream.Builder starts = LongStream.builder();
        IntStream.Builder lengths = IntStream.builder();
        LongStream.Builder firstRows = LongStream.builder().add(0);
        try {
            Map<String, String> header = readHeader(file, decoder);
            byte[] marker = readFixed(decoder, DataFileConstants.SYNC_SIZE);
            for (long rows = 0; file.tell() < file.length(); ) {
                long count = decoder.readLong();
                int length = readLength(file, decoder);
                long start = file.tell();
                file.seek(start + length);
                Corruption.check(
                        count >= 0
                                && count <= Integer.MAX_VALUE
                                && Arrays.equals(file.readNBytes(marker.length), marker),
                        "a block does not end where it says");
                if (count > 0) {
                    rows += count;
                    starts.add(start);
                    lengths.add(length);
                    firstRows.add(rows);
                }
            }
            return new BlockIndex(
                    header,
                    starts.build().toArray(),
                    lengths.build().toArray(),
                    new BlockRows(firstRows.build().toArray()));
        } catch (IOException e) {
            throw new UncheckedIOException("it is cut off or no Avro file", e);
        }
    }

    long heapBytes() {
        return 512 + header.values().stream().mapToLong(String::length).sum() + 20L * starts.length;
    }

    /** As JSON. */
    public String schema() {
        return header.getOrDefault(DataFileConstants.SCHEMA, "null");
    }

    String codec() {
        return header.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC);
    }

    public BlockRows blocks() {
        return blocks;
    }

    public int blockCount() {
        return starts.length;
    }

    public int rows(int block) {
        return blocks.rowsIn(block);
    }

    /** Reads a block from the file that was scanned, and decompresses it. */
    public <I extends InputStream & SeekableInput> ByteBuffer read(I file, int block) throws IOException {
        byte[] stored = new byte[lengths[block]];
        file.seek(starts[block]);
        file.readNBytes(stored, 0, stored.length);
        return ByteBuffer.wrap(AvroCodec.decompress(codec(), stored, 0, stored.length));
    }

    private static Map<String, String> readHeader(SeekableInput file, BinaryDecoder decoder) throws IOException {
        Corruption.check(
                Arrays.equals(readFixed(decoder, DataFileConstants.MAGIC.length), DataFileConstants.MAGIC),
                "it does not start as an Avro file does");
        Map<String, String> header = new HashMap<>();
        for (long entries = decoder.readMapStart(); entries > 0; entries = decoder.mapNext()) {
            for (long i = 0; i < entries; i++) {
                header.put(readText(file, decoder), readText(file, decoder));
            }
        }
        return header;
    }

    private static String readText(SeekableInput file, BinaryDecoder decoder) throws IOException {
        return new String(readFixed(decoder, readLength(file, decoder)), StandardCharsets.UTF_8);
    }

    private static int readLength(SeekableInput file, BinaryDecoder decoder) throws IOException {
        long length = decoder.readLong();
        Corruption.check(
                length >= 0 && length <= file.length() - file.tell(), "it is cut off, or a length in it is wrong");
        return Math.toIntExact(length);
    }

    private static byte[] readFixed(BinaryDecoder decoder, int length) throws IOException {
        byte[] bytes = new byte[length];
        decoder.readFixed(bytes);
        return bytes;
    }
}
