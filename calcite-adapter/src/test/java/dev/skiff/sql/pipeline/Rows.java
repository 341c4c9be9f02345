package dev.skiff.sql.pipeline;

import dev.skiff.sql.hash.SortKey;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.Scalars;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** Rows in memory as a relation of several splits, every other one of which is dictionary-encoded. */
final class Rows implements Relation {
    static final List<DataType> KEY_TYPES = List.of(
            SimpleType.INT,
            SimpleType.BIGINT,
            SimpleType.DOUBLE,
            SimpleType.BOOLEAN,
            StringType.STRING,
            new DecimalType(30, 2),
            new ArrayType(SimpleType.DOUBLE),
            RowType.of(new Field("a", StringType.STRING), new Field("b", SimpleType.INT)));

    private static final int SPLITS = 5;

    final List<DataType> types;
    final List<List<Object>> values;
    final List<Predicate> predicatesSeen = new CopyOnWriteArrayList<>();

    Rows(List<DataType> types, List<List<Object>> values) {
        this.types = types;
        this.values = values;
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    /** Each column has about so many distinct values, awkward ones and NULL among them. */
    static Rows random(Random random, int size, int distinct, List<DataType> types) {
        List<List<Object>> values = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            values.add(types.stream()
                    .map(type -> value(type, random.nextInt(distinct + 1)))
                    .toList());
        }
        return new Rows(types, values);
    }

    private static Object value(DataType type, int n) {
        if (n == 2) {
            return null;
        }
        return switch (type.kind()) {
            case INT -> n * 3 - 10;
            case BIGINT -> n % 7 == 6 ? Long.MIN_VALUE + n : n % 7 == 5 ? Long.MAX_VALUE - n : n - 3L;
            case DOUBLE -> n == 0 ? 0.0 : n == 1 ? -0.0 : n == 3 ? Double.NaN : (n - 7.5) * 1.25;
            case BOOLEAN -> n % 2 == 0;
            case STRING -> n == 0 ? "" : n < 6 ? "a" + "\0\1é".repeat(n) : "a long shared beginning " + n;
            case DECIMAL -> BigDecimal.valueOf(n - 4, 2).multiply(BigDecimal.TEN.pow(n % 3 * 10));
            case ARRAY ->
                IntStream.range(0, n % 4)
                        .mapToObj(i -> value(SimpleType.DOUBLE, n / 4 + i))
                        .toList();
            default -> row(value(StringType.STRING, n / 3), value(SimpleType.INT, n % 3));
        };
    }

    /** A value that equals another's exactly if SQL groups them together. */
    static Object normal(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Rows::normal).toList();
        }
        return value instanceof Double number ? (Object) (number + 0.0) : value;
    }

    /** SQL's ascending order, with NULL last. */
    static int compare(Object left, Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null);
        }
        if (left instanceof List<?> first && right instanceof List<?> second) {
            for (int i = 0; i < Math.min(first.size(), second.size()); i++) {
                int order = compare(first.get(i), second.get(i));
                if (order != 0) {
                    return order;
                }
            }
            return Integer.compare(first.size(), second.size());
        }
        return Scalars.compare(normal(left), normal(right));
    }

    static Comparator<List<Object>> order(List<SortKey> keys) {
        Comparator<List<Object>> order = (left, right) -> 0;
        for (SortKey key : keys) {
            Comparator<Object> ascending = Rows::compare;
            Comparator<Object> values = key.descending() ? ascending.reversed() : ascending;
            order = order.thenComparing(
                    row -> row.get(key.column()),
                    key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
        }
        return order;
    }

    static List<Object> concat(List<Object> left, List<?> right) {
        List<Object> both = new ArrayList<>(left);
        both.addAll(right);
        return both;
    }

    /** These rows, each followed by its number as an INT. */
    Rows numbered() {
        List<DataType> more = new ArrayList<>(types);
        more.add(SimpleType.INT);
        return new Rows(
                more,
                IntStream.range(0, values.size())
                        .mapToObj(i -> concat(values.get(i), List.of(i)))
                        .toList());
    }

    PlanNode scan() {
        return new PlanNode.Scan(this, IntStream.range(0, types.size()).boxed().toList(), List.of(), null);
    }

    @Override
    public String name() {
        return "t";
    }

    @Override
    public RowType rowType() {
        return new RowType(IntStream.range(0, types.size())
                .mapToObj(i -> new Field("c" + i, types.get(i)))
                .toList());
    }

    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        return RelationStatistics.ofRowCount(values.size());
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext planning) {
        predicatesSeen.add(request.predicate());
        List<Split> splits = new ArrayList<>();
        for (int i = 0; i < SPLITS; i++) {
            List<List<Object>> part = values.subList(values.size() * i / SPLITS, values.size() * (i + 1) / SPLITS);
            boolean encoded = i % 2 == 1;
            splits.add(new Split() {
                @Override
                public long estimatedRows() {
                    return part.size();
                }

                @Override
                public BatchReader open(List<RowFilter> filters, TaskContext context) {
                    return ComputedRelation.narrow(batches(part, encoded, context), filters, request.columns());
                }
            });
        }
        return new ScanPlan(splits, "read=memory");
    }

    private BatchReader batches(List<List<Object>> part, boolean encoded, TaskContext context) {
        Batch all = Batch.ofRows(types, part);
        int[] identity = IntStream.range(0, all.size()).toArray();
        List<Vector> columns = all.columns().stream()
                .map(column -> encoded ? column.view(identity, identity.length) : column)
                .toList();
        List<Batch> batches = new ArrayList<>();
        for (int from = 0; from < all.size(); from += context.batchSize()) {
            batches.add(new Batch(columns, all.size()).slice(from, Math.min(context.batchSize(), all.size() - from)));
        }
        return BatchReader.of(batches);
    }
}
