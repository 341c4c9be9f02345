package dev.skiff.sql.pipeline;

import static dev.skiff.sql.pipeline.Rows.row;
import static dev.skiff.storage.type.SimpleType.BIGINT;
import static dev.skiff.storage.type.SimpleType.BOOLEAN;
import static dev.skiff.storage.type.SimpleType.DOUBLE;
import static dev.skiff.storage.type.SimpleType.INT;
import static dev.skiff.storage.type.StringType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AggregateTest extends PlanRunning {
    private static final int NUMBER = 2;
    private static final int FLAG = 3;
    private static final int TEXT = 4;
    private static final int ANY = 5;
    private static final int ID = 6;

    @Test
    void agreesWithAMapOfLists() {
        Random random = new Random(1);
        for (int round = 0; round < 40; round++) {
            List<DataType> types = List.of(anyType(random), anyType(random), INT, BOOLEAN, STRING, anyType(random));
            Rows rows = Rows.random(random, round == 0 ? 0 : random.nextInt(250), 1 + random.nextInt(40), types)
                    .numbered();
            List<AggregateCall> calls = Stream.generate(() -> randomCall(random, rows.types))
                    .limit(random.nextInt(6))
                    .toList();
            List<Integer> keys = List.of(0, 1).subList(0, round % 3);
            List<List<Integer>> sets =
                    round % 4 == 0 ? List.of(keys, keys.stream().skip(1).toList(), List.of()) : List.of();
            PlanNode.Aggregate plan = new PlanNode.Aggregate(rows.scan(), keys, sets, calls);
            assertRows(plan, model(plan, rows));
        }
        assertSpilled();
    }

    @Test
    void setOperationsCountBothSides() {
        Random random = new Random(2);
        List<DataType> types = List.of(STRING, DOUBLE);
        Rows left = Rows.random(random, 300, 9, types);
        Rows right = Rows.random(random, 150, 9, types);
        for (PlanNode.SetOperation.Kind kind : PlanNode.SetOperation.Kind.values()) {
            for (boolean all : List.of(true, false)) {
                List<Object> unused =
                        new ArrayList<>(right.values.stream().map(Rows::normal).toList());
                Stream<List<Object>> candidates = left.values.stream()
                        .map(row -> row.stream().map(Rows::normal).toList());
                List<List<Object>> expected = (all ? candidates : candidates.distinct())
                        .filter(row -> unused.remove(row) == (kind == PlanNode.SetOperation.Kind.INTERSECT))
                        .toList();
                assertRows(new PlanNode.SetOperation(kind, all, left.scan(), right.scan()), expected);
            }
        }
    }

    @Test
    void aSumMayLeaveItsRangeOnTheWay() {
        Object[] values = {Long.MAX_VALUE, Long.MAX_VALUE, 5L, Long.MIN_VALUE, Long.MIN_VALUE};
        assertThat(compute("sum", BIGINT, values)).containsOnly(3L);
        assertThat(compute("avg", BIGINT, Long.MAX_VALUE, Long.MAX_VALUE)).containsOnly(0x1p63);
        assertThatThrownBy(() -> compute("sum", BIGINT, Long.MAX_VALUE, 1L)).hasMessageContaining("out of range");
    }

    @Test
    void decimalsAreExact() {
        BigDecimal large = new BigDecimal("-9999999999999999.99");
        Object[] many = Collections.nCopies(100, large).toArray();
        assertThat(compute("sum", new DecimalType(18, 2), many)).containsOnly(new BigDecimal("-999999999999999999.00"));
        assertThat(compute("avg", new DecimalType(18, 2), many)).containsOnly(large.setScale(6));
        assertThat(compute(
                        "avg",
                        new DecimalType(3, 0),
                        BigDecimal.ONE.negate(),
                        BigDecimal.ONE.negate(),
                        BigDecimal.ZERO))
                .containsOnly(new BigDecimal("-0.666667"));
        BigDecimal widest = new BigDecimal("9".repeat(38));
        assertThat(compute("sum", new DecimalType(38, 0), widest, BigDecimal.TEN.negate()))
                .containsOnly(widest.subtract(BigDecimal.TEN));
        assertThatThrownBy(() -> compute("sum", new DecimalType(38, 0), widest, BigDecimal.ONE))
                .hasMessageContaining("out of range");
    }

    @Test
    void aLargeOffsetDoesNotChangeTheVariance() {
        Object[] values = IntStream.range(0, 101).mapToObj(n -> 1e9 + n).toArray();
        assertThat(compute("var_pop", DOUBLE, values))
                .allSatisfy(variance -> assertThat((Double) variance).isCloseTo(850, withinPercentage(1e-4)));
    }

    @Test
    void distinctValuesAreEstimatedClosely() {
        for (int count : List.of(700, 9000, 40_000)) {
            Rows rows = new Rows(
                    List.of(INT),
                    IntStream.range(0, count).mapToObj(n -> row(n)).toList());
            PlanNode plan = new PlanNode.Aggregate(
                    rows.scan(), List.of(), List.of(), List.of(call("approx_count_distinct", rows.types, 0)));
            assertThat((Long) run(plan, ordinary()).get(0).get(0)).isCloseTo(count, withinPercentage(5));
        }
    }

    @Test
    void percentilesAreTheSameOnDisk() {
        List<List<Object>> values = IntStream.range(0, 202)
                .mapToObj(n -> row((double) (n * 37 % 101), 0.125, n < 101))
                .toList();
        Rows rows = new Rows(List.of(DOUBLE, DOUBLE, BOOLEAN), values);
        AggregateCall interpolated = call("percentile_cont", rows.types, 0, 1);
        AggregateCall descending = new AggregateCall(
                interpolated.function(),
                List.of(0, 1),
                false,
                AggregateCall.NO_FILTER,
                List.of(new SortKey(0, true, false)));
        List<AggregateCall> calls = List.of(interpolated, descending, call("percentile_disc", rows.types, 0, 1));
        assertRows(
                new PlanNode.Aggregate(rows.scan(), List.of(2), List.of(), calls),
                List.of(row(true, 12.5, 87.5, 12.0), row(false, 12.5, 87.5, 12.0)));
        assertSpilled();
    }

    @Test
    void collectsAndChooses() {
        assertThat(compute("collect", STRING, "b", null, "a", "b")).containsOnly(Map.of("a", 1, "b", 2));
        assertThat(compute("median", DOUBLE, 4.0, 1.0, 2.0, 9.0)).containsOnly(3.0);
        assertThat(compute("bit_xor", BIGINT, 6L, null, 3L)).containsOnly(5L);
        assertThat(compute("single_value", STRING, "a")).containsOnly("a");
        assertThatThrownBy(() -> compute("single_value", STRING, "a", null)).hasMessageContaining("more than one row");

        Rows rows = new Rows(List.of(STRING, INT), List.of(row("a", 2), row("b", 1), row("a", 3), row(null, null)));
        List<AggregateCall> calls = Stream.of("arg_min", "arg_max", "map_agg")
                .map(name -> call(name, rows.types, 0, 1))
                .toList();
        assertRows(
                new PlanNode.Aggregate(rows.scan(), List.of(), List.of(), calls),
                List.of(row("b", "a", new TreeMap<>(Map.of("a", 2, "b", 1)))));
    }

    @Test
    void aWrongArgumentIsNamed() {
        assertThatThrownBy(() -> call("sum", List.of(STRING), 0)).hasMessageContaining("sum(x) must be a number");
        assertThatThrownBy(() -> call("corr", List.of(INT), 0))
                .hasMessageContaining("corr(y, x) cannot take 1 argument");
    }

    /** The result with each of the settings, without GROUP BY and as one of two groups. */
    private List<Object> compute(String function, DataType type, Object... values) {
        List<List<Object>> rows =
                Arrays.stream(values).map(value -> row(value, 1)).toList();
        List<DataType> types = List.of(type, INT);
        List<AggregateCall> calls = List.of(call(function, types, 0));
        PlanNode other = new Rows(types, List.of(row(null, 2))).scan();
        PlanNode grouped = new PlanNode.Aggregate(
                new PlanNode.UnionAll(List.of(other, new Rows(types, rows).scan())), List.of(1), List.of(), calls);
        List<Object> results = new ArrayList<>();
        for (TaskContext context : allContexts()) {
            results.addAll(run(
                            new PlanNode.Aggregate(new Rows(types, rows).scan(), List.of(), List.of(), calls), context)
                    .get(0));
            run(grouped, context).stream().filter(row -> row.get(0).equals(1)).forEach(row -> results.add(row.get(1)));
        }
        return results;
    }

    static AggregateCall call(String name, List<DataType> inputTypes, Integer... arguments) {
        List<DataType> types = Arrays.stream(arguments).map(inputTypes::get).toList();
        return new AggregateCall(GroupFunction.find(name).orElseThrow().bind(types), List.of(arguments));
    }

    private static DataType anyType(Random random) {
        return Rows.KEY_TYPES.get(random.nextInt(Rows.KEY_TYPES.size()));
    }

    private static AggregateCall randomCall(Random random, List<DataType> types) {
        List<AggregateCall> unordered = List.of(
                call("count", types),
                call("count", types, ANY),
                call("sum", types, NUMBER),
                call("avg", types, NUMBER),
                call("min", types, ANY),
                call("max", types, ANY),
                call("bool_and", types, FLAG),
                call("bool_or", types, FLAG),
                call("median", types, TEXT),
                call("approx_count_distinct", types, ANY),
                call("collect_set", types, ANY));
        List<AggregateCall> ordered = List.of(
                call("first", types, ANY),
                call("last", types, ANY),
                call("string_agg", types, TEXT),
                call("array_agg", types, ANY),
                call("collect_list", types, NUMBER));
        int filter = random.nextInt(3) == 0 ? FLAG : AggregateCall.NO_FILTER;
        if (random.nextInt(4) > 0) {
            AggregateCall call = unordered.get(random.nextInt(unordered.size()));
            boolean distinct = !call.arguments().isEmpty() && random.nextBoolean();
            return new AggregateCall(call.function(), call.arguments(), distinct, filter, List.of());
        }
        AggregateCall call = ordered.get(random.nextInt(ordered.size()));
        List<SortKey> order =
                random.nextBoolean() ? List.of() : List.of(new SortKey(NUMBER, true, true), SortKey.ascending(ID));
        return new AggregateCall(call.function(), call.arguments(), false, filter, order);
    }

    private static List<List<Object>> model(PlanNode.Aggregate plan, Rows rows) {
        List<List<Integer>> sets = plan.groupingSets().isEmpty() ? List.of(plan.keys()) : plan.groupingSets();
        List<List<Object>> result = new ArrayList<>();
        for (int index = 0; index < sets.size(); index++) {
            List<Integer> set = sets.get(index);
            Map<List<Object>, List<List<Object>>> groups = new LinkedHashMap<>();
            if (set.isEmpty()) {
                groups.put(Collections.nCopies(plan.keys().size(), null), new ArrayList<>());
            }
            for (List<Object> row : rows.values) {
                List<Object> key = plan.keys().stream()
                        .map(column -> set.contains(column) ? Rows.normal(row.get(column)) : null)
                        .toList();
                groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(row);
            }
            List<Integer> setIndex = plan.groupingSets().isEmpty() ? List.of() : List.of(index);
            groups.forEach((key, members) -> {
                List<Object> values = plan.calls().stream()
                        .map(call -> AggregateModel.compute(call, members))
                        .toList();
                result.add(Rows.concat(Rows.concat(key, values), setIndex));
            });
        }
        return result;
    }
}
