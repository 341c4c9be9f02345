package dev.skiff.sql.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.RankLimit;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The ways of grouping, ranking and cutting many rows give what the plain ways give. Tiny batches make few rows many. */
class ManyGroupsTest extends PlanRunning {
    private static final int NUMBER = 2;
    private static final int FLAG = 3;
    private static final int TEXT = 4;
    private static final int REAL = 5;
    private static final int ID = 6;

    @Test
    void deferredRowsMakeTheSameGroups() {
        Random random = new Random(1);
        for (int round = 0; round < 9; round++) {
            Rows rows = rows(random, 900, round % 4 == 1 ? 40 : 600, round);
            List<AggregateCall> calls = new ArrayList<>(cheapCalls(rows));
            calls.add(new AggregateCall(calls.get(1).function(), List.of(NUMBER), true, FLAG, List.of()));
            calls.add(AggregateTest.call("median", rows.types, REAL));
            calls.add(AggregateTest.call("string_agg", rows.types, TEXT));
            List<Integer> keys = List.of(0, 1, TEXT).subList(0, 1 + round % 3);
            assertSameAsPlain(
                    new PlanNode.Aggregate(rows.scan(), keys, List.of(), calls.subList(0, round % (calls.size() + 1))));
        }
    }

    @Test
    void groupingSetsAreComputedFromFinerOnes() {
        List<List<List<Integer>>> choices = List.of(
                List.of(List.of(0, 1, FLAG), List.of(0, 1), List.of(0), List.of()),
                List.of(
                        List.of(),
                        List.of(1),
                        List.of(FLAG),
                        List.of(0),
                        List.of(FLAG, 0),
                        List.of(1, 0),
                        List.of(1, FLAG)),
                List.of(List.of(0), List.of(1, FLAG), List.of(0), List.of(), List.of()));
        Random random = new Random(2);
        for (int round = 0; round < 12; round++) {
            Rows rows = rows(random, round < 3 ? 0 : 500, round % 2 == 0 ? 8 : 700, round);
            assertSameAsPlain(
                    new PlanNode.Aggregate(rows.scan(), List.of(0, 1, FLAG), choices.get(round % 3), cheapCalls(rows)));
        }
    }

    @Test
    void percentilesAreSelected() {
        Random random = new Random(3);
        for (double fraction : List.of(0.0, 0.3, 0.5, 0.95, 1.0)) {
            List<DataType> types = List.of(
                    SimpleType.BOOLEAN, SimpleType.INT, SimpleType.BIGINT, SimpleType.DOUBLE, SimpleType.DOUBLE);
            Rows rows = new Rows(
                    types,
                    Rows.random(random, 700, 4 + random.nextInt(900), types.subList(0, 4)).values.stream()
                            .map(row -> Rows.concat(row, List.of(fraction)))
                            .toList());
            List<AggregateCall> calls = new ArrayList<>();
            for (int column : List.of(1, 2, 3, -3)) {
                int value = Math.abs(column);
                AggregateCall call =
                        AggregateTest.call(column < 0 ? "percentile_cont" : "percentile_disc", types, value, 4);
                for (boolean descending : List.of(false, true)) {
                    calls.add(new AggregateCall(
                            call.function(),
                            call.arguments(),
                            false,
                            AggregateCall.NO_FILTER,
                            List.of(new SortKey(value, descending, false))));
                }
            }
            assertSameAsPlain(new PlanNode.Aggregate(rows.scan(), List.of(0), List.of(), calls));
        }
    }

    @Test
    void percentilesOfManyValuesAreSelected() {
        Random random = new Random(7);
        List<List<Object>> values = Stream.generate(() -> Rows.row(Math.exp(8 * random.nextGaussian()), 0.77))
                .limit(20_000)
                .toList();
        Rows rows = new Rows(List.of(SimpleType.DOUBLE, SimpleType.DOUBLE), values);
        List<AggregateCall> calls = List.of(
                AggregateTest.call("percentile_cont", rows.types, 0, 1), AggregateTest.call("median", rows.types, 0));
        PlanNode plan = new PlanNode.Aggregate(rows.scan(), List.of(), List.of(), calls);
        assertThat(run(plan, ordinary())).isEqualTo(run(plan, plain()));
    }

    @Test
    void dividedWindowsKeepTiesInTheOrderOfTheirInput() {
        Random random = new Random(4);
        for (int round = 0; round < 16; round++) {
            Rows rows = rows(random, 500, 3 + random.nextInt(round % 2 == 0 ? 8 : 200), round);
            List<WindowCall> calls = Stream.of("row_number", "rank", "lag", "sum")
                    .map(name -> name.startsWith("r")
                            ? windowed(name, rows)
                            : windowed(name, rows, name.equals("lag") ? TEXT : NUMBER))
                    .toList();
            List<SortKey> order =
                    round % 5 == 0 ? List.of() : List.of(new SortKey(1, random.nextBoolean(), random.nextBoolean()));
            PlanNode window = new PlanNode.Window(
                    rows.scan(), List.of(0, FLAG).subList(0, 1 + round % 2), order, calls, null, List.of());
            assertSameAsPlain(window);
            assertThat(run(window, inTinyBatches(1 << 28, 4))).isEqualTo(run(window, inTinyBatches(1 << 28, 1)));
        }
    }

    @Test
    void aRankLimitKeepsTheRowsWithinIt() {
        Random random = new Random(5);
        for (int round = 0; round < 36; round++) {
            Rows rows = rows(random, round == 0 ? 0 : 400, 3 + random.nextInt(60), round);
            String function = List.of("row_number", "rank", "dense_rank").get(round % 3);
            int most = 1 + random.nextInt(5);
            PlanNode window = new PlanNode.Window(
                    rows.scan(),
                    round % 7 == 1 ? List.of() : List.of(round % 2 == 0 ? FLAG : TEXT),
                    List.of(new SortKey(0, random.nextBoolean(), random.nextBoolean()), SortKey.ascending(NUMBER)),
                    List.of(windowed(function, rows), windowed("row_number", rows)),
                    new RankLimit(most, function.equals("dense_rank")),
                    List.of());
            Expression within = Expressions.call(
                    "<=",
                    new Expression.Column(ID + 1, SimpleType.BIGINT),
                    Expressions.literal(SimpleType.BIGINT, (long) most));
            assertSameAsPlain(new PlanNode.Filter(window, within));
        }
    }

    @Test
    void aLargeTopNIsCutBySamples() {
        Random random = new Random(6);
        for (int round = 0; round < 8; round++) {
            Rows rows = rows(random, 2500, round % 3 == 0 ? 6 : 2000, round);
            List<SortKey> keys =
                    List.of(new SortKey(0, random.nextBoolean(), random.nextBoolean()), SortKey.ascending(FLAG));
            PlanNode top = new PlanNode.Sort(
                    rows.scan(),
                    keys,
                    Expressions.literal(SimpleType.INT, 150),
                    Expressions.literal(SimpleType.INT, 50));
            assertThat(run(top, context(1 << 28, settings -> settings.withBatchSize(128))))
                    .isEqualTo(rows.values.stream()
                            .sorted(Rows.order(keys))
                            .skip(150)
                            .limit(50)
                            .toList());
        }
    }

    /** The first column has each type of key in turn. */
    private static Rows rows(Random random, int size, int distinct, int round) {
        List<DataType> types = List.of(
                Rows.KEY_TYPES.get(round % Rows.KEY_TYPES.size()),
                Rows.KEY_TYPES.get(random.nextInt(Rows.KEY_TYPES.size())),
                SimpleType.INT,
                SimpleType.BOOLEAN,
                StringType.STRING,
                SimpleType.DOUBLE);
        return Rows.random(random, size, distinct, types).numbered();
    }

    private static List<AggregateCall> cheapCalls(Rows rows) {
        AggregateCall sum = AggregateTest.call("sum", rows.types, NUMBER);
        return List.of(
                AggregateTest.call("count", rows.types),
                sum,
                new AggregateCall(sum.function(), List.of(ID), false, FLAG, List.of()),
                AggregateTest.call("max", rows.types, TEXT),
                AggregateTest.call("arg_min", rows.types, REAL, ID));
    }

    private static WindowCall windowed(String name, Rows rows, Integer... arguments) {
        return new WindowCall(AggregateTest.call(name, rows.types, arguments), WindowFrame.DEFAULT, false);
    }

    private TaskContext plain() {
        return context(1 << 28, settings -> settings.withDisabled(EnumSet.allOf(FastPath.class)));
    }

    private TaskContext inTinyBatches(long budget, int threads) {
        return context(budget, settings -> settings.withBatchSize(2).withThreads(threads));
    }

    /** The middle budget runs out while rows are being deferred or divided. */
    private void assertSameAsPlain(PlanNode plan) {
        List<String> expected = sortedText(run(plan, plain()));
        for (TaskContext context : List.of(ordinary(), inTinyBatches(1 << 28, 3), inTinyBatches(120_000, 1))) {
            assertThat(sortedText(run(plan, context)))
                    .as(() -> describe(plan, context))
                    .isEqualTo(expected);
        }
    }
}
