package dev.skiff.storage.maintain;

import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.FieldIdCounter;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The schemas of a branch as the target of a fast-forward is to have them. Since the two parted, each has handed out the same
 * ids to other schemas and other columns, so the branch's are copied under new ones. A data file finds its columns by their
 * names in its own schema, and so needs no more than that schema's new id.
 */
final class SchemaGraft {
    private final Map<Long, TableSchema> bySourceId = new HashMap<>();
    private final Map<Integer, Integer> fieldIds = new HashMap<>();
    private final List<TableSchema> hidden = new ArrayList<>();
    private final TableSchema current;
    private long lastId;
    private int highestFieldId;

    /** Both lists have the oldest first. */
    SchemaGraft(List<TableSchema> target, List<TableSchema> source) {
        TableSchema latest = target.get(target.size() - 1);
        lastId = latest.id();
        highestFieldId =
                target.stream().mapToInt(TableSchema::highestFieldId).max().orElseThrow();
        TableSchema newest = source.get(source.size() - 1);
        for (TableSchema schema : source) {
            Optional<TableSchema> twin = target.stream()
                    .filter(other -> isTwin(schema, other))
                    .max(Comparator.comparing((TableSchema other) -> other.id() == schema.id())
                            .thenComparing(TableSchema::id));
            if (twin.isPresent()) {
                fieldIds.putAll(pairs(schema, twin.get()));
                bySourceId.put(schema.id(), twin.get());
            } else if (schema != newest) {
                hidden.add(copy(schema, this::newFieldId));
                bySourceId.put(schema.id(), hidden.get(hidden.size() - 1));
            }
        }
        if (!hidden.isEmpty()) {
            hidden.add(copy(latest, id -> id));
        }
        boolean unchanged = bySourceId.containsKey(newest.id()) && isTwin(newest, latest) && hidden.isEmpty();
        current = unchanged ? latest : copy(newest, this::newFieldId);
        bySourceId.putIfAbsent(newest.id(), current);
    }

    /**
     * The schemas that the target must have before the fast-forward. The last repeats its present one, so readers see no
     * change if that is stored first.
     */
    List<TableSchema> hidden() {
        return hidden;
    }

    /** The target's schema afterwards. If it is a new one, it follows the hidden ones. */
    TableSchema current() {
        return current;
    }

    /** The target's schema for one of the branch. */
    TableSchema of(long sourceId) {
        return Objects.requireNonNull(bySourceId.get(sourceId), "The branch has lost a schema");
    }

    /** Whether the one is a copy of the other, made with the branch or by an earlier fast-forward. */
    private boolean isTwin(TableSchema source, TableSchema target) {
        return renumbered(source, 0, 0, id -> 0).equals(renumbered(target, 0, 0, id -> 0))
                && pairs(source, target).entrySet().stream()
                        .allMatch(
                                pair -> pair.getValue().equals(fieldIds.getOrDefault(pair.getKey(), pair.getValue())));
    }

    private int newFieldId(int sourceId) {
        return fieldIds.computeIfAbsent(sourceId, id -> ++highestFieldId);
    }

    private TableSchema copy(TableSchema schema, IntUnaryOperator newId) {
        // The new ids are handed out first, so that the highest is known.
        FieldIdCounter.renumbered(schema.rowType(), newId);
        return renumbered(schema, ++lastId, highestFieldId, newId);
    }

    private static Map<Integer, Integer> pairs(TableSchema source, TableSchema target) {
        List<Integer> from = fieldIdsOf(source);
        List<Integer> to = fieldIdsOf(target);
        Map<Integer, Integer> pairs = new HashMap<>();
        IntStream.range(0, from.size()).forEach(i -> pairs.put(from.get(i), to.get(i)));
        return pairs;
    }

    private static List<Integer> fieldIdsOf(TableSchema schema) {
        List<Integer> ids = new ArrayList<>();
        FieldIdCounter.renumbered(schema.rowType(), id -> {
            ids.add(id);
            return id;
        });
        return ids;
    }

    private static TableSchema renumbered(TableSchema schema, long id, int highest, IntUnaryOperator newId) {
        return new TableSchema(
                id,
                (RowType) FieldIdCounter.renumbered(schema.rowType(), newId),
                highest,
                schema.partitionKeys(),
                schema.primaryKeys(),
                schema.options(),
                schema.comment(),
                schema.timeMillis());
    }
}
