package dev.skiff.sql.expression;

import static dev.skiff.sql.expression.Expressions.call;
import static dev.skiff.sql.expression.Expressions.column;
import static dev.skiff.sql.expression.Expressions.literal;
import static dev.skiff.storage.type.SimpleType.BOOLEAN;
import static dev.skiff.storage.type.SimpleType.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.expression.Expression.And;
import dev.skiff.sql.expression.Expression.Call;
import dev.skiff.sql.expression.Expression.Case;
import dev.skiff.sql.expression.Expression.Coalesce;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expression.InList;
import dev.skiff.sql.expression.Expression.IsNull;
import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.expression.Expression.Not;
import dev.skiff.sql.expression.Expression.Or;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
    private static final Expression X = column(0, INT);

    private final Samples samples = new Samples(5);

    /** Conditions and numbers that were generated before, so that later expressions share parts. */
    private final List<Expression> pool = new ArrayList<>();

    @Test
    void randomLogicAgreesWithRowAtATimeEvaluation() {
        for (int round = 0; round < 1000; round++) {
            int size = samples.pick(List.of(1, 7, 64, 150));
            Batch batch = Batch.of(samples.vector(INT, size), samples.vector(INT, size), samples.vector(BOOLEAN, size));
            pool.clear();
            Expression expression = generate(round % 2 == 0 ? BOOLEAN : INT, 4);
            Oracle.check(expression, batch, row -> interpret(expression, row));
        }
    }

    @Test
    void guardsKeepRowsFromWhatWouldFail() {
        Batch batch = Batch.of(Vector.of(INT, 0, 5, null, 20));
        Expression quotient = call("/", number(10), X);
        Expression zero = call("=", X, number(0));
        Expression large = call(">", quotient, number(1));
        assertThat(values(Expressions.and(Expressions.not(zero), large), batch))
                .containsExactly(false, true, null, false);
        assertThat(values(Expressions.or(zero, large), batch)).containsExactly(true, true, null, false);
        assertThat(values(call("if", zero, number(-1), quotient), batch)).containsExactly(-1, 2, null, 0);
        assertThat(values(call("coalesce", X, number(1), call("/", number(1), number(0))), batch))
                .containsExactly(0, 5, 1, 20);
        assertThat(values(quotient, batch.slice(0, 0))).isEmpty();
    }

    @Test
    void anUnusedDictionaryEntryRaisesNoError() {
        FlatVector entries = Vector.of(INT, 0, 5);
        Evaluator evaluator = Evaluator.of(call("/", number(10), X), Samples.UTC);
        assertThat(evaluator
                        .evaluate(Batch.of(entries.view(new int[] {1, 1, 1}, 3)))
                        .toList())
                .containsExactly(2, 2, 2);
        assertThatThrownBy(() -> evaluator.evaluate(Batch.of(entries.view(new int[] {1, 0}, 2))))
                .hasMessage("Division by zero in 10 / 0");
    }

    @Test
    void entriesConstantsAndEqualPartsAreComputedOnce() {
        AtomicInteger rows = new AtomicInteger();
        BoundFunction counted =
                new BoundFunction("counted", List.of(INT), INT, true, Volatility.NEVER_CHANGES, call -> {
                    rows.addAndGet(call.size());
                    return call.argument(0);
                });
        Evaluator evaluator = Evaluator.of(
                List.of(
                        call("+", new Call(counted, List.of(X)), new Call(counted, List.of(number(1)))),
                        new Call(counted, List.of(column(0, INT)))),
                Samples.UTC);
        FlatVector entries = Vector.of(INT, 7, 8);
        evaluator.project(Batch.of(entries.view(new int[100], 100)));
        Batch result = evaluator.project(Batch.of(entries.view(new int[] {1, 0, 1}, 3)));
        assertThat(result.rows()).containsExactly(List.of(9, 8), List.of(8, 7), List.of(9, 8));
        assertThat(rows).hasValue(3);
        evaluator.project(Batch.of(Vector.of(INT, 1, 2, 3, 4)));
        assertThat(rows).hasValue(7);
    }

    @Test
    void chanceIsDrawnForEveryRowAndEveryCall() {
        Batch drawn = Evaluator.of(List.of(call("random"), call("random")), Samples.UTC)
                .project(new Batch(List.of(), 50));
        assertThat(drawn.rows().stream().flatMap(List::stream)).doesNotHaveDuplicates();
    }

    @Test
    void deepAndWideTreesNeedNoDeepStack() {
        Expression sum = X;
        for (int i = 0; i < 30_000; i++) {
            sum = call("+", sum, number(1));
        }
        Batch batch = Batch.of(Vector.of(INT, 3, 50_001));
        assertThat(values(sum.remap(position -> position), batch)).containsExactly(30_003, 80_001);
        assertThat(sum.columns()).containsExactly(0);
        assertThat(values(
                        Expressions.in(
                                X,
                                IntStream.range(0, 50_000)
                                        .mapToObj(i -> literal(SimpleType.BIGINT, (long) i))
                                        .toList()),
                        batch))
                .containsExactly(true, false);
        assertThat(values(alternating(Compiler.MAX_NESTING), batch)).containsExactly(true, true);
        assertThatThrownBy(() -> values(alternating(20_000), batch))
                .isInstanceOf(SkiffException.class)
                .hasMessageContaining("levels deep");
    }

    @Test
    void plansShowExpressionsAsSql() {
        Expression condition = Expressions.and(
                Expressions.or(
                        call("<", call("*", call("+", X, number(1)), X), Expressions.parameter(0, INT)),
                        Expressions.isNotNull(X)),
                call("like", column(1, StringType.STRING), literal("it's%")));
        assertThat(condition.describe(List.of("a", "b")))
                .isEqualTo("(((a + 1) * a) < ?1 OR a IS NOT NULL) AND b LIKE 'it''s%'");
    }

    private static Expression alternating(int depth) {
        Expression nested = call(">", X, number(0));
        for (int i = 0; i < depth; i++) {
            nested = i % 2 == 0
                    ? Expressions.and(call(">", X, number(-i)), nested)
                    : Expressions.or(call("<", X, number(-i)), nested);
        }
        return nested;
    }

    private static Expression number(int value) {
        return literal(INT, value);
    }

    private static List<Object> values(Expression expression, Batch batch) {
        return Evaluator.of(expression, Samples.UTC).evaluate(batch).toList();
    }

    private Expression generate(DataType type, int depth) {
        List<Expression> earlier =
                pool.stream().filter(each -> each.type() == type).toList();
        if (!earlier.isEmpty() && samples.random.nextInt(6) == 0) {
            return samples.pick(earlier);
        }
        Expression expression = switch (samples.random.nextInt(depth == 0 ? 3 : 10)) {
            case 0 -> literal(type, samples.random.nextInt(4) == 0 ? null : samples.value(type));
            case 1, 2 -> type == INT ? column(samples.random.nextInt(2), INT) : column(2, BOOLEAN);
            case 3 -> Expressions.coalesce(several(type, 3, depth));
            case 4 ->
                Expressions.caseWhen(several(BOOLEAN, 2, depth), several(type, 2, depth), generate(type, depth - 1));
            default -> type == INT ? call("bitxor", several(INT, 2, depth)) : condition(depth);
        };
        pool.add(expression);
        return expression;
    }

    private Expression condition(int depth) {
        return switch (samples.random.nextInt(7)) {
            case 0 -> Expressions.and(several(BOOLEAN, 3, depth));
            case 1 -> Expressions.or(several(BOOLEAN, 3, depth));
            case 2 -> Expressions.not(generate(BOOLEAN, depth - 1));
            case 3 -> Expressions.isNull(generate(INT, depth - 1));
            case 4 -> Expressions.isTrue(generate(BOOLEAN, depth - 1));
            case 5 -> Expressions.in(generate(INT, depth - 1), several(INT, 3, depth));
            default -> call("<", several(INT, 2, depth));
        };
    }

    private List<Expression> several(DataType type, int count, int depth) {
        return Stream.generate(() -> generate(type, depth - 1)).limit(count).toList();
    }

    private static Object interpret(Expression node, List<Object> row) {
        List<Object> values = new ArrayList<>(
                node.children().stream().map(child -> interpret(child, row)).toList());
        if (node instanceof Column || node instanceof Literal) {
            return node instanceof Column column ? row.get(column.index()) : ((Literal) node).value();
        }
        if (node instanceof And || node instanceof Or) {
            boolean deciding = node instanceof Or;
            return !values.contains(deciding) && values.contains(null) ? null : values.contains(deciding) == deciding;
        }
        if (node instanceof Coalesce) {
            return values.stream().filter(Objects::nonNull).findFirst().orElse(null);
        }
        if (node instanceof Case choice) {
            int taken = values.subList(0, choice.conditions().size()).indexOf(true);
            return values.get(
                    taken < 0 ? values.size() - 1 : choice.conditions().size() + taken);
        }
        if (node instanceof IsNull) {
            return values.get(0) == null;
        }
        if (node instanceof InList && values.get(0) != null && values.lastIndexOf(values.get(0)) > 0) {
            return true;
        }
        if (values.contains(null)) {
            return null;
        }
        if (node instanceof Call) {
            return node.type() == INT
                    ? (Object) ((int) values.get(0) ^ (int) values.get(1))
                    : (Object) ((int) values.get(0) < (int) values.get(1));
        }
        return node instanceof Not && !(boolean) values.get(0);
    }
}
