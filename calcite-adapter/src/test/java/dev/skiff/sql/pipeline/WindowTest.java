package dev.skiff.sql.pipeline;

import static dev.skiff.sql.expression.Expressions.literal;
import static dev.skiff.storage.type.SimpleType.BIGINT;
import static dev.skiff.storage.type.SimpleType.BOOLEAN;
import static dev.skiff.storage.type.SimpleType.INT;
import static dev.skiff.storage.type.StringType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.sql.operator.WindowFrame.Edge;
import dev.skiff.sql.operator.WindowFrame.Position;
import dev.skiff.sql.operator.WindowFunction;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WindowTest extends PlanRunning {
    private static final int FLAG = 0;
    private static final int ORDER = 1;
    private static final int NUMBER = 2;
    private static final int TEXT = 3;
    private static final int THREE = 4;
    private static final List<DataType> TYPES = List.of(BOOLEAN, INT, INT, STRING, BIGINT);

    @Test
    void agreesWithTheDefinitions() {
        Random random = new Random(1);
        for (int round = 0; round < 60; round++) {
            List<List<Object>> values = Rows.random(
                            random, random.nextInt(130), 2 + random.nextInt(60), TYPES.subList(0, THREE))
                    .values
                    .stream()
                    .map(row -> Rows.concat(row, List.of(3L)))
                    .toList();
            PlanNode.Window window = new PlanNode.Window(
                    new Rows(TYPES, values).scan(),
                    random.nextBoolean() ? List.of(FLAG) : List.of(),
                    List.of(new SortKey(ORDER, random.nextBoolean(), random.nextBoolean())),
                    Stream.generate(() -> randomCall(random)).limit(6).toList(),
                    null,
                    List.of());
            assertRows(window, model(window, values));
        }
        assertSpilled();
    }

    @Test
    void aPartitionFarPastTheBudgetGivesTheSameRows() {
        Random random = new Random(3);
        for (int round = 0; round < 12; round++) {
            // An array of DISTINCT values has them in no promised order.
            List<WindowCall> calls = Stream.generate(() -> randomCall(random))
                    .filter(call ->
                            !call.call().distinct() || call.call().function().function() != AggregateFunction.ARRAY_AGG)
                    .limit(8)
                    .toList();
            PlanNode.Window window = overOnePartition(random, 400, calls);
            assertThat(run(window, cramped())).isEqualTo(run(window, ordinary()));
        }
        assertSpilled();
    }

    @Test
    void aLargePartitionIsHeldWithinTheBudget() {
        WindowFrame running =
                new WindowFrame(WindowFrame.Unit.ROWS, Edge.FIRST, Edge.CURRENT, WindowFrame.Exclusion.NO_OTHERS);
        WindowFrame whole =
                new WindowFrame(WindowFrame.Unit.ROWS, Edge.FIRST, Edge.LAST, WindowFrame.Exclusion.NO_OTHERS);
        AggregateCall distinct = new AggregateCall(
                call(AggregateFunction.COUNT, TEXT).function(),
                List.of(TEXT),
                true,
                AggregateCall.NO_FILTER,
                List.of());
        List<WindowCall> calls = Stream.of(
                        call(WindowFunction.LAG, TEXT),
                        call(AggregateFunction.MAX, TEXT),
                        call(AggregateFunction.MEDIAN, TEXT),
                        distinct)
                .flatMap(call -> Stream.of(new WindowCall(call, running, false), new WindowCall(call, whole, false)))
                .toList();
        PlanNode.Window window = overOnePartition(new Random(4), 30_000, calls);
        long budget = 100_000;
        TaskContext small = context(budget, settings -> settings.withBatchSize(64));
        assertThat(run(window, small)).isEqualTo(run(window, ordinary()));
        // The query is closed after its first batch, while its temporary files are open.
        try (BatchReader rows = Query.open(window, List.of(), small)) {
            assertThat(rows.next()).isNotNull();
            assertThat(small.memory().used()).isLessThan(3 * budget);
        }
        assertThat(small.memory().used()).isZero();
    }

    private static PlanNode.Window overOnePartition(Random random, int size, List<WindowCall> calls) {
        List<List<Object>> values = Rows.random(random, size, size / 2, TYPES.subList(0, THREE)).values.stream()
                .map(row -> Rows.concat(row, List.of(3L)))
                .toList();
        return new PlanNode.Window(
                new Rows(TYPES, values).scan(), List.of(), List.of(SortKey.ascending(ORDER)), calls, null, List.of());
    }

    @Test
    void aNegativeOffsetIsRefused() {
        WindowFrame frame = new WindowFrame(
                WindowFrame.Unit.ROWS,
                new Edge(Position.PRECEDING, literal(INT, -1)),
                Edge.CURRENT,
                WindowFrame.Exclusion.NO_OTHERS);
        Rows rows = Rows.random(new Random(2), 5, 5, TYPES);
        List<WindowCall> calls = List.of(new WindowCall(AggregateTest.call("count", TYPES), frame, false));
        assertThatThrownBy(() ->
                        run(new PlanNode.Window(rows.scan(), List.of(), List.of(), calls, null, List.of()), ordinary()))
                .hasMessageContaining("must not be negative");
    }

    private static WindowCall randomCall(Random random) {
        List<AggregateCall> calls = List.of(
                call(WindowFunction.ROW_NUMBER),
                call(WindowFunction.RANK),
                call(WindowFunction.DENSE_RANK),
                call(WindowFunction.CUME_DIST),
                call(WindowFunction.NTILE, THREE),
                call(WindowFunction.LAG, TEXT, THREE, TEXT),
                call(WindowFunction.LEAD, NUMBER),
                call(WindowFunction.FIRST_VALUE, TEXT),
                call(WindowFunction.LAST_VALUE, NUMBER),
                call(WindowFunction.NTH_VALUE, NUMBER, THREE),
                call(AggregateFunction.COUNT, NUMBER),
                call(AggregateFunction.COUNT, TEXT),
                call(AggregateFunction.SUM, NUMBER),
                call(AggregateFunction.AVG, NUMBER),
                call(AggregateFunction.MIN, TEXT),
                call(AggregateFunction.MAX, NUMBER),
                call(AggregateFunction.MEDIAN, TEXT),
                call(AggregateFunction.MODE, NUMBER),
                call(AggregateFunction.ARRAY_AGG, NUMBER));
        AggregateCall call = calls.get(random.nextInt(calls.size()));
        boolean aggregate = call.function().function() instanceof AggregateFunction;
        if (aggregate) {
            int filter = random.nextInt(4) == 0 ? FLAG : AggregateCall.NO_FILTER;
            call = new AggregateCall(call.function(), call.arguments(), random.nextInt(3) == 0, filter, List.of());
        }
        WindowFrame frame = new WindowFrame(
                WindowFrame.Unit.values()[random.nextInt(3)],
                randomEdge(random, 0),
                randomEdge(random, 1),
                WindowFrame.Exclusion.values()[Math.max(0, random.nextInt(7) - 3)]);
        return new WindowCall(call, frame, !aggregate && random.nextBoolean());
    }

    private static Edge randomEdge(Random random, int shift) {
        Position position = Position.values()[shift + random.nextInt(4)];
        boolean hasOffset = position == Position.PRECEDING || position == Position.FOLLOWING;
        return new Edge(position, hasOffset ? literal(INT, random.nextInt(random.nextBoolean() ? 4 : 40)) : null);
    }

    private static AggregateCall call(GroupFunction function, Integer... arguments) {
        return new AggregateCall(
                function.bind(Stream.of(arguments).map(TYPES::get).toList()), List.of(arguments));
    }

    private static List<List<Object>> model(PlanNode.Window window, List<List<Object>> rows) {
        List<List<Object>> result = new ArrayList<>();
        for (Boolean flag : new Boolean[] {true, false, null}) {
            Partition partition = new Partition(
                    rows.stream()
                            .filter(row ->
                                    Objects.equals(flag, window.partitionBy().isEmpty() ? null : row.get(FLAG)))
                            .sorted(Rows.order(window.orderBy()))
                            .toList(),
                    window.orderBy().get(0));
            for (int i = 0; i < partition.rows.size(); i++) {
                int row = i;
                result.add(Rows.concat(
                        partition.rows.get(i),
                        window.calls().stream()
                                .map(call -> partition.compute(call, row))
                                .toList()));
            }
        }
        return result;
    }

    private static final class Partition {
        private final List<List<Object>> rows;
        private final SortKey key;
        private final Comparator<List<Object>> order;
        private final int[] groups;

        Partition(List<List<Object>> rows, SortKey key) {
            this.rows = rows;
            this.key = key;
            order = Rows.order(List.of(key));
            groups = new int[rows.size()];
            for (int i = 1; i < groups.length; i++) {
                groups[i] = groups[i - 1] + Integer.signum(order.compare(rows.get(i), rows.get(i - 1)));
            }
        }

        Object compute(WindowCall call, int row) {
            List<List<Object>> frame = IntStream.range(0, rows.size())
                    .filter(other -> isInFrame(call.frame(), row, other))
                    .mapToObj(rows::get)
                    .toList();
            if (!(call.call().function().function() instanceof WindowFunction function)) {
                return AggregateModel.compute(call.call(), frame);
            }
            int size = rows.size();
            return switch (function) {
                case ROW_NUMBER -> row + 1L;
                case RANK ->
                    1
                            + IntStream.of(groups)
                                    .filter(group -> group < groups[row])
                                    .count();
                case DENSE_RANK -> groups[row] + 1L;
                case NTILE -> row < (size + 2) / 3 ? 1L : row < (size + 2) / 3 + (size + 1) / 3 ? 2L : 3L;
                case LAG ->
                    nth(call, reversed(rows.subList(0, row)), 3, rows.get(row).get(TEXT));
                case LEAD -> nth(call, rows.subList(row + 1, size), 1, null);
                case FIRST_VALUE -> nth(call, frame, 1, null);
                case LAST_VALUE -> nth(call, reversed(frame), 1, null);
                case NTH_VALUE -> nth(call, frame, 3, null);
                default ->
                    (double) IntStream.of(groups)
                                    .filter(group -> group <= groups[row])
                                    .count()
                            / size;
            };
        }

        private static List<List<Object>> reversed(List<List<Object>> rows) {
            List<List<Object>> copy = new ArrayList<>(rows);
            Collections.reverse(copy);
            return copy;
        }

        private static Object nth(WindowCall call, List<List<Object>> rows, int n, Object otherwise) {
            List<Object> values = rows.stream()
                    .map(row -> row.get(call.call().arguments().get(0)))
                    .filter(value -> value != null || !call.ignoreNulls())
                    .toList();
            return n <= values.size() ? values.get(n - 1) : otherwise;
        }

        private boolean isInFrame(WindowFrame frame, int row, int other) {
            boolean excluded = switch (frame.exclusion()) {
                case NO_OTHERS -> false;
                case CURRENT_ROW -> other == row;
                case GROUP -> groups[other] == groups[row];
                case TIES -> other != row && groups[other] == groups[row];
            };
            return !excluded
                    && compareWithEdge(frame.unit(), frame.start(), row, other) >= 0
                    && compareWithEdge(frame.unit(), frame.end(), row, other) <= 0;
        }

        private int compareWithEdge(WindowFrame.Unit unit, Edge edge, int row, int other) {
            if (edge.equals(Edge.FIRST) || edge.equals(Edge.LAST)) {
                return edge.equals(Edge.FIRST) ? 1 : -1;
            }
            int offset = edge.offset() instanceof Expression.Literal literal ? (int) literal.value() : 0;
            int distance = edge.position() == Position.PRECEDING ? -offset : offset;
            Object value = rows.get(row).get(ORDER);
            return switch (unit) {
                case ROWS -> other - (row + distance);
                case GROUPS -> groups[other] - (groups[row] + distance);
                case RANGE ->
                    order.compare(
                            rows.get(other),
                            Rows.row(
                                    null,
                                    value == null ? null : (int) value + (key.descending() ? -distance : distance)));
            };
        }
    }
}
