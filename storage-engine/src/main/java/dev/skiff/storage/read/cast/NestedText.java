package dev.skiff.storage.read.cast;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the default of a nested column as Paimon does: {@code [1, 2]} or {@code ARRAY(1, 2)}, {@code {a -> 1}} or
 * {@code MAP(a, 1)}, {@code {1, a}} or {@code STRUCT(1, a)}. Quotes stay in a string, but for double ones in a map.
 */
record NestedText(ZoneId zone) {
    private static final Pattern ARRAY = Pattern.compile("(?i)\\[(.*)]|ARRAY\\s*\\((.*)\\)");
    private static final Pattern MAP = Pattern.compile("(?i)\\{(.*)}|MAP\\s*\\((.*)\\)");
    private static final Pattern ROW = Pattern.compile("(?i)\\{(.*)}|STRUCT\\s*\\((.*)\\)");

    /** Throws IllegalArgumentException for a text that is no value of the type. */
    @Nullable
    Object read(String text, DataType type) {
        String bare = text.strip();
        if (bare.equals("null") || (type instanceof MapType && bare.equalsIgnoreCase("null"))) {
            return null;
        }
        if (type instanceof ArrayType array) {
            return items(inside(ARRAY, bare), false).stream()
                    .map(item -> read(item, array.element()))
                    .toList();
        }
        if (type instanceof MapType map) {
            return map(bare, map);
        }
        if (type instanceof RowType row) {
            return row(bare, row);
        }
        require(!type.kind().isNested(), text);
        return new ScalarCast(StringType.STRING, type, zone).apply(bare);
    }

    private Map<Object, @Nullable Object> map(String text, MapType type) {
        List<String> parts = items(inside(MAP, text), true);
        if (text.startsWith("{")) {
            parts.forEach(entry -> require(entry.contains("->"), text));
            parts = parts.stream()
                    .flatMap(entry -> List.of(entry.split("->", 2)).stream())
                    .toList();
        }
        require(parts.size() % 2 == 0, text);
        Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < parts.size(); i += 2) {
            Object key = read(parts.get(i), type.key());
            if (key == null) {
                throw new IllegalArgumentException(text);
            }
            entries.put(key, read(parts.get(i + 1), type.value()));
        }
        return entries;
    }

    private List<@Nullable Object> row(String text, RowType type) {
        List<String> parts = items(inside(ROW, text), false);
        require(parts.isEmpty() || parts.size() == type.size(), text);
        List<@Nullable Object> fields = new ArrayList<>();
        for (int i = 0; i < type.size(); i++) {
            fields.add(parts.isEmpty() ? null : read(parts.get(i), type.field(i).type()));
        }
        return fields;
    }

    private static String inside(Pattern brackets, String text) {
        Matcher matcher = brackets.matcher(text);
        require(matcher.matches(), text);
        return matcher.group(matcher.group(1) == null ? 2 : 1).strip();
    }

    /** Cuts at the commas that are outside brackets and double quotes. */
    private static List<String> items(String text, boolean dropsMarks) {
        List<String> items = new ArrayList<>();
        int start = 0;
        int depth = 0;
        boolean quoted = false;
        for (int i = 0; i < text.length(); i += text.charAt(i) == '\\' ? 2 : 1) {
            char next = text.charAt(i);
            quoted ^= next == '"';
            if (!quoted && "[{(".indexOf(next) >= 0) {
                depth++;
            } else if (!quoted && "]})".indexOf(next) >= 0) {
                depth = Math.max(0, depth - 1);
            } else if (!quoted && depth == 0 && next == ',') {
                items.add(text.substring(start, i));
                start = i + 1;
            }
        }
        items.add(text.substring(start));
        items.replaceAll(item -> dropsMarks ? item.replaceAll("\\\\.?|\"", "") : item);
        items.removeIf(String::isEmpty);
        return items;
    }

    private static void require(boolean holds, String text) {
        if (!holds) {
            throw new IllegalArgumentException(text);
        }
    }
}
