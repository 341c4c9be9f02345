package dev.skiff.storage.format.orc;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FormatOptions;
import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.format.slots.SlottedFile;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.orc.OrcFile;

/** ORC, as Paimon writes it. */
public final class OrcFormat implements FileFormat {
    private final FormatOptions options;

    public OrcFormat(FormatOptions options) {
        this.options = options;
    }

    @Override
    public String extension() {
        return "orc";
    }

    @Override
    public void checkCanWrite(RowType columns, Compression compression) {
        OrcWriter.writerOptions(columns, compression, options);
        OrcTimestamps.areShifted(options);
    }

    @Override
    public DataFileReader open(FileIo io, Location file, long size, TaskContext context) {
        return open(io, file, size, column -> ColumnBounds.UNKNOWN, context);
    }

    @Override
    public DataFileReader open(
            FileIo io, Location file, long size, Function<String, ColumnBounds> recorded, TaskContext context) {
        boolean shifted = OrcTimestamps.areShifted(options);
        MeteredInput input = new MeteredInput(io, file, size, context);
        try {
            OrcReader reader = new OrcReader(input, shifted, recorded, context);
            String legends = reader.slotLegends();
            return legends == null ? reader : SlottedFile.around(reader, file, legends);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            input.close();
            throw Corruption.report(file, e);
        }
    }

    @Override
    public DataFileWriter create(
            FileIo io, Location file, RowType columns, Compression compression, TaskContext context) {
        return create(io, file, columns, compression, List::of, context);
    }

    @Override
    public DataFileWriter create(
            FileIo io,
            Location file,
            RowType columns,
            Compression compression,
            Supplier<List<String>> tableZones,
            TaskContext context) {
        OrcFile.WriterOptions writing = OrcWriter.writerOptions(columns, compression, options);
        boolean shifts = OrcTimestamps.areShifted(options) && OrcSchema.hasInstants(writing.getSchema());
        WriterZone zone = new WriterZone(file, shifts ? tableZones.get() : List.of("UTC"));
        return new OrcWriter(io, file, writing, new OrcTimestamps(zone), context);
    }
}
