package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.Demand.Need;
import dev.skiff.storage.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the changes after which the same records would be merged into other rows. */
public final class MergeChanges {
    public static final String DEFAULT_FUNCTION = "last_non_null_value";
    /** The aggregate functions that can take a value back. A merge fails if another meets a retraction. */
    public static final Set<String> RETRACTABLE =
            Set.of("sum", "product", "last_value", DEFAULT_FUNCTION, "collect", "merge_map", "nested_update");

    private static final Set<String> BY_ARRIVAL =
            Set.of("last_value", DEFAULT_FUNCTION, "first_value", "first_non_null_value", "first_not_null_value");
    private static final List<String> FUNCTION_SETTINGS = List.of(
            "distinct",
            "list-agg-delimiter",
            "count-limit",
            "nested-key",
            "nested-key-null-strategy",
            "nested-sequence-field",
            "ts-field");
    private static final String VECTORS = "deletion-vectors.enabled";
    private static final String SEQUENCE = "sequence.field";
    private static final String GROUP = ".sequence-group";

    private final Rules before;
    private final Rules after;
    private final List<Demand> demands = new ArrayList<>();

    private MergeChanges(TableSchema before, TableSchema after) {
        this.before = new Rules(before);
        this.after = new Rules(after);
    }

    static List<Demand> between(TableSchema before, TableSchema after) {
        MergeChanges changes = new MergeChanges(before, after);
        if (before.hasDeletionVectors() && !after.hasDeletionVectors()) {
            changes.demand(VECTORS, Need.NO_DELETION_VECTORS);
        }
        if (before.hasPrimaryKey()) {
            changes.compareLevels(before, after);
            changes.compareRecords();
            after.rowType().fields().stream()
                    .filter(column -> !after.primaryKeys().contains(column.name()))
                    .forEach(changes::compareColumn);
        }
        return changes.demands;
    }

    private void compareLevels(TableSchema old, TableSchema next) {
        if (!old.hasDeletionVectors() && next.hasDeletionVectors()) {
            demand(VECTORS, Need.ONE_LIFTED_RECORD, Need.NO_LEVEL_0, Need.NO_RETRACTIONS);
        }
        if (!old.hidesLevel0() && next.hidesLevel0()) {
            demand("deletion-vectors.merge-on-read", Need.NO_LEVEL_0);
        }
        // Where the newest record wins whole, it is all one whether it includes the older ones.
        if (old.completesLiftedRecords() != next.completesLiftedRecords()
                && (after.foldsColumns() || !after.options.list(SEQUENCE).isEmpty())) {
            demand("changelog-producer", Need.ONE_LIFTED_RECORD);
        }
        // The table $ro and the changelog of a full compaction take the top level for what the last one left.
        if (old.levelCount() != next.levelCount()) {
            demand("num-levels", Need.ONLY_LEVEL_0);
        }
    }

    private void compareRecords() {
        if (!before.options.list(SEQUENCE).equals(after.options.list(SEQUENCE))) {
            demand(SEQUENCE, Need.ONE_RECORD);
        } else if (!after.options.list(SEQUENCE).isEmpty() && before.descends() != after.descends()) {
            demand(SEQUENCE + ".sort-order", Need.ONE_RECORD);
        }
        // Where a retraction makes a merge fail, ignoring it is the repair.
        if (!before.schema.ignoresDeletes() && after.schema.ignoresDeletes() && before.takesRetractions()) {
            demand("ignore-delete", Need.NO_RETRACTIONS);
        }
        if (before.takesRetractions() && !after.takesRetractions()) {
            demands.add(new Demand(Need.NO_RETRACTIONS, "last sequence-group", null));
        }
    }

    private void compareColumn(Field column) {
        String id = Integer.toString(column.id());
        String prefix = "fields." + column.name() + ".";
        int position = before.schema.rowType().indexOfId(column.id());
        if (position >= 0) {
            Field old = before.schema.rowType().field(position);
            changedOption(id)
                    .map(suffix -> "option '" + prefix + suffix + "'")
                    .or(() -> before.groups(id).equals(after.groups(id))
                            ? Optional.empty()
                            : Optional.of("sequence-group of the column '" + column.name() + "'"))
                    .or(() -> after.usesValuesOf(id) && !TypeChanges.keepsOrder(old.type(), column.type())
                            ? Optional.of("column '" + column.name() + "'")
                            : Optional.empty())
                    .ifPresent(subject -> demands.add(new Demand(Need.ONE_RECORD, subject, FieldPath.of(column))));
        }
        Retraction was = position < 0 ? Retraction.FOLLOWED : before.retraction(id);
        Retraction is = after.retraction(id);
        if (was != is && was != Retraction.FAILS && (position >= 0 || is == Retraction.FAILS)) {
            demand(prefix + (is == Retraction.FAILS ? "aggregate-function" : "ignore-retract"), Need.NO_RETRACTIONS);
        }
    }

    private Optional<String> changedOption(String id) {
        if (!before.function(id).equals(after.function(id))) {
            return Optional.of("aggregate-function");
        }
        return FUNCTION_SETTINGS.stream()
                .filter(suffix ->
                        after.foldsColumns() && !before.setting(id, suffix).equals(after.setting(id, suffix)))
                .findFirst();
    }

    private void demand(String option, Need... needs) {
        Stream.of(needs).forEach(need -> demands.add(Demand.ofOption(need, option)));
    }

    /** What a retraction does to a column. */
    private enum Retraction {
        FOLLOWED,
        IGNORED,
        FAILS
    }

    /** A schema's rules for merging, with options that name columns by their ids. */
    private record Rules(TableSchema schema, TableOptions options) {
        Rules(TableSchema schema) {
            this(schema, OptionChanges.withColumnIds(schema));
        }

        boolean hasEngine(String name) {
            return options.string("merge-engine", "deduplicate").equalsIgnoreCase(name);
        }

        boolean foldsColumns() {
            return hasEngine("aggregation") || hasEngine("partial-update");
        }

        boolean descends() {
            return options.string(SEQUENCE + ".sort-order", "").equalsIgnoreCase("descending");
        }

        boolean takesRetractions() {
            return hasEngine("partial-update")
                    ? options.flag("partial-update.remove-record-on-delete")
                            || options.asMap().keySet().stream().anyMatch(key -> key.endsWith(GROUP))
                    : !hasEngine("first-row");
        }

        Optional<String> setting(String id, String suffix) {
            return options.string("fields." + id + "." + suffix);
        }

        String function(String id) {
            return !foldsColumns() || options.list(SEQUENCE).contains(id)
                    ? DEFAULT_FUNCTION
                    : setting(id, "aggregate-function")
                            .orElse(options.string("fields.default-aggregate-function", DEFAULT_FUNCTION));
        }

        /** The sequence groups that the column orders or is a member of. */
        Set<String> groups(String id) {
            Set<String> keys = new TreeSet<>(options.asMap().keySet());
            keys.removeIf(key -> !hasEngine("partial-update")
                    || !key.endsWith(GROUP)
                    || !(orders(id, key) || options.list(key).contains(id)));
            return keys;
        }

        /** Whether a merge compares or combines the column's values, and does not only pick one. */
        boolean usesValuesOf(String id) {
            return !BY_ARRIVAL.contains(function(id))
                    || options.list(SEQUENCE).contains(id)
                    || groups(id).stream().anyMatch(key -> orders(id, key));
        }

        Retraction retraction(String id) {
            if (foldsColumns() && options.flag("fields." + id + ".ignore-retract")) {
                return Retraction.IGNORED;
            }
            return RETRACTABLE.contains(function(id)) ? Retraction.FOLLOWED : Retraction.FAILS;
        }

        private static boolean orders(String id, String groupKey) {
            return List.of(groupKey.split("[.,]")).contains(id);
        }
    }
}
