package dev.skiff.sql.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs plans with ordinary and with awkward settings, and checks that they leave nothing behind. */
@Timeout(60)
abstract class PlanRunning {
    private final TaskContext base = TaskContext.standalone();

    @TempDir
    Path temporary;

    @AfterEach
    void leavesNoFileBehind() throws IOException {
        base.workers().close();
        assertThat(temporary).isEmptyDirectory();
        // Where a file vanishes from its folder as soon as it is opened, only the open descriptor shows it.
        for (File descriptor : Objects.requireNonNullElse(new File("/proc/self/fd").listFiles(), new File[0])) {
            assertThat(descriptor.getCanonicalPath()).doesNotContain(temporary.toString());
        }
    }

    TaskContext context(long budget, UnaryOperator<TaskContext.Settings> change) {
        return base.withSettings(change.apply(
                        base.settings().withTempDirectory(temporary).withThreads(2)))
                .withMemory(new MemoryPool(budget));
    }

    TaskContext ordinary() {
        return context(1 << 28, settings -> settings);
    }

    TaskContext cramped() {
        return context(1, settings -> settings.withBatchSize(5).withThreads(3));
    }

    List<TaskContext> allContexts() {
        return List.of(
                ordinary(),
                context(1 << 28, settings -> settings.withBatchSize(3).withThreads(12)),
                context(1 << 28, settings -> settings.withBatchSize(16).withDisabled(EnumSet.allOf(FastPath.class))),
                cramped());
    }

    static List<List<Object>> run(PlanNode plan, TaskContext context) {
        List<List<Object>> rows = new ArrayList<>();
        for (Batch batch : Query.open(plan, List.of(), context).readAll()) {
            assertThat(batch.size()).isPositive();
            assertThat(batch.types()).isEqualTo(plan.types());
            rows.addAll(batch.rows());
        }
        assertThat(context.memory().used()).isZero();
        return rows;
    }

    void assertRows(PlanNode plan, List<List<Object>> expected) {
        for (TaskContext context : allContexts()) {
            assertThat(sortedText(run(plan, context)))
                    .as(() -> describe(plan, context))
                    .isEqualTo(sortedText(expected));
        }
    }

    void assertOrderedRows(PlanNode plan, List<List<Object>> expected) {
        for (TaskContext context : allContexts()) {
            assertThat(run(plan, context)).as(() -> describe(plan, context)).isEqualTo(expected);
        }
    }

    void assertSpilled() {
        assertThat(base.tally().get(Tally.Counter.BYTES_SPILLED)).isPositive();
    }

    static String describe(PlanNode plan, TaskContext context) {
        return Query.explain(plan, List.of(), context) + " " + plan.types() + " " + context.settings();
    }

    static List<String> sortedText(List<List<Object>> rows) {
        return rows.stream().map(row -> Rows.normal(row).toString()).sorted().toList();
    }
}
