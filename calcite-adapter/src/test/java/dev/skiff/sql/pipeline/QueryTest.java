package dev.skiff.sql.pipeline;

import static dev.skiff.sql.expression.Expressions.call;
import static dev.skiff.sql.expression.Expressions.column;
import static dev.skiff.sql.expression.Expressions.literal;
import static dev.skiff.sql.pipeline.Rows.row;
import static dev.skiff.storage.type.SimpleType.BIGINT;
import static dev.skiff.storage.type.SimpleType.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.JoinKey;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueryTest extends PlanRunning {
    @Test
    void anUnorderedScanKeepsItsOrder() {
        Rows rows = Rows.random(new Random(1), 2000, 500, Rows.KEY_TYPES);
        assertOrderedRows(rows.scan(), rows.values);
        assertOrderedRows(
                new PlanNode.Limit(rows.scan(), literal(INT, 390), literal(BIGINT, 500L)),
                rows.values.subList(390, 890));
    }

    @Test
    void readAheadIsBoundedAndClosingStopsIt() throws InterruptedException {
        Zeros zeros = new Zeros(8, false);
        try (BatchReader reader = Query.open(zeros.scan(), List.of(), context(8 << 20, settings -> settings))) {
            assertThat(reader.next()).isNotNull();
            Thread.sleep(100);
            assertThat(zeros.batches.get())
                    .as("batches of 8 kB for a buffer of 1 MB")
                    .isLessThan(200);
        }
        assertThat(zeros.open).hasValue(0);
    }

    @Test
    void aLimitStopsSplitsThatFindNothing() {
        Zeros zeros = new Zeros(8, false);
        PlanNode nothing = new PlanNode.Filter(zeros.scan(), call(">", column(0, BIGINT), literal(BIGINT, 0L)));
        PlanNode one = new Rows(List.of(BIGINT), List.of(row(1L))).scan();
        PlanNode limited = new PlanNode.Limit(new PlanNode.UnionAll(List.of(one, nothing)), null, literal(INT, 1));
        assertThat(run(limited, ordinary())).containsExactly(row(1L));
        assertThat(zeros.open).hasValue(0);
    }

    @Test
    void aFailurePastTheLimitIsNotSeen() {
        Rows rows = new Rows(
                List.of(INT), IntStream.range(-50, 50).mapToObj(n -> row(n)).toList());
        PlanNode divided = new PlanNode.Project(rows.scan(), List.of(call("/", literal(INT, 50), column(0, INT))));
        assertOrderedRows(new PlanNode.Limit(divided, null, literal(INT, 1)), List.of(row(-1)));
        assertThatThrownBy(() -> run(divided, cramped())).hasMessageContaining("zero");
    }

    @Test
    void aStreamIsReadOnDemandInTheCallersThread() {
        Zeros stream = new Zeros(1, true);
        try (BatchReader reader = Query.open(stream.scan(), List.of(), ordinary())) {
            assertThat(reader.next()).isNotNull();
            assertThat(reader.next()).isNotNull();
        }
        assertThat(stream.batches).hasValue(2);
        assertThat(stream.threads).containsExactly(Thread.currentThread());
    }

    @Test
    void aStreamCannotBeSortedUnlessItIsLimited() {
        PlanNode stream = new Zeros(1, true).scan();
        assertThatThrownBy(() -> run(sorted(stream), ordinary())).hasMessageContaining("ORDER BY would wait");
        assertThat(run(sorted(new PlanNode.Limit(stream, null, literal(INT, 3))), ordinary()))
                .hasSize(3);
    }

    @Test
    void aTimeoutEndsEveryOperatorAndFreesWhatItHolds() {
        Zeros zeros = new Zeros(4, false);
        PlanNode rows = zeros.scan();
        PlanNode counter = new PlanNode.Recursive(
                "r",
                new Rows(List.of(BIGINT), List.of(row(1L))).scan(),
                new PlanNode.WorkingTable("r", rows.types()),
                false);
        for (PlanNode plan : List.of(
                sorted(rows),
                sorted(counter),
                new PlanNode.Aggregate(rows, List.of(0), List.of(), List.of()),
                new PlanNode.Join(JoinKind.INNER, rows, rows, List.of(new JoinKey(0, 0)), null),
                new PlanNode.Materialize(rows))) {
            TaskContext context = cramped().withCancellation(new Cancellation(Duration.ofMillis(60)));
            assertThatThrownBy(() -> run(plan, context)).hasMessageContaining("timeout");
            assertThat(context.memory().used()).isZero();
            assertThat(zeros.open).hasValue(0);
        }
    }

    @Test
    void explainsWhatEachNodeDid() {
        Rows facts = new Rows(
                List.of(INT), IntStream.range(0, 100).mapToObj(n -> row(n % 10)).toList());
        Rows few = new Rows(List.of(INT), List.of(row(3)));
        PlanNode plan =
                sorted(new PlanNode.Join(JoinKind.SEMI, facts.scan(), few.scan(), List.of(new JoinKey(0, 0)), null));

        assertThat(Query.explain(plan, List.of(), ordinary()))
                .containsExactly(
                        "Sort [c0]",
                        "  HashJoin semi, keys=[c0 = c0]",
                        "    Scan t, columns=[c0], read=memory",
                        "    Scan t, columns=[c0], read=memory");
        List<String> lines = Query.explainAnalyze(plan, List.of(), ordinary());
        assertThat(lines.get(1)).contains("rows=10, time=");
        assertThat(lines.get(2)).contains("dynamic filters=[c0 among 1 join keys]", "bytes read=");
        assertThat(lines.get(4)).startsWith("Total: rows=10");
    }

    private static PlanNode sorted(PlanNode input) {
        return new PlanNode.Sort(input, List.of(SortKey.ascending(0)), null, null);
    }

    /** Splits that never end, and that note how they are read. */
    private static final class Zeros implements Relation, Split {
        final AtomicInteger batches = new AtomicInteger();
        final AtomicInteger open = new AtomicInteger();
        final Set<Thread> threads = ConcurrentHashMap.newKeySet();
        private final int splits;
        private final boolean endless;

        Zeros(int splits, boolean endless) {
            this.splits = splits;
            this.endless = endless;
        }

        PlanNode scan() {
            return new PlanNode.Scan(this, List.of(0), List.of(), null);
        }

        @Override
        public String name() {
            return "zeros";
        }

        @Override
        public boolean isEndless() {
            return endless;
        }

        @Override
        public RowType rowType() {
            return RowType.of(new Field("zero", BIGINT));
        }

        @Override
        public RelationStatistics statistics(Predicate predicate, TaskContext context) {
            return RelationStatistics.ofRowCount(estimatedRows());
        }

        @Override
        public ScanPlan plan(ScanRequest request, TaskContext context) {
            return new ScanPlan(Collections.nCopies(splits, this), "zeros");
        }

        @Override
        public long estimatedRows() {
            return Long.MAX_VALUE;
        }

        @Override
        public BatchReader open(List<RowFilter> filters, TaskContext context) {
            open.incrementAndGet();
            return new BatchReader() {
                private boolean closed;

                @Override
                public Batch next() {
                    batches.incrementAndGet();
                    threads.add(Thread.currentThread());
                    return Batch.of(OutputColumns.ofLongs(new long[1000]));
                }

                @Override
                public void close() {
                    open.addAndGet(closed ? 0 : -1);
                    closed = true;
                }
            };
        }
    }
}
