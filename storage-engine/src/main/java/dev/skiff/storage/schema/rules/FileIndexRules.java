package dev.skiff.storage.schema.rules;

import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.TypeKind;

/** Skiff writes no file indexes, but stores the options that ask Paimon's writers to, if Paimon would take them. */
final class FileIndexRules {
    private static final String PREFIX = "file-index.";
    private static final String SUFFIX = ".columns";

    private FileIndexRules() {}

    static boolean listsColumns(String key) {
        return key.startsWith(PREFIX) && key.endsWith(SUFFIX) && key.length() > PREFIX.length() + SUFFIX.length();
    }

    /** The column in an item of such a list, which may also name one key of a map: {@code m[k]}. */
    static String columnOf(String item) {
        return item.endsWith("]") && item.contains("[") ? item.substring(0, item.indexOf('[')) : item;
    }

    static void check(TableSchema schema) {
        for (String key : schema.options().asMap().keySet()) {
            if (listsColumns(key)) {
                schema.options().list(key).forEach(item -> check(schema, key, item));
            }
        }
    }

    private static void check(TableSchema schema, String key, String item) {
        String column = columnOf(item);
        DataType type = schema.rowType().field(schema.rowType().indexOf(column)).type();
        if (!column.equals(item)) {
            if (!(type instanceof MapType map && map.key().kind() == TypeKind.STRING)) {
                throw ColumnRules.invalid(
                        "The option '" + key + "' names '" + item + "', which needs a map with string keys");
            }
            type = map.value();
        }
        TypeKind kind = type.kind();
        boolean supported = switch (key.substring(PREFIX.length(), key.length() - SUFFIX.length())) {
            case "bloom-filter" -> kind != TypeKind.BOOLEAN && kind != TypeKind.DECIMAL;
            case "bitmap" -> kind != TypeKind.BINARY && kind != TypeKind.DECIMAL;
            case "bsi" -> kind != TypeKind.BOOLEAN && !kind.isApproximate() && type.layout() != Layout.BYTES;
            case "range-bitmap" -> kind != TypeKind.BINARY && type.layout() != Layout.INT128;
            default ->
                throw ColumnRules.invalid("The option '" + key
                        + "' names none of Paimon's indexes: bloom-filter, bitmap, bsi and range-bitmap");
        };
        if (!supported || kind.isNested()) {
            throw ColumnRules.invalid(
                    "The index of the option '" + key + "' cannot hold '" + item + "', which is " + type);
        }
    }
}
