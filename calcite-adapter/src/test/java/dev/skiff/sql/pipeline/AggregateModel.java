package dev.skiff.sql.pipeline;

import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.AggregateFunction;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Aggregates, written as plainly as they can be. Sums take INT. */
final class AggregateModel {
    private AggregateModel() {}

    static Object compute(AggregateCall call, List<List<Object>> rows) {
        Set<Object> seen = new HashSet<>();
        List<Object> all = rows.stream()
                .filter(row -> call.filter() < 0 || Boolean.TRUE.equals(row.get(call.filter())))
                .sorted(Rows.order(call.orderBy()))
                .map(row -> call.arguments().isEmpty()
                        ? row
                        : row.get(call.arguments().get(0)))
                .filter(value -> !call.distinct() || seen.add(Rows.normal(value)))
                .toList();
        List<Object> values = all.stream().filter(Objects::nonNull).toList();
        List<Object> sorted = values.stream().sorted(Rows::compare).toList();
        IntStream numbers = values.stream().mapToInt(value -> ((Number) value).intValue());
        AggregateFunction function = (AggregateFunction) call.function().function();
        boolean takesNulls = Set.of(AggregateFunction.FIRST, AggregateFunction.LAST, AggregateFunction.ARRAY_AGG)
                .contains(function);
        if ((takesNulls ? all : values).isEmpty() && function.nullable()) {
            return null;
        }
        int size = values.size();
        return switch (function) {
            case COUNT -> (long) size;
            case APPROX_COUNT_DISTINCT ->
                values.stream().map(Rows::normal).distinct().count();
            case SUM -> (long) numbers.sum();
            case AVG -> numbers.average().orElseThrow();
            case MIN -> sorted.get(0);
            case MAX -> sorted.get(size - 1);
            case FIRST -> all.get(0);
            case LAST -> all.get(all.size() - 1);
            case ANY_VALUE -> values.get(0);
            case BOOL_AND -> !values.contains(false);
            case BOOL_OR -> values.contains(true);
            case MEDIAN -> sorted.get((size - 1) / 2);
            case MODE ->
                sorted.stream()
                        .max(Comparator.comparing(value -> occurrences(value, sorted)))
                        .orElseThrow();
            case STRING_AGG -> values.stream().map(String.class::cast).collect(Collectors.joining(","));
            case ARRAY_AGG -> all;
            case COLLECT_LIST -> values;
            case COLLECT_SET -> sorted.stream().map(Rows::normal).distinct().toList();
            default -> throw new IllegalArgumentException(function.name());
        };
    }

    private static long occurrences(Object value, List<Object> values) {
        return values.stream().filter(other -> Rows.compare(value, other) == 0).count();
    }
}
