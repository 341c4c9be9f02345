package dev.skiff.storage.format.orc;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.format.MeteredInput.Span;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.orc.DataReader;
import org.apache.orc.OrcProto;
import org.apache.orc.StripeInformation;
import org.apache.orc.impl.BufferChunk;
import org.apache.orc.impl.BufferChunkList;
import org.apache.orc.impl.InStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives ORC the bytes of stripes. Its own reader asks for one range after another, and for a stripe's footer and index again
 * for each column, which on a remote store is nearly all of a scan's time.
 */
final class StripeBytes implements DataReader {
    private static final int GAP_BYTES = 1024;

    /** Up to this size the index of all columns is fetched as one piece, and cached. */
    private static final int SMALL_INDEX_BYTES = 1 << 20;

    private final MeteredInput input;
    private final InStream.StreamOptions compression;
    private @Nullable StripeInformation stripe;

    StripeBytes(MeteredInput input, InStream.StreamOptions compression) {
        this.input = input;
        this.compression = compression;
    }

    /** ORC reads a stripe's footer before any other part of it. */
    @Override
    public OrcProto.StripeFooter readStripeFooter(StripeInformation next) {
        stripe = next;
        long start = next.getOffset() + next.getIndexLength() + next.getDataLength();
        return input.metadata(
                "stripe footer " + start,
                file -> parseFooter(file.read(start, Math.toIntExact(next.getFooterLength()))),
                footer -> (long) OrcFooter.HEAP_BYTES_PER_STORED_BYTE * footer.getSerializedSize());
    }

    @Override
    public BufferChunkList readFileData(BufferChunkList ranges, boolean direct) {
        List<BufferChunk> missing = new ArrayList<>();
        for (BufferChunk range = ranges.get(); range != null; range = (BufferChunk) range.next) {
            if (!range.hasData() && !fillFromIndex(range)) {
                missing.add(range);
            }
        }
        boolean sideBySide = input.location().isRemote() && missing.size() > 1;
        if (sideBySide) {
            input.prefetch(
                    missing.stream()
                            .map(range -> new Span(range.getOffset(), range.getEnd()))
                            .toList(),
                    GAP_BYTES);
        }
        missing.forEach(range -> range.setChunk(ByteBuffer.wrap(input.read(range.getOffset(), range.getLength()))));
        if (sideBySide) {
            input.prefetch(List.of(), GAP_BYTES);
        }
        return ranges;
    }

    private boolean fillFromIndex(BufferChunk range) {
        StripeInformation current = Objects.requireNonNull(stripe);
        long start = current.getOffset();
        long length = current.getIndexLength();
        if (!input.location().isRemote()
                || length > SMALL_INDEX_BYTES
                || range.getOffset() < start
                || range.getEnd() > start + length) {
            return false;
        }
        byte[] index =
                input.metadata("stripe index " + start, file -> file.read(start, (int) length), bytes -> bytes.length);
        range.setChunk(ByteBuffer.wrap(
                Arrays.copyOfRange(index, (int) (range.getOffset() - start), (int) (range.getEnd() - start))));
        return true;
    }

    private OrcProto.StripeFooter parseFooter(byte[] stored) {
        try {
            InStream footer = InStream.create(
                    "footer", new BufferChunk(ByteBuffer.wrap(stored), 0), 0, stored.length, compression);
            return OrcProto.StripeFooter.parseFrom(InStream.createCodedInputStream(footer));
        } catch (IOException e) {
            throw Corruption.report(input.location(), e);
        }
    }

    @Override
    public InStream.StreamOptions getCompressionOptions() {
        return compression;
    }

    @Override
    public DataReader clone() {
        return new StripeBytes(input, compression);
    }

    // The buffers are plain arrays, and the file is its opener's.

    @Override
    public boolean isTrackingDiskRanges() {
        return false;
    }

    @Override
    @Deprecated
    public void releaseBuffer(ByteBuffer buffer) {}

    @Override
    public void releaseAllBuffers() {}

    @Override
    public void open() {}

    @Override
    public void close() {}
}
