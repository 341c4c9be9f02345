package dev.skiff.storage.format;

import dev.skiff.storage.codec.StreamCodec;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.avro.AvroFormat;
import dev.skiff.storage.format.orc.OrcFormat;
import dev.skiff.storage.format.parquet.ParquetFormat;
import dev.skiff.storage.format.text.TextFormat;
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
            case "csv" -> TextFormat.csv(options);
            case "json" -> TextFormat.json(options);
            default ->
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The file format '" + format
                                + "' is not supported: 'file.format' can be parquet, orc, avro, csv or json");
        };
    }

    /** Whether the file is rows one after another, so that it is no quicker to start in the middle. */
    public static boolean isSequential(String fileName) {
        return switch (extension(fileName)) {
            case "avro", "cc-avro", "csv", "json" -> true;
            default -> false;
        };
    }

    /** The ending that names a file's format, which a codec's may follow. */
    public static String extension(String fileName) {
        int end = fileName.length() - StreamCodec.ofFile(fileName).suffix().length();
        return fileName.substring(fileName.lastIndexOf('.', end - 1) + 1, end);
    }

    /** The format that a data file's name ends in. */
    public static FileFormat ofFile(String fileName, Map<String, String> tableOptions) {
        String extension = extension(fileName);
        return extension.startsWith(JoinedChangelog.EXTENSION_PREFIX)
                ? new JoinedChangelog(
                        named(extension.substring(JoinedChangelog.EXTENSION_PREFIX.length()), tableOptions))
                : named(extension, tableOptions);
    }
}
