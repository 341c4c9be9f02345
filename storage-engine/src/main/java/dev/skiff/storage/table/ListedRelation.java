package dev.skiff.storage.table;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A system table with a row for each item of a list. Only the columns that a query uses are computed. */
final class ListedRelation<T> implements Relation {
    private static final long ESTIMATED_ROWS = 100;
    private static final DataType TIME = new TimestampType(3, false);

    private final String name;
    private final Function<TaskContext, List<T>> source;
    private final List<Field> fields = new ArrayList<>();
    private final List<Function<T, @Nullable Object>> getters = new ArrayList<>();
    private @Nullable List<T> items;

    ListedRelation(String name, Function<TaskContext, List<T>> source) {
        this.name = name;
        this.source = source;
    }

    ListedRelation<T> text(String column, Function<T, @Nullable Object> getter) {
        return column(column, StringType.STRING, getter);
    }

    ListedRelation<T> bigint(String column, Function<T, @Nullable Object> getter) {
        return column(column, SimpleType.BIGINT, getter);
    }

    ListedRelation<T> integer(String column, Function<T, @Nullable Object> getter) {
        return column(column, SimpleType.INT, getter);
    }

    /** The getter gives a wall-clock time, or milliseconds since 1970, which are shown in the query's zone. */
    ListedRelation<T> time(String column, Function<T, @Nullable Object> getter) {
        return column(column, TIME, getter);
    }

    ListedRelation<T> column(String column, DataType type, Function<T, @Nullable Object> getter) {
        fields.add(new Field(fields.size(), column, type, true));
        getters.add(getter);
        return this;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public RowType rowType() {
        return new RowType(fields);
    }

    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        return RelationStatistics.ofRowCount(ESTIMATED_ROWS);
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext planning) {
        List<T> all = items(planning);
        Split whole = new Split() {
            @Override
            public long estimatedRows() {
                return all.size();
            }

            @Override
            public BatchReader open(List<RowFilter> filters, TaskContext context) {
                Set<Integer> used = new HashSet<>(request.columns());
                filters.forEach(filter -> used.addAll(filter.columns()));
                return ComputedRelation.narrow(new Rows(all, used, context), filters, request.columns());
            }
        };
        return new ScanPlan(List.of(whole), "read=metadata");
    }

    /** Read once, since every scan of a relation must see the same rows. */
    private synchronized List<T> items(TaskContext context) {
        if (items == null) {
            items = source.apply(context);
        }
        return items;
    }

    private final class Rows implements BatchReader {
        private final List<T> all;
        private final Set<Integer> used;
        private final TaskContext context;
        private int position;

        Rows(List<T> all, Set<Integer> used, TaskContext context) {
            this.all = all;
            this.used = used;
            this.context = context;
        }

        @Override
        public @Nullable Batch next() {
            context.checkCancelled();
            List<T> chunk = all.subList(position, Math.min(all.size(), position + context.batchSize()));
            position += chunk.size();
            List<Vector> columns = new ArrayList<>();
            for (int i = 0; i < fields.size(); i++) {
                DataType type = fields.get(i).type();
                columns.add(
                        used.contains(i)
                                ? compute(type, getters.get(i), chunk)
                                : ConstantVector.of(type, null, chunk.size()));
            }
            return chunk.isEmpty() ? null : new Batch(columns, chunk.size());
        }

        @Override
        public void close() {}

        private Vector compute(DataType type, Function<T, @Nullable Object> getter, List<T> chunk) {
            VectorBuilder values = VectorBuilder.of(type, chunk.size());
            for (T item : chunk) {
                Object value = getter.apply(item);
                values.appendObject(value == null ? null : toScalar(value, type));
            }
            return values.build();
        }

        private Object toScalar(Object value, DataType type) {
            if (type.equals(TIME)) {
                return value instanceof Long millis
                        ? LocalDateTime.ofInstant(
                                Instant.ofEpochMilli(millis), context.settings().zone())
                        : ((LocalDateTime) value).truncatedTo(ChronoUnit.MILLIS);
            }
            return type instanceof StringType ? value.toString() : value;
        }
    }
}
