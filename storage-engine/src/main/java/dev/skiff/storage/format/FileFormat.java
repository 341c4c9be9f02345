package dev.skiff.storage.format;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** A format of data files, set up with a table's options. */
public interface FileFormat {
    /** The file name's ending, without the dot. */
    String extension();

    /** As {@link #extension()}, for a format whose codec shows only in the name. */
    default String extension(Compression compression) {
        return extension();
    }

    /** The format for reading files with these columns, which matters where a file does not describe itself. */
    default FileFormat withColumns(Supplier<RowType> columns) {
        return this;
    }

    /** Throws what {@link #create} would about types, names, codecs or options that the format does not have. */
    void checkCanWrite(RowType columns, Compression compression);

    DataFileReader open(FileIo io, Location file, long size, TaskContext context);

    /** Opens a table's file, given the bounds that its manifest records for a column's name. */
    default DataFileReader open(
            FileIo io, Location file, long size, Function<String, ColumnBounds> recorded, TaskContext context) {
        return open(io, file, size, context);
    }

    /** Starts a file with the given columns, whose ids become the format's field ids. */
    DataFileWriter create(FileIo io, Location file, RowType columns, Compression compression, TaskContext context);

    /** Starts a table's file, whose instants are to be shifted as in its others: see {@link DataFileReader#writerZones}. */
    default DataFileWriter create(
            FileIo io,
            Location file,
            RowType columns,
            Compression compression,
            Supplier<List<String>> tableZones,
            TaskContext context) {
        return create(io, file, columns, compression, context);
    }

    /**
     * A codec by its name in Paimon's options, such as zstd or none.
     *
     * @param level the effort, for the codecs that have one
     */
    record Compression(String codec, int level) {}
}
