package dev.skiff.storage.format.parquet;

import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FormatOptions;
import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.format.parquet.meta.Footer;
import dev.skiff.storage.format.parquet.meta.PaimonSchema;
import dev.skiff.storage.format.parquet.read.ParquetReader;
import dev.skiff.storage.format.parquet.write.ParquetWriter;
import dev.skiff.storage.format.parquet.write.WriteSettings;
import dev.skiff.storage.format.slots.SlottedFile;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import shaded.parquet.org.apache.thrift.TBase;

/** Parquet, as Paimon writes it and as other programs do. */
public final class ParquetFormat implements FileFormat {
    private final FormatOptions options;

    public ParquetFormat(FormatOptions options) {
        this.options = options;
    }

    /** Loads the structures of footers and pages, for a thread that would otherwise be idle. */
    public static void warmUp() {
        List.of(new FileMetaData(), new ColumnMetaData(), new PageHeader(), new OffsetIndex(), new ColumnIndex())
                .forEach(TBase::clear);
    }

    /** Opens a file that belongs to no table. Such a file may be replaced, so nothing about it is cached. */
    public static ParquetReader openExternal(FileIo io, Location file, long size, TaskContext context) {
        return new MeteredInput(io, file, size, context)
                .handTo(input -> new ParquetReader(input, Footer.read(input), context));
    }

    @Override
    public String extension() {
        return "parquet";
    }

    @Override
    public void checkCanWrite(RowType columns, Compression compression) {
        PaimonSchema.of(columns);
        WriteSettings.of(options, compression);
    }

    @Override
    public DataFileReader open(FileIo io, Location file, long size, TaskContext context) {
        ParquetReader reader = new MeteredInput(io, file, size, context)
                .handTo(input -> new ParquetReader(input, input.metadata(Footer::read, Footer::heapBytes), context));
        String legends = reader.slotLegends();
        return legends == null ? reader : SlottedFile.around(reader, file, legends);
    }

    @Override
    public DataFileWriter create(
            FileIo io, Location file, RowType columns, Compression compression, TaskContext context) {
        return new ParquetWriter(io, file, columns, WriteSettings.of(options, compression), context);
    }
}
