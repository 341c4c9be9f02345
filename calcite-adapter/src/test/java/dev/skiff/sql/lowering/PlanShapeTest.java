package dev.skiff.sql.lowering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.pipeline.PlanNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanShapeTest {
    private static final String ROWS = "SELECT * FROM (VALUES (1, 1, 1), (NULL, NULL, NULL)) t (k, a, b)";
    private final MemoryNamespace db = new MemoryNamespace()
            .table("big", 1_000_000, ROWS)
            .table("mid", 10_000, ROWS)
            .table("small", 10, ROWS);

    private static Stream<PlanNode> all(PlanNode node) {
        return Stream.concat(Stream.of(node), node.inputs().stream().flatMap(PlanShapeTest::all));
    }

    private <T extends PlanNode> List<T> nodes(Class<T> type, String query) {
        return all(db.compile(query).plan())
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    private List<JoinKind> joinKinds(String query) {
        return nodes(PlanNode.Join.class, query).stream()
                .map(PlanNode.Join::kind)
                .toList();
    }

    @Test
    void aScanTakesFiltersColumnsAndTheLimit() {
        PlanNode.Scan scan = nodes(
                        PlanNode.Scan.class, "SELECT b FROM (SELECT b, k + 1 AS n FROM big) WHERE n = ? LIMIT 5")
                .get(0);
        assertThat(scan.columns()).containsExactly(2);
        assertThat(scan.filters()).hasSize(1);
        assertThat(scan.limit()).hasToString("5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM big WHERE 1 = 0",
                "SELECT * FROM (SELECT k, count(*) FROM big JOIN mid USING (k) GROUP BY k) LIMIT 0",
                "SELECT count(*) FROM big WHERE k = NULL",
                "SELECT * FROM big JOIN (SELECT * FROM mid WHERE FALSE) USING (k)"
            })
    void anEmptyResultReadsNoTable(String query) {
        assertThat(nodes(PlanNode.Scan.class, query)).isEmpty();
    }

    @Test
    void aConstantKeyReachesEveryTable() {
        assertThat(nodes(
                        PlanNode.Scan.class,
                        "SELECT 1 FROM big, mid, small WHERE big.k = mid.k AND mid.k = small.k AND small.k = 7"))
                .allSatisfy(scan -> assertThat(scan.filters()).hasSize(1));
    }

    @Test
    void theCommonPartOfAlternativesBecomesTheKey() {
        String query =
                "SELECT 1 FROM big x, mid y WHERE (x.k = y.k AND x.a = 1 AND y.a = 2) OR (x.k = y.k AND x.a = 3 AND y.a = 4)";
        assertThat(nodes(PlanNode.Join.class, query).get(0).keys()).hasSize(1);
        assertThat(nodes(PlanNode.Scan.class, query))
                .allSatisfy(scan -> assertThat(scan.filters()).hasSize(1));
    }

    @Test
    void anAsOfJoinIsOneSortThatLetsFiltersReachItsLeftSide() {
        String query = "SELECT y.b FROM big x ASOF LEFT JOIN mid y ON x.k = y.k AND x.a >= y.a WHERE x.b = 7";

        assertThat(nodes(PlanNode.Join.class, query)).isEmpty();
        assertThat(nodes(PlanNode.Window.class, query))
                .singleElement()
                .satisfies(window -> assertThat(window.calls()).hasSize(1));
        assertThat(nodes(PlanNode.Scan.class, query).get(0).filters()).hasSize(1);
    }

    @Test
    void theSmallerSideIsHeldInMemory() {
        assertThat(joinKinds("SELECT * FROM small LEFT JOIN big USING (k)")).containsExactly(JoinKind.RIGHT);
        assertThat(joinKinds("SELECT * FROM big WHERE k IN (SELECT k FROM small)"))
                .containsExactly(JoinKind.SEMI);
        assertThat(joinKinds("SELECT * FROM small s WHERE NOT EXISTS (SELECT 1 FROM big WHERE k = s.k)"))
                .containsExactly(JoinKind.BUILD_ANTI);
    }

    @Test
    void aFilterOnTheOptionalSideMakesAnOuterJoinInner() {
        assertThat(joinKinds("SELECT * FROM big x LEFT JOIN mid y USING (k) WHERE y.a > 0"))
                .containsExactly(JoinKind.INNER);
    }

    @Test
    void aJoinThatOnlyAddsUnusedColumnsIsLeftOut() {
        assertThat(joinKinds("SELECT count(*) FROM (SELECT (SELECT max(a) FROM mid WHERE k = x.k) FROM big x)"))
                .isEmpty();
        assertThat(joinKinds("SELECT count(*) FROM big LEFT JOIN mid USING (k)"))
                .hasSize(1);
    }

    @Test
    void alternativeValuesBecomeOneList() {
        assertThat(nodes(PlanNode.Scan.class, "SELECT 1 FROM big WHERE k = 1 OR k = 5 OR k = 9")
                        .get(0)
                        .filters())
                .singleElement()
                .isInstanceOf(Expression.InList.class);
    }

    @Test
    void anExpressionThatDoublesAtEachLevelIsRefused() {
        String query = "SELECT " + "(".repeat(40) + "k > 1" + ") BETWEEN FALSE AND TRUE".repeat(40) + " FROM big";
        assertThatThrownBy(() -> db.compile(query)).hasMessageContaining("more than 200000 operations");
    }

    @Test
    void manyTablesInAnyOrderAreJoinedByTheirKeys() {
        String tables =
                IntStream.range(0, 64).mapToObj(i -> "small t" + i * 27 % 64).collect(Collectors.joining(", "));
        String chain = IntStream.range(0, 63)
                .mapToObj(i -> "t" + i + ".a = t" + (i + 1) + ".b")
                .collect(Collectors.joining(" AND "));
        assertThat(nodes(PlanNode.Join.class, "SELECT 1 FROM " + tables + " WHERE " + chain))
                .hasSize(63)
                .allSatisfy(join -> assertThat(join.keys()).isNotEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(SELECT count(*) FROM mid WHERE k < x.k)",
                "(SELECT a FROM mid WHERE k = x.k ORDER BY b LIMIT 1)",
                "k NOT IN (SELECT a FROM mid WHERE b = x.b UNION SELECT x.a)",
                "EXISTS (SELECT 1 FROM mid m WHERE EXISTS (SELECT 1 FROM small WHERE k = m.k AND a > x.a))"
            })
    void aCorrelatedSubqueryDoesNotRunForEachRow(String subquery) {
        assertThat(nodes(PlanNode.Correlate.class, "SELECT " + subquery + " FROM big x"))
                .isEmpty();
    }

    @Test
    void aQueryUsedTwiceRunsOnceWithTheColumnsThatBothNeed() {
        List<PlanNode.Materialize> shared = nodes(
                PlanNode.Materialize.class,
                "WITH w AS (SELECT k, sum(a) s, min(b) m, max(b) n FROM big GROUP BY k)"
                        + " SELECT x.s, y.m FROM w x JOIN w y USING (k)");
        assertThat(shared).hasSize(2);
        assertThat(shared.get(0)).isSameAs(shared.get(1));
        assertThat(shared.get(0).types()).hasSize(3);
    }

    @Test
    void aJoinOfTwoWholeTablesIsRepeatedAndNotKept() {
        String query =
                "WITH w AS (SELECT x.k FROM big x, mid y WHERE x.k = y.k AND %s) SELECT 1 FROM w UNION ALL SELECT 2 FROM w";
        assertThat(nodes(PlanNode.Materialize.class, query.formatted("x.a <> y.a")))
                .isEmpty();
        assertThat(nodes(PlanNode.Materialize.class, query.formatted("x.a = 1")))
                .hasSize(2);
    }

    @Test
    void aLeftJoinThatKeepsOnlyUnmatchedRowsIsAnAntiJoin() {
        assertThat(joinKinds("SELECT x.a, y.a FROM big x LEFT JOIN mid y ON x.k = y.k WHERE y.k IS NULL"))
                .containsExactly(JoinKind.ANTI);
    }

    @Test
    void aLaterInnerJoinOnTheOptionalSideMakesAnOuterJoinInner() {
        assertThat(joinKinds("SELECT * FROM big x LEFT JOIN mid y ON x.k = y.k JOIN small z ON z.k = y.a"))
                .containsOnly(JoinKind.INNER);
    }

    @Test
    void longListsPlanAndRun() {
        String pairs = IntStream.range(0, 5000).mapToObj(i -> "(" + i + ", 1)").collect(Collectors.joining(", "));
        assertThat(db.rows("SELECT (k, a) IN (" + pairs + ") FROM big")).containsExactlyInAnyOrder("true", "NULL");
        String numbers = IntStream.range(0, 50_000).mapToObj(Integer::toString).collect(Collectors.joining(", "));
        assertThat(db.rows("SELECT k FROM big WHERE k IN (" + numbers + ")")).containsExactly("1");
        String rows =
                IntStream.range(0, 10_000).mapToObj(i -> "(" + i + ", 'v')").collect(Collectors.joining(", "));
        assertThat(db.rows("SELECT count(*), max(n) FROM (VALUES " + rows + ") t (n, s)"))
                .containsExactly("10000 | 9999");
    }
}
