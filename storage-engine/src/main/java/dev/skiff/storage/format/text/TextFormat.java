package dev.skiff.storage.format.text;

import dev.skiff.storage.codec.StreamCodec;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FileOutput;
import dev.skiff.storage.format.FormatOptions;
import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CSV or JSON, as Paimon writes it. */
public final class TextFormat implements FileFormat {
    private final Dialect dialect;
    private final @Nullable RowType stored;

    private TextFormat(Dialect dialect, @Nullable RowType stored) {
        this.dialect = dialect;
        this.stored = stored;
    }

    public static FileFormat csv(FormatOptions options) {
        return of(CsvDialect.of(options), options);
    }

    public static FileFormat json(FormatOptions options) {
        return of(JsonDialect.of(options), options);
    }

    private static FileFormat of(Dialect dialect, FormatOptions options) {
        if (dialect.lineDelimiter().isEmpty()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The option '" + dialect.extension() + ".line-delimiter' cannot be empty");
        }
        // Such a table's files differ in their columns, and these would not tell.
        if (options.flag("row-tracking.enabled", false)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Skiff cannot use the file format " + dialect.extension() + " with 'row-tracking.enabled'");
        }
        return new TextFormat(dialect, null);
    }

    @Override
    public String extension() {
        return dialect.extension();
    }

    @Override
    public String extension(Compression compression) {
        return extension() + codec(compression).suffix();
    }

    @Override
    public FileFormat withColumns(Supplier<RowType> columns) {
        return new TextFormat(dialect, columns.get());
    }

    @Override
    public void checkCanWrite(RowType columns, Compression compression) {
        columns.fields().forEach(dialect::checkColumn);
        codec(compression);
    }

    @Override
    public DataFileReader open(FileIo io, Location file, long size, TaskContext context) {
        RowType columns = Objects.requireNonNull(stored, "A text file does not say which columns it has");
        return new MeteredInput(io, file, size, context)
                .handTo(input -> new TextReader(input, dialect, columns, context));
    }

    @Override
    public DataFileWriter create(
            FileIo io, Location file, RowType columns, Compression compression, TaskContext context) {
        checkCanWrite(columns, compression);
        return new TextWriter(new FileOutput(io, file, context), codec(compression), dialect, columns);
    }

    private StreamCodec codec(Compression compression) {
        return Stream.of(StreamCodec.values())
                .filter(codec ->
                        codec.name().equalsIgnoreCase(compression.codec().strip()))
                .findFirst()
                .orElseThrow(() -> FormatOptions.unknownCodec(
                        extension().toUpperCase(Locale.ROOT),
                        compression.codec(),
                        "gzip, bzip2, deflate, snappy, lz4, zstd or none"));
    }
}
