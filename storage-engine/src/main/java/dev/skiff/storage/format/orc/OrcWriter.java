package dev.skiff.storage.format.orc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FileOutput;
import dev.skiff.storage.format.FormatOptions;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatSize;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.CompressionCodec;
import org.apache.orc.CompressionKind;
import org.apache.orc.MemoryManager;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.Writer;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;

/** Writes one ORC file. A stripe waits in memory, so it is kept to a share of the budget. */
final class OrcWriter implements DataFileWriter {
    private static final long MIN_STRIPE_BYTES = 1 << 20;

    private final FileOutput out;
    private final Writer writer;
    private final VectorizedRowBatch rows;
    private final ToOrc converter;
    private final MemoryPool.Reservation memory;
    private long bytesInStripe;

    OrcWriter(FileIo io, Location file, OrcFile.WriterOptions options, OrcTimestamps timestamps, TaskContext context) {
        converter = new ToOrc(timestamps);
        memory = context.memory().newReservation();
        rows = options.getSchema().createRowBatchV2();
        long share = context.memory().limit() / (4L * context.threads());
        options.stripeSize(Math.min(options.getStripeSize(), Math.max(MIN_STRIPE_BYTES, share)));
        out = new FileOutput(io, file, context);
        try {
            writer = OrcFile.createWriter(
                    OneFileSystem.FILE,
                    options.fileSystem(new OneFileSystem(out)).physicalWriter(new Streams(options)));
            if (OrcSchema.hasInstants(options.getSchema())) {
                setProperty(WriterZone.PROPERTY, timestamps.shift().ids());
            }
        } catch (IOException e) {
            out.close();
            throw out.failure(e);
        } catch (IllegalArgumentException e) {
            out.close();
            throw invalidOption(e);
        }
    }

    /** The table's {@code orc.*} options go to ORC as they are, as Paimon passes them. */
    static OrcFile.WriterOptions writerOptions(
            RowType columns, FileFormat.Compression compression, FormatOptions options) {
        CompressionKind codec = codec(options.string(OrcConf.COMPRESS.getAttribute(), compression.codec()));
        Properties properties = new Properties();
        properties.setProperty(OrcConf.COMPRESSION_ZSTD_LEVEL.getAttribute(), String.valueOf(compression.level()));
        properties.putAll(options.values());
        properties.setProperty(OrcConf.COMPRESS.getAttribute(), codec.name());
        // Some options are looked up only in the configuration.
        Configuration configuration = new Configuration(false);
        properties.stringPropertyNames().stream()
                .filter(key -> key.startsWith("orc."))
                .forEach(key -> configuration.set(key, properties.getProperty(key)));
        try {
            OrcFile.WriterOptions writing = OrcFile.writerOptions(properties, configuration);
            return writing.setSchema(OrcSchema.of(columns))
                    .stripeSize(options.size(FormatOptions.BLOCK_SIZE, writing.getStripeSize()))
                    .memory(new Unmanaged())
                    .blockPadding(false)
                    .useUTCTimestamp(true)
                    .setProlepticGregorian(false);
        } catch (IllegalArgumentException e) {
            throw invalidOption(e);
        }
    }

    @Override
    public void write(Batch batch) {
        for (int from = 0; from < batch.size(); from += rows.getMaxSize()) {
            Batch part = batch.slice(from, Math.min(rows.getMaxSize(), batch.size() - from));
            for (int column = 0; column < part.columnCount(); column++) {
                converter.fill(rows.cols[column], part.column(column).flatten());
            }
            rows.size = part.size();
            long position = out.position();
            try {
                writer.addRowBatch(rows);
            } catch (IOException e) {
                throw out.failure(e);
            }
            bytesInStripe = out.position() > position ? 0 : bytesInStripe + FlatSize.estimate(part);
        }
        long held = writer.estimateMemory();
        boolean endsEarly = !memory.tryResize(held) && bytesInStripe >= MIN_STRIPE_BYTES;
        memory.resize(held);
        try {
            // This scales the stripe's size, which ORC looks at every few thousand rows.
            ((MemoryManager.Callback) writer).checkMemory(endsEarly ? 0 : 1);
        } catch (IOException e) {
            throw out.failure(e);
        }
    }

    @Override
    public void setProperty(String key, String value) {
        writer.addUserMetadata(key, StandardCharsets.UTF_8.encode(value));
    }

    /** ORC counts whole buffers, however empty, which would make a small file look large. */
    @Override
    public long estimatedSize() {
        return out.position() + Math.min(writer.estimateMemory(), bytesInStripe / 2);
    }

    @Override
    public long finish() {
        try {
            writer.close();
            return out.position();
        } catch (IOException e) {
            throw out.failure(e);
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        memory.close();
        out.close();
    }

    private static CompressionKind codec(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "none", "uncompressed" -> CompressionKind.NONE;
            case "zstd", "zstandard" -> CompressionKind.ZSTD;
            case "zlib" -> CompressionKind.ZLIB;
            case "snappy" -> CompressionKind.SNAPPY;
            case "lz4" -> CompressionKind.LZ4;
            case "lzo" -> CompressionKind.LZO;
            default -> throw FormatOptions.unknownCodec("ORC", name, "zstd, zlib, snappy, lz4, lzo or none");
        };
    }

    private static SkiffException invalidOption(IllegalArgumentException cause) {
        return new SkiffException(
                ErrorCode.INVALID_ARGUMENT,
                "One of the table's 'orc.*' options is wrong: " + cause.getMessage(),
                cause);
    }

    /** Has {@link OrcCodec} compress the columns. The footers, which are small, are beyond its reach. */
    private static final class Streams extends PhysicalFsWriter {
        private final CompressionCodec pooled = getStreamOptions().getCodec();

        Streams(OrcFile.WriterOptions options) throws IOException {
            super(options.getFileSystem(), OneFileSystem.FILE, options);
            OrcCodec codec = OrcCodec.of(options.getCompress());
            if (codec != null) {
                getStreamOptions()
                        .withCodec(
                                codec,
                                codec.options(options.getZstdCompressOptions().getCompressionZstdLevel()));
            }
        }

        @Override
        public void close() throws IOException {
            getStreamOptions().withCodec(pooled, null);
            super.close();
        }
    }

    /** ORC's own manager is shared by the whole JVM, and would keep a writer that was given up. */
    private static final class Unmanaged implements MemoryManager {
        @Override
        public void addWriter(Path path, long requestedAllocation, Callback callback) {}

        @Override
        public void removeWriter(Path path) {}

        @Override
        @SuppressWarnings("deprecation")
        public void addedRow(int count) {}
    }
}
