package dev.skiff.storage.format.orc;

import dev.skiff.storage.format.MeteredInput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.orc.DataReader;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.BufferChunkList;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.impl.SchemaEvolution;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.TreeReaderFactory;
import org.apache.orc.impl.reader.StripePlanner;
import org.apache.orc.impl.reader.tree.TypeReader;
import org.apache.orc.storage.common.io.DiskRangeList;
import org.jspecify.annotations.Nullable;

/**
 * The parts of ORC's record reader, for one file. The whole would choose its rows only by a condition, move all columns
 * together, and hang on some damaged files.
 */
final class StripeSource implements AutoCloseable {
    private final ReaderImpl file;
    private final OrcFooter footer;
    private final MeteredInput input;
    private final InStream.StreamOptions compression;
    private final DataReader bytes;
    private final TreeReaderFactory.ReaderContext decoding;

    StripeSource(ReaderImpl file, OrcFooter footer, MeteredInput input) {
        this.file = file;
        this.footer = footer;
        this.input = input;
        compression = footer.compression();
        // Asking for the file's own calendar leaves its dates and times as they are stored.
        boolean proleptic = file.writerUsedProlepticGregorian();
        decoding = new TreeReaderFactory.ReaderContext()
                .setSchemaEvolution(new SchemaEvolution(file.getSchema(), null, file.options()))
                .fileFormat(file.getFileVersion())
                .useUTCTimestamp(true)
                .setProlepticGregorian(proleptic, proleptic)
                .setEncryption(file.getEncryption());
        bytes = new StripeBytes(input, compression);
    }

    boolean isRemote() {
        return input.location().isRemote();
    }

    List<OrcProto.StripeStatistics> stripeStatistics() throws IOException {
        return footer.stripeStatistics(input);
    }

    /** What was fetched of the columns, and about two streams for each of their parts, each with a chunk decompressed. */
    long heapBytes(BufferChunkList fetched, List<TypeDescription> columns) {
        long stored = 0;
        for (DiskRangeList part = fetched.get(); part != null; part = part.next) {
            stored += part.getLength();
        }
        long streams = columns.stream()
                .mapToLong(column -> 2L * (column.getMaximumId() - column.getId() + 1))
                .sum();
        return stored + (compression.getCodec() == null ? 0 : streams * compression.getBufferSize());
    }

    TypeReader decoderOf(TypeDescription column) throws IOException {
        return TreeReaderFactory.createTreeReader(column, decoding);
    }

    /** The zone of the writer, or the empty string if the stripe has none. */
    String zoneOf(Stripe stripe) throws IOException {
        return bytes.readStripeFooter(stripe.stored()).getWriterTimezone();
    }

    /** Reads the stripe's footer, and returns what fetches the indexes and streams of these top-level columns. */
    StripePlanner open(Stripe stripe, List<TypeDescription> columns) throws IOException {
        TypeDescription schema = file.getSchema();
        boolean[] included = new boolean[schema.getMaximumId() + 1];
        columns.forEach(column -> Arrays.fill(included, column.getId(), column.getMaximumId() + 1, true));
        StripePlanner planner =
                new StripePlanner(
                        schema, file.getEncryption(), bytes, file.getWriterVersion(), true, Integer.MAX_VALUE) {
                    @Override
                    public @Nullable InStream getStream(StreamName name) throws IOException {
                        InStream stream = super.getStream(name);
                        return stream == null ? null : new StrictStream(stream);
                    }
                };
        return planner.parseStripe(stripe.stored(), included);
    }

    @Override
    public void close() throws IOException {
        compression.withCodec(null);
        bytes.close();
    }
}
