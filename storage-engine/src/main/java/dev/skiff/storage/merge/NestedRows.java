package dev.skiff.storage.merge;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.Scalars;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The functions nested_update and nested_partial_update, which treat an array of rows as a small table. */
final class NestedRows extends Combiner<List<@Nullable List<?>>> {
    /** What becomes of a row with a NULL in its key. */
    enum NullKeys {
        MERGE,
        IGNORE,
        ERROR
    }

    /**
     * The rules of one column. Fields are positions in the nested row.
     *
     * @param key none if rows are only ever added
     * @param sequence the fields by which an older row loses
     * @param partial whether a NULL field keeps the stored value
     */
    record Rules(
            String column, List<Integer> key, NullKeys nullKeys, List<Integer> sequence, int limit, boolean partial) {}

    private static final Comparator<@Nullable Object> NULLS_FIRST = Comparator.nullsFirst(Scalars.ORDER);

    private final Rules rules;

    NestedRows(Rules rules) {
        this.rules = rules;
    }

    @Override
    List<@Nullable List<?>> add(@Nullable List<@Nullable List<?>> older, List<@Nullable List<?>> newer) {
        List<@Nullable List<?>> stored = older == null ? List.of() : older;
        if (rules.key().isEmpty()) {
            List<@Nullable List<?>> rows = new ArrayList<>(stored);
            rows.removeIf(Objects::isNull);
            newer.stream()
                    .filter(Objects::nonNull)
                    .limit(Math.max(0, rules.limit() - rows.size()))
                    .forEach(rows::add);
            return rows;
        }
        Map<List<?>, List<?>> byKey = new LinkedHashMap<>();
        putAll(byKey, stored, Integer.MAX_VALUE);
        putAll(byKey, newer, rules.limit());
        return new ArrayList<>(byKey.values());
    }

    @Override
    List<@Nullable List<?>> retract(List<@Nullable List<?>> current, List<@Nullable List<?>> retracted) {
        if (rules.key().isEmpty()) {
            List<@Nullable List<?>> rest = new ArrayList<>(current);
            rest.removeIf(row -> row == null || retracted.contains(row));
            return rest;
        }
        Map<List<?>, List<?>> byKey = new LinkedHashMap<>();
        putAll(byKey, current, Integer.MAX_VALUE);
        retracted.forEach(row -> byKey.remove(keyOf(row)));
        return new ArrayList<>(byKey.values());
    }

    private void putAll(Map<List<?>, List<?>> byKey, List<@Nullable List<?>> rows, int limit) {
        for (List<?> row : rows) {
            List<?> key = keyOf(row);
            if (row != null && key != null && (byKey.size() < limit || byKey.containsKey(key))) {
                byKey.merge(key, row, this::update);
            }
        }
    }

    private List<?> update(List<?> stored, List<?> row) {
        if (rules.partial()) {
            List<@Nullable Object> updated = new ArrayList<>(row);
            for (int field = 0; field < row.size(); field++) {
                if (row.get(field) == null) {
                    updated.set(field, stored.get(field));
                }
            }
            return updated;
        }
        for (int field : rules.sequence()) {
            int order = NULLS_FIRST.compare(row.get(field), stored.get(field));
            if (order != 0) {
                return order > 0 ? row : stored;
            }
        }
        return row;
    }

    /** Null for a row that is to be skipped. */
    private @Nullable List<?> keyOf(@Nullable List<?> row) {
        if (row == null) {
            return null;
        }
        List<@Nullable Object> key = new ArrayList<>();
        rules.key().forEach(field -> key.add(row.get(field)));
        if (!key.contains(null) || rules.nullKeys() == NullKeys.MERGE) {
            return key;
        }
        if (rules.nullKeys() == NullKeys.ERROR) {
            throw new SkiffException(
                    ErrorCode.NULL_NOT_ALLOWED, "A row in column " + rules.column() + " has a NULL in its nested-key");
        }
        return null;
    }
}
