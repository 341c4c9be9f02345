package dev.skiff.sql.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.storage.task.Admission;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.Engine;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.BatchReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A result that nobody reads gives its memory to others, and goes on as if nothing had happened. */
class OpenResultTest extends PlanRunning {
    private final Engine engine = new Engine(16 << 20);
    private final Rows table = Rows.random(new Random(1), 40_000, 5000, List.of(StringType.STRING, SimpleType.INT))
            .numbered();
    private final PlanNode sorted = new PlanNode.Sort(table.scan(), List.of(SortKey.ascending(0)), null, null);

    @Test
    void aScanIsParkedOnlyAsFarAsItHadStarted() {
        TaskContext context = statement(temporary);
        assertSurvivesParking(table.scan(), context, true);
        TaskContext whole = statement(temporary);
        assertSurvivesParking(sorted, whole, true);
        assertThat(spilled(context)).isPositive().isLessThan(spilled(whole) / 2);
    }

    @Test
    void withoutADiskTheResultKeepsItsMemoryAndItsRows() {
        assertSurvivesParking(sorted, statement(temporary.resolve("missing")), false);
    }

    @Test
    void aFailureDuringParkingComesAfterTheRowsBeforeIt() {
        Rows numbers = new Rows(
                List.of(StringType.STRING),
                IntStream.range(0, 40_000)
                        .mapToObj(i -> Rows.row(i == 3050 ? "x" : "1"))
                        .toList());
        Expression cast = Expressions.cast(new Expression.Column(0, StringType.STRING), SimpleType.INT);
        TaskContext context = statement(temporary);
        BatchReader result = Query.openResult(new PlanNode.Project(numbers.scan(), List.of(cast)), List.of(), context);
        int[] rows = {result.next().size()};
        press();
        assertThat(context.memory().used()).isZero();
        assertThatThrownBy(() -> {
                    while (true) {
                        rows[0] += result.next().size();
                    }
                })
                .hasMessageContaining("'x'");
        assertThat(rows[0]).isEqualTo(3000);
        assertThat(engine.memory().used()).isZero();
    }

    @Test
    void closingAParkedResultRemovesItsFile() {
        try (BatchReader result = Query.openResult(sorted, List.of(), statement(temporary))) {
            result.next();
            press();
        }
        assertThat(engine.memory().used()).isZero();
    }

    private void assertSurvivesParking(PlanNode plan, TaskContext context, boolean freed) {
        BatchReader result = Query.openResult(plan, List.of(), context);
        List<List<Object>> rows = new ArrayList<>();
        for (int pause = 0; pause < 2; pause++) {
            rows.addAll(result.next().rows());
            press();
            assertThat(context.memory().used() <= Admission.IDLE_BYTES).isEqualTo(freed);
        }
        result.readAll().forEach(batch -> rows.addAll(batch.rows()));
        assertThat(rows).isEqualTo(run(plan, ordinary()));
        assertThat(engine.memory().used()).isZero();
    }

    /** Starts a statement in an overdrawn pool, which goes ahead only once nothing more can be parked. */
    private void press() {
        try (Turn other = engine.admission().newTurn(engine.memory())) {
            other.memory().newReservation().resize(2 * engine.memory().limit());
            other.take(Turn.Size.LONG, new Cancellation());
        }
    }

    private TaskContext statement(Path folder) {
        TaskContext.Settings settings = TaskContext.Settings.defaults()
                .withTempDirectory(folder)
                .withThreads(1)
                .withBatchSize(100);
        return new TaskContext(settings, engine, engine.memory(), null, new Cancellation(), warning -> {}, new Tally())
                .withTurn(engine.admission().newTurn(engine.memory()));
    }

    private static long spilled(TaskContext context) {
        return context.tally().get(Tally.Counter.BYTES_SPILLED);
    }
}
