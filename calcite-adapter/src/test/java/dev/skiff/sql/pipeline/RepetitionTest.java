package dev.skiff.sql.pipeline;

import static dev.skiff.sql.expression.Expressions.call;
import static dev.skiff.sql.expression.Expressions.cast;
import static dev.skiff.sql.expression.Expressions.column;
import static dev.skiff.sql.expression.Expressions.literal;
import static dev.skiff.sql.expression.Expressions.parameter;
import static dev.skiff.sql.pipeline.Rows.row;
import static dev.skiff.storage.type.SimpleType.INT;
import static dev.skiff.storage.type.StringType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.operator.JoinKey;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The nodes that make several rows of one, or run a plan several times. */
class RepetitionTest extends PlanRunning {
    private final Rows small = new Rows(List.of(INT), List.of(row(0), row(1), row(2)));

    @Test
    void unnestsCollectionsSideBySide() {
        Rows rows = new Rows(
                List.of(new ArrayType(INT), new MapType(STRING, INT), new MultisetType(STRING, true)),
                List.of(row(row(7, null, 9), Map.of("a", 1), Map.of("b", 2)), row(List.of(), null, Map.of())));
        List<Object> first = rows.values.get(0);
        assertOrderedRows(
                new PlanNode.Unnest(rows.scan(), List.of(0, 1, 2), true, true),
                List.of(
                        Rows.concat(first, row(7, "a", 1, "b", 1)),
                        Rows.concat(first, row(null, null, null, "b", 2)),
                        Rows.concat(first, row(9, null, null, null, 3)),
                        Rows.concat(rows.values.get(1), row(null, null, null, null, null))));
        assertOrderedRows(
                new PlanNode.Unnest(rows.scan(), List.of(1), false, false), List.of(Rows.concat(first, row("a", 1))));
    }

    @Test
    void correlatesInEveryWay() {
        assertOrderedRows(correlate(JoinKind.INNER), List.of(row(1, 0), row(2, 0), row(2, 1)));
        assertOrderedRows(correlate(JoinKind.LEFT), List.of(row(0, null), row(1, 0), row(2, 0), row(2, 1)));
        assertOrderedRows(correlate(JoinKind.SEMI), List.of(row(1), row(2)));
        assertOrderedRows(correlate(JoinKind.ANTI), List.of(row(0)));
        assertOrderedRows(correlate(JoinKind.MARK), List.of(row(0, false), row(1, true), row(2, true)));
        assertThatThrownBy(() -> run(correlate(JoinKind.SINGLE), ordinary())).hasMessageContaining("more than one row");
    }

    @Test
    void whatDoesNotDependOnTheRowRunsOnce() {
        run(correlate(JoinKind.INNER), ordinary());
        assertThat(small.predicatesSeen).as("scans, one for each side").hasSize(2);
    }

    @Test
    void aSharedInputRunsOnce() {
        PlanNode shared = new PlanNode.Materialize(small.scan());
        assertThat(run(new PlanNode.UnionAll(List.of(shared, shared)), ordinary()))
                .hasSize(6);
        assertThat(small.predicatesSeen).hasSize(1);
    }

    @Test
    void recursionRunsOnlyAsFarAsItIsRead() {
        PlanNode counter = recursive(call("+", column(0, INT), literal(INT, 3)), false);
        assertOrderedRows(
                new PlanNode.Limit(counter, literal(INT, 10), literal(INT, 50)),
                IntStream.range(10, 60).mapToObj(n -> row(n)).toList());
    }

    @Test
    void aDistinctRecursionEndsWithItsCycle() {
        Expression next = call("%", call("+", column(0, INT), literal(INT, 3)), literal(INT, 9));
        assertRows(
                recursive(next, true),
                IntStream.range(0, 9).mapToObj(n -> row(n)).toList());
    }

    @Test
    void aDistinctRecursionSpillsWhatItHasSeen() {
        int size = 1500;
        PlanNode previous = new PlanNode.WorkingTable("r", List.of(INT));
        Expression doubled = call("*", column(0, INT), literal(INT, 2));
        // Each number leads to its two children in a binary tree, and back to its parent.
        PlanNode step = new PlanNode.UnionAll(Stream.of(
                        doubled, call("+", doubled, literal(INT, 1)), call("/", column(0, INT), literal(INT, 2)))
                .<PlanNode>map(next ->
                        new PlanNode.Project(previous, List.of(cast(call("%", next, literal(INT, size)), INT))))
                .toList());
        PlanNode walk = new PlanNode.Recursive("r", small.scan(), step, true);
        List<List<Object>> all = IntStream.range(0, size).mapToObj(n -> row(n)).toList();
        assertRows(walk, all);
        assertThat(Set.copyOf(run(walk, context(20_000, settings -> settings.withBatchSize(8)))))
                .isEqualTo(Set.copyOf(all));
        assertSpilled();
    }

    @Test
    void aJoinInARecursionKeepsItsTable() {
        Rows edges = new Rows(
                List.of(INT, INT),
                IntStream.range(2, 400).mapToObj(n -> row(n, n + 1)).toList());
        PlanNode joined = new PlanNode.Join(
                JoinKind.INNER,
                new PlanNode.WorkingTable("r", List.of(INT)),
                edges.scan(),
                List.of(new JoinKey(0, 0, JoinKey.Nulls.NEVER_MATCH)),
                null);
        PlanNode walk =
                new PlanNode.Recursive("r", small.scan(), new PlanNode.Project(joined, List.of(column(2, INT))), false);
        List<List<Object>> reached =
                IntStream.rangeClosed(0, 400).mapToObj(n -> row(n)).toList();
        assertThat(run(walk, ordinary())).isEqualTo(reached);
        assertThat(edges.predicatesSeen).hasSize(1);
    }

    private PlanNode recursive(Expression next, boolean distinct) {
        PlanNode step = new PlanNode.Project(new PlanNode.WorkingTable("r", List.of(INT)), List.of(cast(next, INT)));
        return new PlanNode.Recursive("r", small.scan(), step, distinct);
    }

    private PlanNode correlate(JoinKind kind) {
        PlanNode smaller = new PlanNode.Filter(small.scan(), call("<", column(0, INT), parameter(2, INT)));
        return new PlanNode.Correlate(kind, small.scan(), smaller, List.of(new PlanNode.Correlate.Binding(0, 2)));
    }
}
