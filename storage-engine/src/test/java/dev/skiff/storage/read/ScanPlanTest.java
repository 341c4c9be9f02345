package dev.skiff.storage.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.Predicate.Comparison;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScanPlanTest {
    private static final List<Field> COLUMNS =
            List.of(new Field("k", SimpleType.INT), new Field("v", SimpleType.INT), new Field("p", SimpleType.INT));

    @TempDir
    Path folder;

    @Test
    void appendFilesArePrunedByPartitionAndValues() {
        ScratchTable table = new ScratchTable(folder, COLUMNS, List.of("p"), List.of(), Map.of());
        table.commit(rows(0, 10, 1, 7));
        table.commit(rows(0, 10, 2, 3));
        table.commit(rows(10, 20, 3, 7));

        assertThat(table.plan(equal(table, "p", 7)).description()).isEqualTo("read=raw, files=2/3");
        assertThat(table.plan(equal(table, "v", 2)).description()).isEqualTo("read=raw, files=1/3");
        assertThat(table.plan(equal(table, "p", 4)).splits()).isEmpty();
        assertThat(table.rows(Predicate.always()).stream()
                        .map(row -> row.get(1))
                        .distinct())
                .containsExactly(1, 3, 2);
    }

    @Test
    void aLookupReadsOneBucket() {
        ScratchTable table = keyed(Map.of("bucket", "8"));
        table.commit(rows(0, 200, 1, 0));
        table.commit(rows(0, 200, 2, 0));

        assertThat(table.plan(equal(table, "k", 100)).description()).isEqualTo("read=merge, files=2/16");
        assertThat(table.rows(equal(table, "k", 100))).containsExactly(List.of(100, 2, 0));
    }

    @Test
    void aLookupStopsAtTheNewestRunThatHasItsKey() {
        ScratchTable table = keyed(Map.of("bucket", "1"));
        table.commit(rows(0, 10, 1, 0));
        table.commit(rows(0, 10, 2, 0));
        table.commit(List.of(List.of(0, 3, 0), List.of(9, 3, 0)));
        TaskContext context =
                TaskContext.standalone(TaskContext.Settings.defaults().withDisabled(Set.of(FastPath.KEY_LOOKUPS)));

        assertThat(ScratchTable.read(table.relation(), List.of(0, 1), equal(table, "k", 5), context))
                .containsExactly(List.of(5, 2));
        assertThat(context.tally().get(Tally.Counter.DATA_FILES_OPENED)).isEqualTo(2);
        assertThat(table.rows(Predicate.and(equal(table, "k", 5), equal(table, "v", 1))))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void hugeRowsThatCompressWellComeInSmallBatches(String format) {
        List<Field> columns = List.of(new Field("text", StringType.STRING));
        ScratchTable table = new ScratchTable(folder, columns, List.of(), List.of(), Map.of("file.format", format));
        table.commit(IntStream.range(0, 200)
                .mapToObj(row -> List.of(row + "x".repeat(200_000)))
                .toList());

        assertThat(table.plan(Predicate.always())
                        .splits()
                        .get(0)
                        .open(List.of(), ScratchTable.CONTEXT)
                        .readAll())
                .extracting(Batch::size)
                .hasSize(3)
                .allMatch(size -> size < 100);
    }

    @Test
    void lookupsShareWhatTheyDecodeAndScansDoNot() {
        ScratchTable table = keyed(Map.of("bucket", "1"));
        table.commit(rows(0, 10, 1, 0));
        table.commit(rows(0, 10, 2, 0));
        TaskContext context = TaskContext.standalone();
        ToLongFunction<Predicate> filesOpened = predicate -> {
            Tally tally = new Tally();
            assertThat(ScratchTable.read(table.relation(), List.of(1), predicate, context.withTally(tally)))
                    .containsOnly(List.of(2));
            return tally.get(Tally.Counter.DATA_FILES_OPENED);
        };

        assertThat(filesOpened.applyAsLong(Predicate.always())).isEqualTo(2);
        assertThat(filesOpened.applyAsLong(equal(table, "k", 5))).isPositive();
        assertThat(filesOpened.applyAsLong(equal(table, "k", 7))).isZero();
        assertThat(filesOpened.applyAsLong(Predicate.always())).isEqualTo(2);
    }

    @Test
    void runsWithoutMemoryForAPageStillOpenTheirFilesOnce() {
        ScratchTable table = keyed(Map.of("bucket", "1"));
        for (int version = 1; version <= 3; version++) {
            table.commit(rows(0, 200, version, 0));
        }
        TaskContext context = TaskContext.standalone().withMemory(new MemoryPool(1));

        assertThat(ScratchTable.read(table.relation(), List.of(0, 1, 2), Predicate.always(), context))
                .isEqualTo(rows(0, 200, 3, 0));
        assertThat(context.tally().get(Tally.Counter.DATA_FILES_OPENED)).isEqualTo(3);
    }

    @Test
    void valuesDropWholeSectionsButNeverOneFileOfOne() {
        ScratchTable table = keyed(Map.of("bucket", "1"));
        table.commit(rows(0, 10, 1, 0));
        table.commit(rows(5, 10, 2, 0));
        table.commit(rows(20, 30, 3, 0));

        assertThat(table.plan(equal(table, "v", 1)).description()).isEqualTo("read=merge, files=2/3");
        assertThat(table.plan(equal(table, "v", 3)).description()).isEqualTo("read=raw, files=1/3");
        assertThat(table.rows(equal(table, "v", 1))).isEqualTo(rows(0, 5, 1, 0));
    }

    @Test
    void aSumCanMatchThoughNoStoredRecordDoes() {
        ScratchTable table =
                keyed(Map.of("bucket", "1", "merge-engine", "aggregation", "fields.v.aggregate-function", "sum"));
        table.commit(rows(0, 2, 1, 0));
        table.commit(rows(0, 2, 2, 0));

        assertThat(table.rows(equal(table, "v", 3))).isEqualTo(rows(0, 2, 3, 0));
    }

    @Test
    void countsAndLimitsNeedFewFiles() {
        ScratchTable table = new ScratchTable(folder, COLUMNS, List.of(), List.of(), Map.of());
        IntStream.range(0, 3).forEach(commit -> table.commit(rows(0, 10, commit, 0)));
        TaskContext counting = TaskContext.standalone();

        assertThat(ScratchTable.read(table.relation(), List.of(), Predicate.always(), counting))
                .hasSize(30);
        assertThat(counting.tally().get(Tally.Counter.DATA_FILES_OPENED)).isZero();
        assertThat(table.relation()
                        .plan(new ScanRequest(List.of(0), Predicate.always(), 11), counting)
                        .description())
                .isEqualTo("read=raw, files=2/3");
    }

    @Test
    void oneBucketIsSharedOutByKeyRange() {
        ScratchTable table = keyed(Map.of("bucket", "1"));
        table.commit(rows(0, 2000, 1, 0));
        table.commit(rows(0, 2000, 2, 0));
        TaskContext context = TaskContext.standalone(
                TaskContext.Settings.defaults().withThreads(2).withBatchSize(4));

        ScanPlan plan = table.relation().plan(new ScanRequest(List.of(0), Predicate.always()), context);

        assertThat(plan.splits()).hasSize(4);
        assertThat(ScratchTable.read(table.relation(), List.of(0, 1, 2), Predicate.always(), context))
                .isEqualTo(rows(0, 2000, 2, 0));
    }

    @Test
    void predicatesFollowRenamedAndRetypedColumns() {
        ScratchTable table = new ScratchTable(folder, COLUMNS, List.of(), List.of(), Map.of());
        table.commit(List.of(List.of(1, 300, 5)));
        table.alter(
                new SchemaChange.RenameColumn(List.of("k"), "id"),
                new SchemaChange.ChangeType(List.of("id"), SimpleType.BIGINT),
                new SchemaChange.ChangeType(List.of("v"), SimpleType.TINYINT));
        List<Object> row = List.of(1L, 44, 5);

        assertThat(table.rows(equal(table, "id", 1L))).containsExactly(row);
        assertThat(table.rows(equal(table, "v", 44))).containsExactly(row);
        assertThat(table.rows(new Comparison(table.column("id"), Operator.LESS, 1L << 32)))
                .containsExactly(row);
        assertThat(table.rows(equal(table, "id", (1L << 32) + 1))).isEmpty();
    }

    private ScratchTable keyed(Map<String, String> options) {
        return new ScratchTable(folder, COLUMNS, List.of(), List.of("k"), options);
    }

    private static List<List<Integer>> rows(int fromKey, int toKey, int value, int partition) {
        return IntStream.range(fromKey, toKey)
                .mapToObj(key -> List.of(key, value, partition))
                .toList();
    }

    private static Predicate equal(ScratchTable table, String column, Object value) {
        return new Comparison(table.column(column), Operator.EQUAL, value);
    }
}
