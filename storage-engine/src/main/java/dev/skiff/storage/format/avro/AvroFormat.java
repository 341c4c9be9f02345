package dev.skiff.storage.format.avro;

import dev.skiff.storage.format.BufferedInput;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FormatOptions;
import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import org.apache.avro.file.CodecFactory;

/** Avro, as Paimon writes it. */
public final class AvroFormat implements FileFormat {
    private static final int HEADER_BUFFER_BYTES = 256;
    private final FormatOptions options;

    public AvroFormat(FormatOptions options) {
        this.options = options;
    }

    @Override
    public String extension() {
        return "avro";
    }

    @Override
    public void checkCanWrite(RowType columns, Compression compression) {
        AvroSchema.of(columns);
        codec(compression);
    }

    @Override
    public DataFileReader open(FileIo io, Location file, long size, TaskContext context) {
        return new MeteredInput(io, file, size, context).handTo(input -> {
            BlockIndex index = input.metadata(
                    opened -> BlockIndex.scan(new BufferedInput(opened, HEADER_BUFFER_BYTES)), BlockIndex::heapBytes);
            return new AvroReader(input, index, context);
        });
    }

    @Override
    public DataFileWriter create(
            FileIo io, Location file, RowType columns, Compression compression, TaskContext context) {
        return new AvroWriter(io, file, AvroSchema.of(columns), codec(compression), context);
    }

    private CodecFactory codec(Compression compression) {
        return AvroCodec.named(options.string("avro.codec", compression.codec()), compression.level());
    }
}
