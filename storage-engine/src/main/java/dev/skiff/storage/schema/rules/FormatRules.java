package dev.skiff.storage.schema.rules;

import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Refuses a schema whose file format could not take its first row, from Skiff or from Paimon. */
final class FormatRules {
    private static final String AVRO = "avro";
    static final List<String> TEXT_FORMATS = List.of("csv", "json");
    private static final int MAX_AVRO_TIME_PRECISION = 3;

    private FormatRules() {}

    static void check(TableSchema schema) {
        TableOptions options = schema.options();
        checkFormat(schema, options.string("file.format", "parquet"), options.string("file.compression", "zstd"));
        IcebergRules.check(schema);
        for (String text : TEXT_FORMATS) {
            if (mayWrite(options, text)) {
                checkFormat(schema, text, "none");
            }
        }
        if (mayWrite(options, "csv") && schema.hasPrimaryKey()) {
            throw ColumnRules.invalid(
                    "A table with a primary key cannot have the file format csv: Paimon takes the wrong columns of its files");
        }
        if (mayWrite(options, AVRO)) {
            checkFormat(schema, AVRO, "zstd");
            schema.rowType().fields().forEach(column -> checkPaimonsAvro(column.type(), column.name()));
        }
    }

    /** Paimon's default makes an instant in an ORC file depend on the writer's zone, so a new table does without it. */
    static void addDefaults(Map<String, String> options) {
        if (mayWrite(new TableOptions(options), "orc")) {
            options.putIfAbsent("orc.timestamp-ltz.legacy.type", "false");
        }
        // For text in its default codec, zstd, Paimon needs Hadoop's native library.
        if (TEXT_FORMATS.contains(
                options.getOrDefault("file.format", "").strip().toLowerCase(Locale.ROOT))) {
            options.putIfAbsent("file.compression", "none");
        }
    }

    static boolean mayWrite(TableOptions options, String format) {
        return Stream.of("file.format", "file.format.per.level", "changelog-file.format")
                .anyMatch(
                        key -> options.string(key, "").toLowerCase(Locale.ROOT).contains(format));
    }

    private static void checkFormat(TableSchema schema, String format, String codec) {
        FileFormats.named(format, schema.options().asMap())
                .checkCanWrite(
                        new RowType(schema.rowType().fields().stream()
                                .filter(column -> !column.type().contains(TypeKind.BLOB))
                                .toList()),
                        new FileFormat.Compression(codec, 1));
    }

    /** Avro can hold these types, but Paimon fails on them. */
    private static void checkPaimonsAvro(DataType type, String column) {
        if ((type instanceof MultisetType multiset && multiset.element().kind() != TypeKind.STRING)
                || (type instanceof TimeType time && time.precision() > MAX_AVRO_TIME_PRECISION)) {
            throw ColumnRules.invalid(
                    "The column '" + column + "' cannot have a " + type
                            + " with the file format avro, where Paimon takes only multisets of strings and times to the millisecond");
        }
        if (type instanceof RowType row) {
            row.types().forEach(part -> checkPaimonsAvro(part, column));
        } else if (type instanceof ListType list) {
            checkPaimonsAvro(list.entryType(), column);
        }
    }
}
