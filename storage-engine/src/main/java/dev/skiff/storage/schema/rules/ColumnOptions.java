package dev.skiff.storage.schema.rules;

import dev.skiff.storage.option.KnownOptions;
import dev.skiff.storage.option.OptionType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** The options that name columns, in their keys or their values. */
public final class ColumnOptions {
    private static final String FIELDS = "fields.";
    private static final String DEFAULT_FUNCTION = "fields.default-aggregate-function";
    private static final String SEQUENCE_GROUP = ".sequence-group";

    private ColumnOptions() {}

    /** The options with each column's name replaced by what the function makes of the option's key and that name. */
    public static Map<String, String> mapNames(Map<String, String> options, BinaryOperator<String> mapping) {
        Map<String, String> mapped = new LinkedHashMap<>();
        options.forEach((key, value) -> {
            String newKey = key;
            if (key.startsWith(FIELDS) && !key.equals(DEFAULT_FUNCTION)) {
                int dot = key.indexOf('.', FIELDS.length());
                int end = dot < 0 ? key.length() : dot;
                newKey = FIELDS + mapList(key, key.substring(FIELDS.length(), end), mapping) + key.substring(end);
            }
            String indexed = FileIndexRules.itemTunedBy(key);
            if (indexed != null) {
                int end = key.lastIndexOf('.');
                String column = FileIndexRules.columnOf(indexed);
                newKey = key.substring(0, end - indexed.length())
                        + mapping.apply(key, column)
                        + indexed.substring(column.length())
                        + key.substring(end);
            }
            mapped.put(newKey, listsColumns(key) && !value.isBlank() ? mapList(key, value, mapping) : value);
        });
        return mapped;
    }

    /** The keys of the options that only describe this one column, and mean nothing without it. */
    public static List<String> ownedBy(String column, Map<String, String> options) {
        List<String> keys = new ArrayList<>(options.keySet());
        keys.removeIf(key -> !key.startsWith(FIELDS + column + ".") || key.endsWith(SEQUENCE_GROUP));
        return keys;
    }

    private static boolean listsColumns(String key) {
        return KnownOptions.find(key)
                .filter(option -> option.type() == OptionType.COLUMNS)
                .isPresent();
    }

    /** Paimon does not trim most of these lists, so the spaces go here.  */
    private static String mapList(String key, String names, BinaryOperator<String> mapping) {
        return Arrays.stream(names.split(",", -1))
                .map(String::strip)
                .map(name -> {
                    String column = FileIndexRules.listsColumns(key) ? FileIndexRules.columnOf(name) : name;
                    return mapping.apply(key, column) + name.substring(column.length());
                })
                .collect(Collectors.joining(","));
    }
}
