package dev.skiff.sql.transfer.export;

import dev.skiff.sql.transfer.FileKind;
import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.codec.StreamCodec;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.FileFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * How an export's files are written.
 *
 * @param codec packs the whole file
 * @param pages packs the pages, if the file is Parquet
 */
public record ExportFormat(
        FileKind kind, FileOptions options, StreamCodec codec, FileFormat.Compression pages, TimePatterns times) {
    private static final String COMPRESSION = "compression";

    /** What the options leave open is taken from the name of the file or folder. */
    public static ExportFormat of(UserFile target, Map<String, ?> given, TimePatterns times) {
        Map<String, Object> uncompressed = new LinkedHashMap<>(given);
        Object compression = uncompressed.remove(COMPRESSION);
        FileOptions options = FileOptions.parse(uncompressed, FileOption.Use.EXPORT);
        FileKind kind = FileKind.of(target, options);
        StreamCodec named = options.codecOf(target);
        if (kind != FileKind.PARQUET) {
            options = FileOptions.parse(given, FileOption.Use.EXPORT);
        }
        options.checkApplyTo(List.of(target));
        StreamCodec codec = options.codecOf(target);
        if (named != StreamCodec.NONE && (kind == FileKind.PARQUET || named != codec)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Cannot write " + target + ": "
                            + (kind == FileKind.PARQUET
                                    ? "Parquet is compressed inside"
                                    : "its '" + COMPRESSION + "' is " + compression)
                            + ", so leave out the " + named.suffix());
        }
        return new ExportFormat(
                kind, options, codec, new FileFormat.Compression(Objects.toString(compression, "zstd"), 1), times);
    }

    /** How the name of such a file ends, with the point. */
    String suffix() {
        return "." + (kind == FileKind.JSON_LINES ? "json" : kind) + codec.suffix();
    }
}
