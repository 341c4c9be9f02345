package dev.skiff.storage.write;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.CharPredicates;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.sort.SortedRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some partitions of a table, named whole or by the values of some of their columns. They need not exist. A CHAR value stands for all its spellings, whatever their trailing spaces. */
public final class NamedPartitions implements BucketTest {
    private final RowType type;
    private final List<DataType> types;

    /** For each choice of columns, as positions in the partition, the wanted combinations of their values. */
    private final Map<List<Integer>, Set<List<@Nullable Object>>> wanted;

    private NamedPartitions(RowType type, Map<List<Integer>, Set<List<@Nullable Object>>> wanted) {
        this.type = type;
        this.types = type.types();
        this.wanted = wanted;
    }

    public static NamedPartitions none(TableSchema schema) {
        return new NamedPartitions(schema.partitionType(), Map.of());
    }

    public static NamedPartitions all(TableSchema schema) {
        return matching(schema, List.of(Map.of()));
    }

    public static NamedPartitions of(TableSchema schema, Collection<BinaryRow> partitions) {
        RowType type = schema.partitionType();
        List<Integer> columns = IntStream.range(0, type.size()).boxed().toList();
        Set<List<@Nullable Object>> values = new HashSet<>();
        partitions.forEach(partition -> values.add(valuesOf(partition, columns, type.types())));
        return new NamedPartitions(type, Map.of(columns, values));
    }

    public static NamedPartitions holding(TableSchema schema, Collection<BucketId> buckets) {
        return of(schema, buckets.stream().map(BucketId::partition).collect(Collectors.toSet()));
    }

    /** The partitions that have all the values, given by column name, of one of the specifications. */
    public static NamedPartitions matching(
            TableSchema schema, List<? extends Map<String, ? extends @Nullable Object>> specs) {
        RowType type = schema.partitionType();
        Map<List<Integer>, Set<List<@Nullable Object>>> wanted = new HashMap<>();
        for (Map<String, ? extends @Nullable Object> spec : specs) {
            List<Integer> columns = new ArrayList<>();
            List<@Nullable Object> values = new ArrayList<>();
            for (String name : spec.keySet()) {
                if (type.indexOf(name) < 0) {
                    throw new SkiffException(
                            ErrorCode.UNKNOWN_COLUMN,
                            "'" + name + "' is not among the table's partition columns " + type.names());
                }
                columns.add(type.indexOf(name));
                values.add(bare(spec.get(name), type.field(type.indexOf(name)).type()));
            }
            wanted.computeIfAbsent(columns, key -> new HashSet<>()).add(values);
        }
        return new NamedPartitions(type, wanted);
    }

    /** The row numbers of each partition that the table's rows belong to, ascending. */
    public static Map<BinaryRow, int[]> group(TableSchema schema, Batch rows, TaskContext context) {
        if (schema.partitionKeys().isEmpty()) {
            int[] all = new int[rows.size()];
            for (int row = 0; row < all.length; row++) {
                all[row] = row;
            }
            return Map.of(BinaryRow.EMPTY, all);
        }
        List<Vector> columns = rows.project(schema.partitionPositions()).columns();
        SortedRows sorted = RowSorter.sort(columns, rows.size(), context);
        Map<BinaryRow, int[]> groups = new LinkedHashMap<>();
        for (int from = 0; from < sorted.size(); ) {
            int to = sorted.groupEnd(from);
            groups.put(BinaryRow.of(columns, sorted.order()[from]), Arrays.copyOfRange(sorted.order(), from, to));
            from = to;
        }
        return groups;
    }

    public boolean isEmpty() {
        return wanted.values().stream().allMatch(Set::isEmpty);
    }

    public NamedPartitions plus(NamedPartitions others) {
        Map<List<Integer>, Set<List<@Nullable Object>>> both = new HashMap<>();
        for (NamedPartitions part : List.of(this, others)) {
            part.wanted.forEach((columns, values) ->
                    both.computeIfAbsent(columns, key -> new HashSet<>()).addAll(values));
        }
        return new NamedPartitions(type, both);
    }

    public boolean contains(BinaryRow partition) {
        for (Map.Entry<List<Integer>, Set<List<@Nullable Object>>> choice : wanted.entrySet()) {
            if (choice.getValue().contains(valuesOf(partition, choice.getKey(), types))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean accepts(BucketId bucket) {
        return contains(bucket.partition());
    }

    /** The files of these partitions, on every level. */
    public List<ManifestEntry> liveFiles(TableState state, TaskContext context) {
        return isEmpty() ? List.of() : files(state.liveFiles(bounds(), context));
    }

    /** The changes that leave these partitions without files. */
    public FileChanges removal(TableState state, TaskContext context) {
        return new FileChanges(List.of(), liveFiles(state, context), List.of(), List.of(), index(state.indexEntries()));
    }

    private static List<@Nullable Object> valuesOf(BinaryRow partition, List<Integer> columns, List<DataType> types) {
        List<@Nullable Object> values = new ArrayList<>();
        columns.forEach(column -> values.add(bare(partition.value(column, types.get(column)), types.get(column))));
        return values;
    }

    private static @Nullable Object bare(@Nullable Object value, DataType type) {
        return Chars.isChar(type) && value instanceof String text ? Chars.trim(text) : value;
    }

    /** Holds for these partitions and perhaps for more; it serves to skip manifests. */
    private Predicate bounds() {
        List<Predicate> choices = new ArrayList<>();
        wanted.forEach((columns, combinations) -> {
            List<Predicate> conditions = new ArrayList<>();
            for (int i = 0; i < columns.size(); i++) {
                Field field = type.field(columns.get(i));
                List<Object> values = new ArrayList<>();
                for (List<@Nullable Object> combination : combinations) {
                    Optional.ofNullable(combination.get(i)).ifPresent(values::add);
                }
                if (values.size() == combinations.size()) {
                    conditions.add(CharPredicates.onStored(new Predicate.In(field, values)));
                }
            }
            choices.add(Predicate.and(conditions));
        });
        return Predicate.or(choices);
    }
}
