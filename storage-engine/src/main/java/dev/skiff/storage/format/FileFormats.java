package dev.skiff.storage.format;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.avro.AvroFormat;
import dev.skiff.storage.format.orc.OrcFormat;
import dev.skiff.storage.format.parquet.ParquetFormat;
import java.util.Locale;
import java.util.Map;

/** The formats that data files can have. Getting one is cheap, and loads nothing of the others. */
public final class FileFormats {
    private FileFormats() {}

    /** The format that a value of {@code file.format} names. */
    public static FileFormat named(String format, Map<String, String> tableOptions) {
        FormatOptions options = new FormatOptions(tableOptions);
        return switch (format.strip().toLowerCase(Locale.ROOT)) {
            case "parquet" -> new ParquetFormat(options);
            case "orc" -> new OrcFormat(options);
            case "avro" -> new AvroFormat(options);
            default ->
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The file format '" + format + "' is not supported: 'file.format' can be parquet, orc or avro");
        };
    }

    /** The format that a data file's name ends in. */
    public static FileFormat ofFile(String fileName, Map<String, String> tableOptions) {
        return named(fileName.substring(fileName.lastIndexOf('.') + 1), tableOptions);
    }
}
