package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.ColumnRules;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TimestampType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Flink's computed columns and watermark. They live in options, which know a column by its place among all columns and
 * name others in Flink's SQL. If those are wrong, Flink cannot open the table, even to repair it.
 */
public final class FlinkColumns {
    private static final Pattern COLUMN_KEY = Pattern.compile("schema\\.(\\d{1,9})\\.(.+)");
    private static final Pattern TOKEN = Pattern.compile("'[^']*'|`((?:[^`]|``)*+)`|(\\w+)");
    private static final String WATERMARK = "schema.watermark.";
    private static final String ROWTIME = WATERMARK + "0.rowtime";
    private static final int ROWTIME_PRECISION = 3;

    private FlinkColumns() {}

    /** Whether the option is part of a computed column or of the watermark. */
    public static boolean isOption(String key) {
        return key.startsWith(WATERMARK) || COLUMN_KEY.matcher(key).matches();
    }

    /** The names of the columns that are computed as {@code PROCTIME()}. */
    public static List<String> processingTimes(TableSchema schema) {
        Map<String, String> options = schema.options().asMap();
        return described(options).entrySet().stream()
                .filter(column ->
                        options.getOrDefault(key(column.getKey(), "expr"), "").matches("(?i)`?PROCTIME`?\\(\\)"))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Refuses a new table that Flink could not open. */
    public static void check(TableSchema schema) {
        defect(schema).ifPresent(defect -> {
            throw ColumnRules.invalid("Flink could not open the table: " + defect);
        });
    }

    /** Refuses a change that takes from an expression what it needs. A table that is broken already may be repaired. */
    static void checkChange(TableSchema before, TableSchema after) {
        Map<FieldPath, Field> now = FieldPath.all(after.rowType());
        usedNames(after.options())
                .forEach((user, names) -> FieldPath.all(before.rowType()).forEach((path, old) -> {
                    Field field = now.get(path);
                    if (isNamed(path, old, before.rowType(), names)
                            && (field == null
                                    || !field.name().equals(old.name())
                                    || !servesAs(old.type(), field.type()))) {
                        throw ColumnRules.invalid("The column '" + old.name() + "' cannot "
                                + (field == null
                                        ? "be dropped"
                                        : field.name().equals(old.name()) ? "become " + field.type() : "be renamed")
                                + ": Flink's " + user + " uses it. Change or drop that in Flink first");
                    }
                }));
        if (defect(before).isEmpty()) {
            check(after);
        }
    }

    /**
     * The options after one stored column was added, moved or dropped.
     *
     * @param last whether it goes behind the computed columns too
     */
    static Map<String, String> placed(
            Map<String, String> options, RowType before, RowType after, String column, boolean last) {
        List<String> order = order(options, before);
        order.remove(column);
        int position = after.indexOf(column);
        if (position >= 0) {
            int behind =
                    position == 0 ? 0 : order.indexOf(after.field(position - 1).name()) + 1;
            order.add(last ? order.size() : behind, column);
        }
        return renumbered(options, order);
    }

    /** The options that give a copy of the table its computed columns, its metadata columns and its watermark. */
    public static Map<String, String> copied(TableSchema model, boolean computed, boolean metadata, boolean watermark) {
        Map<String, String> options = new LinkedHashMap<>(model.options().asMap());
        options.keySet().removeIf(key -> !isOption(key) || (!watermark && key.startsWith(WATERMARK)));
        List<String> order = order(options, model.rowType());
        described(options).forEach((place, name) -> {
            if (options.containsKey(key(place, "expr"))
                    ? !computed
                    : !metadata && options.containsKey(key(place, "metadata"))) {
                order.remove(name);
            }
        });
        return renumbered(options, order);
    }

    /** All columns as Flink shows them. A place past the end, which an earlier drop may have left, is the last. */
    private static List<String> order(Map<String, String> options, RowType stored) {
        List<String> order = new ArrayList<>(stored.names());
        described(options).forEach((place, name) -> {
            if (!order.contains(name)) {
                order.add(Math.min(place, order.size()), name);
            }
        });
        return order;
    }

    private static Map<String, String> renumbered(Map<String, String> options, List<String> order) {
        SortedMap<Integer, String> described = described(options);
        Map<String, String> renumbered = new LinkedHashMap<>();
        options.forEach((key, value) -> {
            Matcher parts = COLUMN_KEY.matcher(key);
            String name = parts.matches() ? described.get(Integer.valueOf(parts.group(1))) : null;
            if (name == null) {
                renumbered.put(key, value);
            } else if (order.contains(name)) {
                renumbered.put(key(order.indexOf(name), parts.group(2)), value);
            }
        });
        return renumbered;
    }

    /** Old releases of Paimon described the stored columns too, and such a description follows its column. */
    static void rename(Map<String, String> options, String column, String newName) {
        described(options).forEach((place, name) -> {
            if (name.equals(column)) {
                options.put(key(place, "name"), newName);
            }
        });
    }

    private static Optional<String> defect(TableSchema schema) {
        TableOptions options = schema.options();
        List<String> stored = schema.rowType().names();
        SortedMap<Integer, String> described = described(options.asMap());
        Set<String> all = new HashSet<>(stored);
        all.addAll(described.values());
        for (int place : described.keySet()) {
            String name = options.string(key(place, "name"), "");
            boolean computed = options.has(key(place, "expr")) || options.has(key(place, "metadata"));
            if (computed && stored.contains(name)) {
                return Optional.of("it has a computed column '" + name + "', and a stored one cannot have that name");
            }
            if (!stored.contains(name) && (!computed || place >= all.size())) {
                return Optional.of("the option '" + key(place, "name") + "' needs an expression, and a place among the "
                        + all.size() + " columns");
            }
        }
        boolean whole = all.contains(options.string(ROWTIME, "")) && options.has(WATERMARK + "0.strategy.expr");
        return whole || options.asMap().keySet().stream().noneMatch(key -> key.startsWith(WATERMARK))
                ? Optional.empty()
                : Optional.of("the watermark needs an expression, and a column in the option '" + ROWTIME + "'");
    }

    private static SortedMap<Integer, String> described(Map<String, String> options) {
        SortedMap<Integer, String> names = new TreeMap<>();
        options.forEach((key, value) -> {
            Matcher parts = COLUMN_KEY.matcher(key);
            if (parts.matches() && parts.group(2).equals("name")) {
                names.put(Integer.valueOf(parts.group(1)), value);
            }
        });
        return names;
    }

    /** For each computed column and the watermark, the names in its expression. */
    private static Map<String, Set<String>> usedNames(TableOptions options) {
        Map<String, Set<String>> used = new LinkedHashMap<>();
        described(options.asMap())
                .forEach((place, name) ->
                        used.put("computed column '" + name + "'", namesIn(options.string(key(place, "expr"), ""))));
        options.string(ROWTIME).ifPresent(rowtime -> {
            Set<String> names = namesIn(options.string(WATERMARK + "0.strategy.expr", ""));
            names.add(rowtime);
            used.put("watermark", names);
        });
        return used;
    }

    private static Set<String> namesIn(String expression) {
        Set<String> names = new HashSet<>();
        for (Matcher token = TOKEN.matcher(expression); token.find(); ) {
            if (token.group(1) != null) {
                names.add(token.group(1).replace("``", "`"));
            } else if (token.group(2) != null) {
                names.add(token.group(2));
            }
        }
        return names;
    }

    private static boolean isNamed(FieldPath path, Field field, RowType columns, Set<String> names) {
        return names.contains(columns.field(columns.indexOfId(path.columnId())).name())
                && (path.isColumn()
                        || path.isEntry()
                        || names.stream().anyMatch(name -> field.name().endsWith("." + name)));
    }

    /** Only Flink can tell whether an expression takes another kind of value, so just a wider type of its own will do. */
    private static boolean servesAs(DataType old, DataType type) {
        if (old.equals(type) || old.kind().isNested()) {
            return true;
        }
        return TypeChanges.keepsOrder(old, type)
                && (old.kind() == type.kind() || type.kind().isInteger())
                && !(type instanceof TimestampType timestamp && timestamp.precision() > ROWTIME_PRECISION);
    }

    private static String key(int place, String part) {
        return "schema." + place + "." + part;
    }
}
