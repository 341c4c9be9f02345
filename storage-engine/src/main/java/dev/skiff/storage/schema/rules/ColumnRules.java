package dev.skiff.storage.schema.rules;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What a table's columns and keys must be like. */
public final class ColumnRules {
    private ColumnRules() {}

    static void check(TableSchema schema) {
        for (Field column : schema.rowType().fields()) {
            if (SystemFields.isReserved(column.name())) {
                throw Names.illegal("column", column.name(), "Paimon keeps it for a column of its own");
            }
            checkType(column.type(), column.name());
        }
        checkKey(schema.rowType().project(schema.primaryKeyPositions()), "the primary key");
        checkKey(schema.partitionType(), "the partition key");
        for (Field column : schema.partitionType().fields()) {
            if (column.type().kind() == TypeKind.BINARY) {
                throw invalid("The binary column '" + column.name()
                        + "' cannot be in the partition key: Paimon cannot read such a table back");
            }
        }
        if (schema.hasPrimaryKey() && schema.keyPositions().isEmpty()) {
            throw invalid("The primary key " + schema.primaryKeys()
                    + " needs a column that is not in the partition key " + schema.partitionKeys());
        }
        checkBucketKey(schema);
    }

    /** Names match without their case, so two may not differ in it alone. */
    public static void checkNames(RowType row, String parent) {
        if (row.size() == 0) {
            throw invalid(parent.isEmpty() ? "A table needs a column" : "The ROW '" + parent + "' needs a field");
        }
        Set<String> seen = new HashSet<>();
        for (Field field : row.fields()) {
            String path = join(parent, field.name());
            if (field.name().isBlank()) {
                throw Names.illegal("column", field.name(), "it is blank");
            }
            if (!seen.add(field.name().toLowerCase(Locale.ROOT))) {
                throw new SkiffException(ErrorCode.ALREADY_EXISTS, "There cannot be two columns named '" + path + "'");
            }
            DataType type = field.type();
            while (type instanceof ListType list) {
                type = list.entryType();
            }
            if (type instanceof RowType nested) {
                checkNames(nested, path);
            }
        }
    }

    /** Whether the table's bucket function takes a column of the type. */
    static boolean canHash(DataType type, TableOptions options) {
        TypeKind kind = type.kind();
        return switch (bucketFunction(options)) {
            case "mod" -> kind == TypeKind.INT || kind == TypeKind.BIGINT;
            case "hive" -> kind.hasStatistics() && !kind.isTimestamp();
            default -> kind.hasStatistics();
        };
    }

    public static String join(String parent, String name) {
        return parent.isEmpty() ? name : parent + "." + name;
    }

    public static SkiffException invalid(String message) {
        return new SkiffException(ErrorCode.INVALID_DEFINITION, message);
    }

    private static String bucketFunction(TableOptions options) {
        return options.choice("bucket-function.type", List.of("default", "mod", "hive"));
    }

    private static void checkType(DataType type, String column) {
        if (type instanceof ListType list) {
            checkType(list.entryType(), column);
        } else if (type instanceof RowType row) {
            row.types().forEach(part -> checkType(part, column));
        } else if (type.kind().isInterval()
                || type.kind() == TypeKind.NULL
                || (type instanceof StringType text && text.length() < 1)
                || (type instanceof BinaryType bytes && bytes.length() < 1)
                || (type instanceof TimeType time && time.precision() > TimestampType.MAX_PRECISION)) {
            throw invalid("The column '" + column + "' cannot have the type " + type + ": no table can store it");
        }
    }

    private static void checkKey(RowType key, String what) {
        for (Field column : key.fields()) {
            if (!column.type().kind().hasStatistics()) {
                throw invalid("The " + column.type().kind() + " column '" + column.name() + "' cannot be in " + what);
            }
        }
    }

    private static void checkBucketKey(TableSchema schema) {
        TableOptions options = schema.options();
        List<String> names = options.list("bucket-key");
        if (options.has("bucket-key") && schema.bucketCount() == -1) {
            throw invalid("The option 'bucket-key' needs a fixed number of buckets: set 'bucket' too");
        }
        for (String name : names) {
            if (schema.partitionKeys().contains(name)) {
                throw invalid("The option 'bucket-key' cannot name the partition column '" + name + "'");
            }
            if (schema.hasPrimaryKey() && !schema.primaryKeys().contains(name)) {
                throw invalid("The option 'bucket-key' names '" + name + "', which is not in the primary key");
            }
        }
        if (Set.copyOf(names).size() < names.size()) {
            throw options.invalid("bucket-key", "a list of different columns");
        }
        if (schema.bucketMode() != BucketMode.FIXED) {
            return;
        }
        RowType key = schema.rowType().project(schema.bucketKeyPositions());
        checkKey(key, "the option 'bucket-key'");
        String function = bucketFunction(options);
        if (!key.types().stream().allMatch(type -> canHash(type, options))
                || (function.equals("mod") && key.size() > 1)) {
            throw invalid("'bucket-function.type' = '" + function + "' takes "
                    + (function.equals("mod") ? "one INT or BIGINT column" : "no timestamps")
                    + ", and the bucket key is " + key.fields());
        }
    }
}
