package dev.skiff.storage.write.shred;

import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.ShreddingOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.function.Supplier;

/** A format whose new files have shredded columns. Reading needs no such thing, since it goes by each file's footer. */
public final class ShreddingFormat implements FileFormat {
    private final FileFormat format;
    private final ShreddingOptions options;

    private ShreddingFormat(FileFormat format, ShreddingOptions options) {
        this.format = format;
        this.options = options;
    }

    /** The format itself, if the table shreds nothing. */
    public static FileFormat around(FileFormat format, TableSchema schema) {
        ShreddingOptions options = new ShreddingOptions(schema.options());
        return options.shredsAnyOf(schema.rowType()) ? new ShreddingFormat(format, options) : format;
    }

    @Override
    public String extension() {
        return format.extension();
    }

    @Override
    public void checkCanWrite(RowType columns, Compression compression) {
        format.checkCanWrite(columns, compression);
    }

    @Override
    public DataFileReader open(FileIo io, Location file, long size, TaskContext context) {
        return format.open(io, file, size, context);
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
        return new ShreddingWriter(
                columns, options, stored -> format.create(io, file, stored, compression, tableZones, context), context);
    }
}
