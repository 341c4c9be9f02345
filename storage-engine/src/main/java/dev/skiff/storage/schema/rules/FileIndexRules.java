package dev.skiff.storage.schema.rules;

import dev.skiff.storage.format.FormatOptions;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options that ask for file indexes, and what Paimon takes of them. */
public final class FileIndexRules {
    private static final String PREFIX = "file-index.";
    private static final String SUFFIX = ".columns";

    private FileIndexRules() {}

    static boolean listsColumns(String key) {
        return key.startsWith(PREFIX) && key.endsWith(SUFFIX) && key.length() > PREFIX.length() + SUFFIX.length();
    }

    public static boolean asksForAny(TableOptions options) {
        for (String key : options.asMap().keySet()) {
            if (listsColumns(key)) {
                return true;
            }
        }
        return false;
    }

    /** The share of absent values that a Bloom filter may let through. */
    public static double falsePositives(TableOptions options, String key) {
        return new FormatOptions(options.asMap()).fraction(key, 0.1);
    }

    /** The item in the key of a setting, such as {@code file-index.bloom-filter.item.fpp}; null for any other key. */
    static @Nullable String itemTunedBy(String key) {
        String[] parts = key.startsWith(PREFIX) && !listsColumns(key) ? key.split("\\.") : new String[0];
        return parts.length == 4 ? parts[2] : null;
    }

    /** The column in an item of such a list, which may also name one key of a map: {@code m[k]}. */
    public static String columnOf(String item) {
        return item.endsWith("]") && item.contains("[") ? item.substring(0, item.indexOf('[')) : item;
    }

    static void check(TableSchema schema) {
        for (String key : schema.options().asMap().keySet()) {
            checkListed(schema.options(), key);
            if (listsColumns(key)) {
                schema.options().list(key).forEach(item -> check(schema, key, item));
            } else if (key.startsWith(PREFIX + "bloom-filter.") && key.endsWith(".fpp")) {
                falsePositives(schema.options(), key);
            } else if (key.startsWith(PREFIX + "bloom-filter.") && key.endsWith(".items")) {
                schema.options().positive(key, 1);
            } else if (key.startsWith(PREFIX + "bitmap.") && key.endsWith(".version")) {
                schema.options().choice(key, List.of("2", "1"));
            }
        }
    }

    /** Paimon's writers fail on a setting for an index that is not asked for. */
    private static void checkListed(TableOptions options, String key) {
        String item = itemTunedBy(key);
        if (item == null) {
            return;
        }
        String list = key.substring(0, key.indexOf('.', PREFIX.length())) + SUFFIX;
        if (options.list(list).stream()
                .noneMatch(listed -> listed.equals(item) || columnOf(listed).equals(item))) {
            throw ColumnRules.invalid("The option '" + key + "' needs '" + item + "' in the option '" + list + "'");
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
        if (!canHold(key.substring(PREFIX.length(), key.length() - SUFFIX.length()), type)) {
            throw ColumnRules.invalid(
                    "The index of the option '" + key + "' cannot hold '" + item + "', which is " + type);
        }
    }

    public static boolean canHold(String index, DataType type) {
        TypeKind kind = type.kind();
        boolean supported = switch (index) {
            case "bloom-filter" -> kind != TypeKind.BOOLEAN && kind != TypeKind.DECIMAL;
            case "bitmap" -> kind != TypeKind.BINARY && kind != TypeKind.DECIMAL;
            case "bsi" -> kind != TypeKind.BOOLEAN && !kind.isApproximate() && type.layout() != Layout.BYTES;
            case "range-bitmap" -> kind != TypeKind.BINARY && type.layout() != Layout.INT128;
            default ->
                throw ColumnRules.invalid("The option '" + PREFIX + index + SUFFIX
                        + "' names none of Paimon's indexes: bloom-filter, bitmap, bsi and range-bitmap");
        };
        return supported && kind.hasStatistics();
    }
}
