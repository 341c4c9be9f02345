package dev.skiff.sql.pipeline;

import static dev.skiff.sql.expression.Expressions.call;
import static dev.skiff.sql.expression.Expressions.cast;
import static dev.skiff.sql.expression.Expressions.column;
import static dev.skiff.sql.pipeline.Rows.row;
import static dev.skiff.storage.type.SimpleType.BIGINT;
import static dev.skiff.storage.type.SimpleType.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.operator.JoinKey;
import dev.skiff.sql.operator.JoinKey.Nulls;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JoinTest extends PlanRunning {
    @ParameterizedTest
    @EnumSource(value = JoinKind.class, mode = EnumSource.Mode.EXCLUDE, names = "SINGLE")
    void agreesWithNestedLoops(JoinKind kind) {
        Random random = new Random(kind.name().hashCode());
        for (int round = 0; round < 24; round++) {
            List<DataType> types = new ArrayList<>();
            List<JoinKey> keys = new ArrayList<>();
            for (int key = 0; key < (round + 1) % 3; key++) {
                types.add(Rows.KEY_TYPES.get(random.nextInt(Rows.KEY_TYPES.size())));
                keys.add(new JoinKey(key, key, Nulls.values()[random.nextInt(3)]));
            }
            int distinct = List.of(1, 6, 300).get(random.nextInt(3));
            Rows probe =
                    Rows.random(random, random.nextInt(40), distinct, types).numbered();
            Rows build = Rows.random(random, List.of(0, 1, 12, 70).get(round % 4), distinct, types)
                    .numbered();
            PlanNode.Join join = new PlanNode.Join(
                    kind,
                    probe.scan(),
                    build.scan(),
                    keys,
                    random.nextBoolean()
                            ? null
                            : call("<", column(types.size(), INT), column(2 * types.size() + 1, INT)));
            assertRows(join, model(join, probe, build));
        }
        assertSpilled();
    }

    @Test
    void aScalarSubqueryTakesOneMatchOrNone() {
        Rows probe = numbers(0, 100);
        List<List<Object>> expected =
                IntStream.range(0, 100).mapToObj(n -> row(n, n < 20 ? null : n)).toList();
        assertRows(join(JoinKind.SINGLE, probe.scan(), numbers(20, 200).scan()), expected);

        PlanNode twice = new PlanNode.UnionAll(
                List.of(numbers(20, 200).scan(), numbers(99, 100).scan()));
        for (TaskContext context : allContexts()) {
            assertThatThrownBy(() -> run(join(JoinKind.SINGLE, probe.scan(), twice), context))
                    .hasMessageContaining("more than one row");
            assertThat(context.memory().used()).isZero();
        }
    }

    @Test
    void theBuildKeysReachTheScanThroughCastsAndAggregates() {
        Rows facts = numbers(0, 100);
        PlanNode grouped = new PlanNode.Aggregate(facts.scan(), List.of(0), List.of(), List.of());
        PlanNode widened = new PlanNode.Project(grouped, List.of(cast(column(0, INT), BIGINT)));
        Rows few = new Rows(List.of(BIGINT), List.of(row(7L), row(3L), row((Object) null), row(1L << 40)));

        assertThat(run(join(JoinKind.SEMI, widened, few.scan()), ordinary())).containsExactly(row(3L), row(7L));
        assertThat(facts.predicatesSeen).singleElement().hasToString("c0 IN (3, 7, 2147483647)");
    }

    @Test
    void repeatedBuildKeysAreStillListed() {
        Rows facts = numbers(0, 100);
        Rows repeated = new Rows(
                List.of(INT),
                IntStream.range(0, 5000).mapToObj(n -> row(n % 2 * 50)).toList());
        assertThat(run(join(JoinKind.SEMI, facts.scan(), repeated.scan()), ordinary()))
                .containsExactly(row(0), row(50));
        assertThat(facts.predicatesSeen).singleElement().hasToString("c0 IN (0, 50)");
    }

    @Test
    void manyBuildKeysGiveARange() {
        Rows facts = numbers(0, 100);
        assertThat(run(join(JoinKind.INNER, facts.scan(), numbers(90, 5000).scan()), ordinary()))
                .hasSize(10);
        assertThat(facts.predicatesSeen).singleElement().hasToString("c0 >= 90 AND c0 <= 4999");
    }

    @Test
    void anEmptyBuildSideSparesTheProbeSide() {
        Rows facts = numbers(0, 100);
        assertThat(run(join(JoinKind.INNER, facts.scan(), numbers(0, 0).scan()), ordinary()))
                .isEmpty();
        assertThat(facts.predicatesSeen).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(
            value = JoinKind.class,
            mode = EnumSource.Mode.EXCLUDE,
            names = {"SINGLE", "MARK"})
    void aFilterFromAboveDoesNotChangeTheJoinBelow(JoinKind kind) {
        Random random = new Random(kind.name().hashCode());
        Rows probe = Rows.random(random, 40, 30, List.of(INT)).numbered();
        Rows build = Rows.random(random, 40, 30, List.of(INT)).numbered();
        Rows wanted = Rows.random(random, 20, 30, List.of(INT));
        PlanNode.Join below = join(kind, probe.scan(), build.scan());
        Rows joined = new Rows(below.types(), model(below, probe, build));
        for (int column = 0; column < below.types().size(); column++) {
            PlanNode.Join above =
                    new PlanNode.Join(JoinKind.SEMI, below, wanted.scan(), List.of(new JoinKey(column, 0)), null);
            assertRows(above, model(above, joined, wanted));
        }
    }

    private static Rows numbers(int from, int to) {
        return new Rows(
                List.of(INT), IntStream.range(from, to).mapToObj(n -> row(n)).toList());
    }

    private static PlanNode.Join join(JoinKind kind, PlanNode probe, PlanNode build) {
        return new PlanNode.Join(kind, probe, build, List.of(new JoinKey(0, 0)), null);
    }

    private static List<List<Object>> model(PlanNode.Join join, Rows probe, Rows build) {
        JoinKind kind = join.kind();
        List<List<Object>> result = new ArrayList<>();
        boolean[] buildMatched = new boolean[build.values.size()];
        for (List<Object> left : probe.values) {
            boolean matched = false;
            boolean unknown = false;
            for (int i = 0; i < buildMatched.length; i++) {
                Boolean match = matches(join, left, build.values.get(i));
                unknown |= match == null;
                if (Boolean.TRUE.equals(match)) {
                    matched = true;
                    buildMatched[i] = true;
                    if (kind.returnsProbeColumns() && kind.returnsBuildColumns()) {
                        result.add(Rows.concat(left, build.values.get(i)));
                    }
                }
            }
            if (kind == JoinKind.MARK) {
                result.add(Rows.concat(left, row(matched || !unknown ? (Object) matched : null)));
            } else if (kind == JoinKind.SEMI ? matched : kind == JoinKind.ANTI && !matched && !unknown) {
                result.add(left);
            } else if (!matched && (kind == JoinKind.LEFT || kind == JoinKind.FULL)) {
                result.add(Rows.concat(left, Collections.nCopies(build.types.size(), null)));
            }
        }
        for (int i = 0; i < buildMatched.length; i++) {
            if (buildMatched[i] ? kind == JoinKind.BUILD_SEMI : kind.keepsUnmatchedBuild()) {
                int nulls = kind.returnsProbeColumns() ? probe.types.size() : 0;
                result.add(Rows.concat(Collections.nCopies(nulls, null), build.values.get(i)));
            }
        }
        return result;
    }

    private static Boolean matches(PlanNode.Join join, List<Object> left, List<Object> right) {
        if (join.residual() != null && (int) left.get(left.size() - 1) >= (int) right.get(right.size() - 1)) {
            return false;
        }
        Boolean result = true;
        for (JoinKey key : join.keys()) {
            boolean hasNull = left.get(key.probe()) == null || right.get(key.build()) == null;
            if (hasNull && key.nulls() == Nulls.UNKNOWN) {
                result = null;
            } else if ((hasNull && key.nulls() == Nulls.NEVER_MATCH)
                    || Rows.compare(left.get(key.probe()), right.get(key.build())) != 0) {
                return false;
            }
        }
        return result;
    }
}
