package dev.skiff.sql.command;

import dev.skiff.sql.command.Sources.Source;
import dev.skiff.sql.function.cast.Casts;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.PartitionSubset;
import dev.skiff.storage.read.change.BinlogRelation;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.Scalars;
import dev.skiff.storage.type.StringType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The option {@code scan.partitions}: the partitions that a query is to read, chosen once as it starts. */
final class PartitionChoice {
    /** What a guard may refuse. */
    static final String FINDING = "find the largest partitions of";

    private static final String OPTION = "scan.partitions";
    private static final String LARGEST = "max_pt()";
    private static final String TWO_LARGEST = "max_two_pt()";

    private final TableState state;
    private final TableOptions options;
    private final RowType columns;
    private final Supplier<List<TableState>> read;
    private final Execution execution;

    private PartitionChoice(TableState hinted, Supplier<List<TableState>> read, Execution execution) {
        this.read = read;
        this.state = hinted;
        this.options = hinted.schema().options();
        this.columns = hinted.schema().partitionType();
        this.execution = execution;
    }

    /** The rows in the partitions that the table's options or the hints choose; all if they choose none. The rows are those of the states {@code read}. */
    static Source.Rows apply(
            Source.Rows rows,
            TableState state,
            TableSchema hinted,
            Use use,
            Supplier<List<TableState>> read,
            Execution execution) {
        if (!hinted.options().has(OPTION) || use == Use.FILE_LISTING || use == Use.HISTORY_LISTING) {
            return rows;
        }
        if (hinted.options().string(OPTION).equals(state.schema().options().string(OPTION))) {
            execution.context().warn("The table's option '" + OPTION + "' leaves out partitions of " + rows.name());
        }
        List<Map<String, @Nullable Object>> chosen =
                new PartitionChoice(state.withSchema(hinted), read, execution).partitions();
        Relation subset = rows.relation() instanceof BinlogRelation binlog
                ? binlog.narrowed(records -> new PartitionSubset(records, chosen))
                : new PartitionSubset(rows.relation(), chosen);
        return new Source.Rows(rows.name(), subset, rows.primaryKey(), rows.hiddenColumns(), null);
    }

    /** A statement that changes the rows it finds could neither pass over the other partitions nor change them unseen. */
    static void checkAbsent(TableSchema schema) {
        if (schema.options().has(OPTION)) {
            throw Features.refusal("update or delete in", "the option '" + OPTION + "', which hides partitions");
        }
    }

    private List<Map<String, @Nullable Object>> partitions() {
        if (columns.size() == 0) {
            throw options.invalid(OPTION, "left out for a table without partitions");
        }
        String text = options.string(OPTION, "").strip();
        if (text.equalsIgnoreCase(LARGEST) || text.equalsIgnoreCase(TWO_LARGEST)) {
            return largest(columns.size(), text.equalsIgnoreCase(LARGEST) ? 1 : 2);
        }
        List<Map<String, @Nullable Object>> partitions = new ArrayList<>();
        for (String item : text.replaceFirst(";$", "").split(";", -1)) {
            Map<String, String> pairs = pairs(item);
            if (pairs.values().stream().noneMatch(LARGEST::equalsIgnoreCase)) {
                partitions.add(values(pairs));
            } else if (pairs.values().stream().allMatch(LARGEST::equalsIgnoreCase)
                    && pairs.keySet().equals(Set.copyOf(columns.names().subList(0, pairs.size())))) {
                partitions.addAll(largest(pairs.size(), 1));
            } else {
                throw options.invalid(OPTION, LARGEST + " for the first partition columns, and nothing for the others");
            }
        }
        return partitions;
    }

    /** Reads {@code a=1,b=x}. */
    private Map<String, String> pairs(String item) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : item.split(",", -1)) {
            String[] sides = pair.split("=", 2);
            String column = Names.match(sides[0].strip(), columns.names()).orElse(null);
            if (sides.length < 2 || column == null || pairs.put(column, sides[1].strip()) != null) {
                throw options.invalid(OPTION, "values for the columns " + columns.names() + ", as in a=1,b=x;a=2");
            }
        }
        return pairs;
    }

    private Map<String, @Nullable Object> values(Map<String, String> pairs) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        pairs.forEach((name, text) -> values.put(
                name,
                text.equals(state.schema().defaultPartitionName())
                        ? null
                        : Casts.castScalar(
                                text,
                                StringType.STRING,
                                columns.field(columns.indexOf(name)).type(),
                                execution.zone())));
        return values;
    }

    /** The largest values that the first so many partition columns have together. */
    private List<Map<String, @Nullable Object>> largest(int width, int count) {
        List<TableState> branches = read.get();
        branches.forEach(branch -> branch.noteScan(Predicate.always()));
        Comparator<Object[]> order = (left, right) -> Arrays.compare(left, right, Comparator.nullsFirst(Scalars.ORDER));
        return branches.stream()
                .flatMap(branch -> branch.liveFiles(execution.context()).stream())
                .map(file -> file.partition().values(columns.types()).subList(0, width))
                .distinct()
                .sorted(Comparator.comparing(List::toArray, order.reversed()))
                .limit(count)
                .map(this::byName)
                .toList();
    }

    private Map<String, @Nullable Object> byName(List<@Nullable Object> values) {
        Map<String, @Nullable Object> partition = new LinkedHashMap<>();
        values.forEach(value -> partition.put(columns.field(partition.size()).name(), value));
        return partition;
    }
}
