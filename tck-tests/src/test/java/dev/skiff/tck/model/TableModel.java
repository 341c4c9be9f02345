package dev.skiff.tck.model;

import dev.skiff.tck.RowText;
import dev.skiff.tck.model.TableKind.Buckets;
import dev.skiff.tck.model.TableKind.Engine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** What a table must hold, as a plain list. A row maps the first name of each column to its value, and lacks NULLs. */
final class TableModel {
    private final TableKind kind;
    private final List<Map<String, Object>> rows = new ArrayList<>();
    /** Keys that were deleted where what a later row meets depends on when the files are compacted. */
    private final Set<List<Object>> unsettled = new HashSet<>();

    TableModel(TableKind kind) {
        this.kind = kind;
    }

    List<Map<String, Object>> rows() {
        return List.copyOf(rows);
    }

    void reset(List<Map<String, Object>> newRows) {
        rows.clear();
        rows.addAll(newRows);
    }

    boolean hasKeyOf(Map<String, Object> row) {
        return rows.stream().anyMatch(stored -> key(stored).equals(key(row)));
    }

    void insert(Map<String, Object> row) {
        for (int i = 0; kind.engine() != Engine.APPEND && i < rows.size(); i++) {
            if (key(rows.get(i)).equals(key(row))) {
                rows.set(i, merge(rows.get(i), row));
                return;
            }
        }
        rows.add(row);
    }

    void update(Predicate<Map<String, Object>> condition, UnaryOperator<Map<String, Object>> change) {
        rows.replaceAll(row -> condition.test(row) ? change.apply(row) : row);
    }

    void delete(Predicate<Map<String, Object>> condition) {
        if (kind.engine() != Engine.APPEND && kind.engine() != Engine.DEDUPLICATE) {
            rows.stream().filter(condition).forEach(row -> unsettled.add(key(row)));
        }
        rows.removeIf(condition);
    }

    /** Removes whole files, which leaves no record of the rows behind. */
    void clear(Predicate<Map<String, Object>> partitions) {
        rows.removeIf(partitions);
    }

    /** Takes the judge's word for the unsettled keys. */
    void settle(List<Map<String, Object>> judged) {
        rows.removeIf(row -> unsettled.contains(key(row)));
        judged.stream().filter(row -> unsettled.contains(key(row))).forEach(rows::add);
    }

    static List<String> text(List<Map<String, Object>> rows, List<String> columns) {
        return rows.stream()
                .map(row -> RowText.of(columns.stream().map(row::get).toList()))
                .sorted()
                .toList();
    }

    static Map<String, Object> with(Map<String, Object> row, String column, Object value) {
        Map<String, Object> changed = new HashMap<>(row);
        changed.compute(column, (name, old) -> value);
        return changed;
    }

    private List<Object> key(Map<String, Object> row) {
        return kind.buckets() == Buckets.CROSS_PARTITION ? List.of(row.get("k")) : List.of(row.get("p"), row.get("k"));
    }

    private Map<String, Object> merge(Map<String, Object> old, Map<String, Object> row) {
        Map<String, Object> filled = new HashMap<>(old);
        filled.putAll(row);
        filled.put("p", old.get("p"));
        return switch (kind.engine()) {
            case APPEND, DEDUPLICATE -> row;
            case SEQUENCED -> (int) row.getOrDefault("n", -1) >= (int) old.getOrDefault("n", -1) ? row : old;
            case FIRST_ROW -> old;
            case PARTIAL_UPDATE -> filled;
            case AGGREGATION ->
                old.containsKey("n") && row.containsKey("n")
                        ? with(filled, "n", (int) old.get("n") + (int) row.get("n"))
                        : filled;
        };
    }
}
