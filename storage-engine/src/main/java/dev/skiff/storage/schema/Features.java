package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.OpaqueType;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The gate: it refuses, by name, each feature of Paimon that Skiff would otherwise misread or damage. Merge engines and
 * file formats refuse what they do not know where they are chosen.
 */
public final class Features {
    private static final List<String> UNREADABLE_FLAGS = List.of(
            "data-evolution.enabled",
            "chain-table.enabled",
            "pk-clustering-override",
            "query-auth.enabled",
            "postpone.merge-on-read");
    private static final List<String> UNREADABLE_OPTIONS = List.of(
            "blob-field",
            "blob-descriptor-field",
            "blob-view-field",
            "vector-field",
            "vector.file.format",
            "scan.fallback-snapshot-branch",
            "scan.fallback-delta-branch",
            "scan.fallback-branch",
            "scan.primary-branch");
    private static final List<String> UNWRITABLE_OPTIONS = List.of(
            "upsert-key",
            "pk-btree.index.columns",
            "pk-bitmap.index.columns",
            "pk-vector.index.columns",
            "pk-full-text.index.columns");
    /** Stored in a schema, these would make every reader see another state than the one that writers change. */
    private static final List<String> TIME_TRAVEL_OPTIONS = List.of(
            "scan.snapshot-id",
            "scan.tag-name",
            "scan.version",
            "scan.timestamp",
            "scan.timestamp-millis",
            "scan.watermark",
            "scan.creation-time-millis",
            "scan.file-creation-time-millis",
            "incremental-between",
            "incremental-between-timestamp",
            "incremental-to-auto-tag");

    /** The options that choose what is read, whether they are followed or refused. */
    public static final List<String> READ_OPTIONS = Stream.of(
                    TIME_TRAVEL_OPTIONS.stream(),
                    UNREADABLE_OPTIONS.stream().filter(key -> key.startsWith("scan.")),
                    Stream.of(
                            "consumer-id",
                            "consumer.expiration-time",
                            "consumer.ignore-progress",
                            "continuous.discovery-interval",
                            "incremental-between-scan-mode",
                            "incremental-between-tag-to-snapshot",
                            "scan.mode",
                            "scan.plan-sort-partition"))
            .flatMap(keys -> keys)
            .toList();

    private static final String ICEBERG = "metadata.iceberg.storage";
    private static final Set<String> FILE_FORMATS = Set.of("parquet", "orc", "avro");

    private Features() {}

    /** Checks a schema with or without hints. Its columns are checked as they are read: {@link #checkColumnReadable}. */
    public static void checkReadable(TableSchema schema) {
        refuse("read", unreadable(schema));
    }

    public static void checkColumnReadable(TableSchema schema, Field column) {
        refuse("read", unreadable(schema, column));
    }

    /** Checks for any change of rows or files, upkeep included. A branch is chosen by its store, not by a hint here. */
    public static void checkWritable(TableSchema schema) {
        refuse("write", unreadable(schema).or(() -> unwritable(schema)));
    }

    /** Whether the option can make a table unwritable, so that a hint must not hide it. */
    static boolean guardsWrites(String key) {
        return UNWRITABLE_OPTIONS.contains(key) || key.equals(ICEBERG);
    }

    static boolean isWritable(TableSchema schema) {
        return unreadable(schema).or(() -> unwritable(schema)).isEmpty();
    }

    /** Checks the options as they are stored, before hints are laid over them. */
    public static void checkStoredOptions(TableSchema stored, String branch) {
        refuse("use", otherState(stored.options(), branch));
    }

    /** The error for a feature that shows in a table's files and not in its options. */
    public static SkiffException refusal(String action, String feature) {
        return new SkiffException(ErrorCode.UNSUPPORTED, "Skiff cannot " + action + " a table with " + feature);
    }

    private static void refuse(String action, Optional<String> feature) {
        if (feature.isPresent()) {
            throw refusal(action, feature.get());
        }
    }

    private static Optional<String> unreadable(TableSchema schema) {
        TableOptions options = schema.options();
        return unlessOneOf(options, "type", Set.of("table", "materialized-table"))
                .or(() -> firstSet(
                        options, UNREADABLE_FLAGS.stream().filter(options::flag).toList()))
                .or(() -> firstSet(options, UNREADABLE_OPTIONS))
                .or(() -> unlessOneOf(options, "file.format", FILE_FORMATS))
                .or(() -> unlessOneOf(options, "manifest.format", Set.of("avro")))
                .or(() -> schema.rowType().fields().stream()
                        .flatMap(column -> opaqueTypes(column.type())
                                .filter(type -> Set.of("BLOB", "VECTOR").contains(type.name()))
                                .map(type -> describe(column, type)))
                        .findFirst());
    }

    private static Optional<String> unreadable(TableSchema schema, Field column) {
        String layout = "fields." + column.name() + ".map.storage-layout";
        return opaqueTypes(column.type())
                .findFirst()
                .map(type -> describe(column, type) + ", unless that column is left out")
                .or(() -> unlessOneOf(schema.options(), layout, Set.of("default")));
    }

    private static Optional<String> unwritable(TableSchema schema) {
        TableOptions options = schema.options();
        return unlessOneOf(options, "type", Set.of("table"))
                .or(() -> unlessOneOf(options, "row-tracking.enabled", Set.of("false")))
                .or(() -> unlessOneOf(options, ICEBERG, Set.of("disabled")))
                .or(() -> firstSet(options, UNWRITABLE_OPTIONS))
                .or(() -> otherState(options, TablePaths.MAIN_BRANCH))
                .or(() -> schema.bucketMode() == BucketMode.POSTPONE
                        ? Optional.of("postponed buckets ('bucket' = '-2')")
                        : Optional.empty())
                .or(() -> schema.rowType().fields().stream()
                        .flatMap(column -> opaqueTypes(column.type()).map(type -> describe(column, type)))
                        .findFirst())
                .or(() -> schema.rowType().fields().stream()
                        .flatMap(column -> unreadable(schema, column).stream())
                        .findFirst());
    }

    private static Optional<String> otherState(TableOptions options, String branch) {
        return firstSet(options, TIME_TRAVEL_OPTIONS).or(() -> unlessOneOf(options, "branch", Set.of(branch)));
    }

    private static Stream<OpaqueType> opaqueTypes(DataType type) {
        if (type instanceof ListType list) {
            return opaqueTypes(list.entryType());
        }
        if (type instanceof RowType row) {
            return row.types().stream().flatMap(Features::opaqueTypes);
        }
        return type instanceof OpaqueType opaque ? Stream.of(opaque) : Stream.empty();
    }

    private static Optional<String> firstSet(TableOptions options, List<String> keys) {
        return keys.stream()
                .filter(key -> !options.string(key, "").isBlank())
                .findFirst()
                .map(key -> describe(options, key));
    }

    private static Optional<String> unlessOneOf(TableOptions options, String key, Set<String> harmless) {
        return options.string(key)
                .filter(value -> !harmless.contains(value) && !harmless.contains(value.toLowerCase(Locale.ROOT)))
                .map(value -> describe(options, key));
    }

    private static String describe(TableOptions options, String key) {
        return "the option '" + key + "' = '" + options.string(key, "") + "'";
    }

    private static String describe(Field column, OpaqueType type) {
        return "the " + type + " column '" + column.name() + "'";
    }
}
