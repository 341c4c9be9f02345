package dev.skiff.storage.write.file;

import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.write.shred.ShreddingFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a table's options say about its new files of one level, or about its changelog files.
 *
 * @param statsModes one for each column of the table
 * @param denseStats whether columns without statistics are left out of the manifest
 */
public record FileSettings(
        FileFormat format,
        FileFormat.Compression compression,
        long targetSize,
        List<StatsMode> statsModes,
        boolean denseStats) {

    private static final String FORMAT = "file.format";
    private static final String COMPRESSION = "file.compression";
    private static final String STATS_MODE = "metadata.stats-mode";

    public static FileSettings forLevel(TableSchema schema, int level) {
        return of(
                schema,
                atLevel(schema, FORMAT, level),
                atLevel(schema, COMPRESSION, level),
                atLevel(schema, STATS_MODE, level));
    }

    /** How the files' names end, after a dot. */
    String extension() {
        return format.extension(compression);
    }

    public boolean isOrc() {
        return format.extension().equals("orc");
    }

    public static FileSettings forChangelog(TableSchema schema) {
        TableOptions options = schema.options();
        return of(
                schema,
                options.string("changelog-file.format").or(() -> options.string(FORMAT)),
                options.string("changelog-file.compression").or(() -> options.string(COMPRESSION)),
                options.string("changelog-file.stats-mode").or(() -> options.string(STATS_MODE)));
    }

    private static FileSettings of(
            TableSchema schema, Optional<String> format, Optional<String> codec, Optional<String> statsMode) {
        TableOptions options = schema.options();
        StatsMode usual = StatsMode.parse(STATS_MODE, statsMode.orElse("truncate(16)"));
        int columnsWithStats = options.integer("metadata.stats-keep-first-n-columns", -1);
        List<StatsMode> modes = new ArrayList<>();
        for (Field column : schema.rowType().fields()) {
            String option = "fields." + column.name() + ".stats-mode";
            StatsMode mode = options.string(option)
                    .map(text -> StatsMode.parse(option, text))
                    .orElse(columnsWithStats < 0 || modes.size() < columnsWithStats ? usual : StatsMode.NONE);
            modes.add(column.type().kind().hasStatistics() ? mode : StatsMode.NONE);
        }
        return new FileSettings(
                ShreddingFormat.around(FileFormats.named(format.orElse("parquet"), options.asMap()), schema),
                new FileFormat.Compression(codec.orElse("zstd"), options.integer("file.compression.zstd-level", 1)),
                options.bytes("target-file-size", schema.hasPrimaryKey() ? 128 << 20 : 256 << 20),
                modes,
                options.flag("metadata.stats-dense-store", true));
    }

    private static Optional<String> atLevel(TableSchema schema, String option, int level) {
        TableOptions options = schema.options();
        String perLevel = option + ".per.level";
        Optional<String> found = options.string(option);
        for (String item : schema.hasPrimaryKey() ? options.list(perLevel) : List.<String>of()) {
            if (!item.matches("\\d{1,9}\\s*:.+")) {
                throw options.invalid(perLevel, "a list of levels with their values, such as 0:x,1:y");
            }
            int colon = item.indexOf(':');
            if (Integer.parseInt(item.substring(0, colon).strip()) == level) {
                found = Optional.of(item.substring(colon + 1).strip());
            }
        }
        return found;
    }
}
