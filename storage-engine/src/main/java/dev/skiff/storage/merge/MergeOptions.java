package dev.skiff.storage.merge;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.merge.PartialUpdateRule.Group;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.MergeChanges;
import dev.skiff.storage.type.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a table's merge options, and refuses those that contradict each other or the columns. */
final class MergeOptions {
    static final String AGGREGATION_REMOVES = "aggregation.remove-record-on-delete";
    private static final String SEQUENCE_FIELD = "sequence.field";
    private static final String GROUP_PREFIX = "fields.";
    private static final String GROUP_SUFFIX = ".sequence-group";
    private static final String REMOVE_ON_DELETE = "partial-update.remove-record-on-delete";
    private static final String REMOVE_ON_GROUP = "partial-update.remove-record-on-sequence-group";

    private final TableSchema schema;
    private final TableOptions options;

    MergeOptions(TableSchema schema) {
        this.schema = schema;
        this.options = schema.options();
    }

    MergeEngine.Kind kind() {
        return options.choice("merge-engine", MergeEngine.Kind.DEDUPLICATE);
    }

    List<Integer> sequenceFields() {
        List<Integer> positions = positions(SEQUENCE_FIELD, options.list(SEQUENCE_FIELD));
        if (!positions.isEmpty() && kind() == MergeEngine.Kind.FIRST_ROW) {
            throw conflict(SEQUENCE_FIELD, "the merge engine first-row");
        }
        for (int position : positions) {
            String function = "fields." + column(position).name() + ".aggregate-function";
            if (options.has(function)) {
                throw conflict(SEQUENCE_FIELD, "'" + function + "'");
            }
        }
        if (Set.copyOf(positions).size() < positions.size()) {
            throw options.invalid(SEQUENCE_FIELD, "a list of different columns");
        }
        return positions;
    }

    boolean descendingSequence() {
        return options.choice("sequence.field.sort-order", List.of("ascending", "descending"))
                .equals("descending");
    }

    MergeRule rule(boolean exact) {
        return switch (kind()) {
            case DEDUPLICATE -> new WholeRecordRule(false, schema.ignoresDeletes());
            case FIRST_ROW -> new WholeRecordRule(true, schema.ignoresDeletes());
            case AGGREGATION -> aggregation(exact);
            case PARTIAL_UPDATE -> partialUpdate(exact);
        };
    }

    /** The options of the columns that a merge may combine. */
    List<FunctionOptions> functions() {
        boolean folds = kind() == MergeEngine.Kind.AGGREGATION || kind() == MergeEngine.Kind.PARTIAL_UPDATE;
        return valueColumns().stream()
                .filter(position -> folds)
                .map(position -> new FunctionOptions(column(position), options, true))
                .toList();
    }

    private MergeRule aggregation(boolean exact) {
        List<Integer> sequence = sequenceFields();
        Map<Integer, ColumnFold> functions = new HashMap<>();
        for (int position : valueColumns()) {
            FunctionOptions column = new FunctionOptions(column(position), options, exact);
            String name = sequence.contains(position)
                    ? "last_value"
                    : column.functionName().orElse(MergeChanges.DEFAULT_FUNCTION);
            functions.put(position, column.create(name));
        }
        return new AggregationRule(functions, options.flag(AGGREGATION_REMOVES));
    }

    private MergeRule partialUpdate(boolean exact) {
        List<Group> groups = groups();
        boolean removesOnDelete = options.flag(REMOVE_ON_DELETE);
        if (schema.ignoresDeletes() && (removesOnDelete || options.has(REMOVE_ON_GROUP))) {
            throw conflict(removesOnDelete ? REMOVE_ON_DELETE : REMOVE_ON_GROUP, "'ignore-delete'");
        }
        if (removesOnDelete && !groups.isEmpty()) {
            throw conflict(REMOVE_ON_DELETE, "a sequence-group");
        }
        Map<Integer, ColumnFold> functions = new HashMap<>();
        for (int position : valueColumns()) {
            FunctionOptions column = new FunctionOptions(column(position), options, exact);
            String name = column.functionName().orElse(null);
            if (name == null
                    || groups.stream().anyMatch(group -> group.sequence().contains(position))) {
                continue;
            }
            if (groups.stream().anyMatch(group -> group.members().contains(position))) {
                functions.put(position, column.create(name));
            } else if (!name.equals(MergeChanges.DEFAULT_FUNCTION)) {
                throw new SkiffException(
                        ErrorCode.INVALID_DEFINITION,
                        "Under partial-update, column " + column(position).name()
                                + " must be in a sequence-group to have the aggregate function " + name);
            }
        }
        return new PartialUpdateRule(groups, functions, schema.ignoresDeletes(), removesOnDelete);
    }

    private List<Group> groups() {
        List<Integer> removing = positions(REMOVE_ON_GROUP, options.list(REMOVE_ON_GROUP));
        List<Group> groups = new ArrayList<>();
        Set<Integer> grouped = new HashSet<>();
        for (String key : options.asMap().keySet()) {
            if (key.startsWith(GROUP_PREFIX)
                    && key.endsWith(GROUP_SUFFIX)
                    && key.length() > (GROUP_PREFIX + GROUP_SUFFIX).length()) {
                String names = key.substring(GROUP_PREFIX.length(), key.length() - GROUP_SUFFIX.length());
                List<Integer> sequence = positions(key, Arrays.asList(names.split(",", -1)));
                List<Integer> members = positions(key, options.list(key));
                if (!valueColumns().containsAll(sequence) || !valueColumns().containsAll(members)) {
                    throw conflict(key, "a column of the primary key");
                }
                if (!members.stream().allMatch(grouped::add)) {
                    throw options.invalid(key, "columns that are in no other sequence group");
                }
                groups.add(new Group(sequence, members, sequence.stream().anyMatch(removing::contains)));
            }
        }
        if (!groups.stream()
                .flatMap(group -> group.sequence().stream())
                .toList()
                .containsAll(removing)) {
            throw options.invalid(REMOVE_ON_GROUP, "columns that order a sequence group");
        }
        return groups;
    }

    private List<Integer> valueColumns() {
        return schema.rowType().names().stream()
                .filter(name -> !schema.primaryKeys().contains(name))
                .map(schema.rowType()::indexOf)
                .toList();
    }

    private List<Integer> positions(String option, List<String> names) {
        List<Integer> positions = names.stream().map(schema.rowType()::indexOf).toList();
        if (positions.contains(-1)) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_COLUMN,
                    "The option '" + option + "' names the column '" + names.get(positions.indexOf(-1))
                            + "', which the table does not have");
        }
        return positions;
    }

    private Field column(int position) {
        return schema.rowType().field(position);
    }

    static SkiffException conflict(String option, String other) {
        return new SkiffException(
                ErrorCode.INVALID_DEFINITION, "The option '" + option + "' cannot be used with " + other);
    }
}
