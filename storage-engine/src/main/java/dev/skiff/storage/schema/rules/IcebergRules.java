package dev.skiff.storage.schema.rules;

import dev.skiff.storage.format.avro.AvroCodec;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import java.util.List;
import java.util.Optional;

/** What a table that is published to Iceberg's readers may have. */
public final class IcebergRules {
    public static final String STORAGE = "metadata.iceberg.storage";
    private static final String VERSION = "metadata.iceberg.format-version";
    private static final int MILLIS = 3;
    private static final int MICROS = 6;

    private IcebergRules() {}

    /** Whether its commits write Iceberg's metadata as files, and nowhere else. */
    public static boolean isPublished(TableOptions options) {
        String storage = options.string(STORAGE, "").strip();
        return storage.equalsIgnoreCase("table-location") || storage.equalsIgnoreCase("hadoop-catalog");
    }

    public static int formatVersion(TableOptions options) {
        int version = options.integer(VERSION, 2);
        if (version != 2 && version != 3) {
            throw options.invalid(VERSION, "2 or 3");
        }
        return version;
    }

    public static boolean publishesDeletionVectors(TableSchema schema) {
        return schema.hasDeletionVectors()
                && schema.options().flag("deletion-vectors.bitmap64")
                && formatVersion(schema.options()) == 3;
    }

    /** What keeps Iceberg from reading the table's files as its rows. */
    public static Optional<String> obstacle(TableSchema schema) {
        if (schema.options().flag("data-evolution.enabled")) {
            return Optional.of("the option 'data-evolution.enabled'");
        }
        for (String text : FormatRules.TEXT_FORMATS) {
            if (FormatRules.mayWrite(schema.options(), text)) {
                return Optional.of("the file format " + text);
            }
        }
        return schema.rowType().fields().stream()
                .filter(column -> !isKnown(column.type())
                        || (column.type().kind() == TypeKind.TIME
                                && schema.partitionKeys().contains(column.name())))
                .map(column -> "the " + column.type() + (isKnown(column.type()) ? " partition" : "") + " column '"
                        + column.name() + "'")
                .findFirst();
    }

    /** Why Iceberg's readers would see rows that have been deleted. */
    private static Optional<String> hiddenDeletions(TableSchema schema) {
        return schema.hasPrimaryKey() || !schema.hasDeletionVectors() || publishesDeletionVectors(schema)
                ? Optional.empty()
                : Optional.of(
                        "Iceberg's readers see the deleted rows of an append table with deletion vectors, unless it"
                                + " has 'deletion-vectors.bitmap64' = 'true' and '" + VERSION + "' = '3'");
    }

    /** Whether Iceberg's readers, which convert only some numbers, read the files of one type as another. Parts count apart. */
    public static boolean readsAs(DataType stored, DataType wanted) {
        if (stored instanceof DecimalType from && wanted instanceof DecimalType to) {
            return from.scale() == to.scale() && from.precision() <= to.precision();
        }
        TypeKind from = stored.kind();
        TypeKind to = wanted.kind();
        return from == to
                || (from.isInteger() && to.isInteger() && from != TypeKind.BIGINT)
                || (from == TypeKind.FLOAT && to == TypeKind.DOUBLE);
    }

    static void check(TableSchema schema) {
        if (!isPublished(schema.options())) {
            return;
        }
        formatVersion(schema.options());
        AvroCodec.named(schema.options().string("metadata.iceberg.manifest-compression", "snappy"), 1);
        Optional<String> problem = obstacle(schema)
                .map(what -> "A table with '" + STORAGE + "' cannot have " + what)
                .or(() -> hiddenDeletions(schema));
        if (problem.isPresent()) {
            throw ColumnRules.invalid(problem.get());
        }
    }

    /** The limits on precision are those of Paimon's commits. */
    private static boolean isKnown(DataType type) {
        if (type instanceof RowType row) {
            return row.types().stream().allMatch(IcebergRules::isKnown);
        }
        if (type instanceof TimestampType timestamp) {
            return timestamp.precision() >= MILLIS && timestamp.precision() <= MICROS;
        }
        if (type instanceof TimeType time) {
            return time.precision() <= MILLIS;
        }
        TypeKind kind = type.kind();
        if (kind == TypeKind.ARRAY || kind == TypeKind.MAP || kind == TypeKind.MULTISET) {
            return isKnown(((ListType) type).entryType());
        }
        return kind.isNumeric()
                || List.of(TypeKind.BOOLEAN, TypeKind.STRING, TypeKind.BINARY, TypeKind.DATE)
                        .contains(kind);
    }
}
