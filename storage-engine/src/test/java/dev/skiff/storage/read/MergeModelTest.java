package dev.skiff.storage.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.Predicate.Comparison;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.source.KeyAccess;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories, read in every way, must give what a map gives that takes one row at a time. */
class MergeModelTest {
    private static final int A = 2;
    private static final int B = 3;
    private static final int ORDER = 4;
    private static final int KIND = 5;
    private static final int KEYS = 400;

    @TempDir
    Path folder;

    /** Two key columns for each number, in an order that agrees with the numbers'. */
    enum Keys {
        SMALL_NUMBERS,
        WIDE_NUMBERS,
        LONG_STRINGS,
        /** Only the first column is in the key. */
        ONE_NUMBER;

        List<Object> of(int number) {
            return switch (this) {
                case SMALL_NUMBERS -> List.of(number / 7L - 20, number % 7);
                case ONE_NUMBER -> List.of(number < KEYS / 2 ? number - 50L : (long) number * number, number % 3);
                case WIDE_NUMBERS -> List.of((number / 3 - 66L) * (Long.MAX_VALUE / 70), number % 3 * 1_000_000_000);
                case LONG_STRINGS ->
                    List.of("%d-the-same-for-long-é%03d".formatted(number / 100, number / 2), number % 2);
            };
        }
    }

    enum Engine {
        DEDUPLICATE(true, Map.of()),
        SEQUENCE_FIELD(false, Map.of("sequence.field", "ord")),
        IGNORE_DELETE(true, Map.of("ignore-delete", "true")),
        DELETION_VECTORS(true, Map.of("deletion-vectors.enabled", "true", "write-only", "false")),
        FIRST_ROW(false, Map.of("merge-engine", "first-row", "write-only", "false")),
        PARTIAL_UPDATE(false, Map.of("merge-engine", "partial-update")),
        SEQUENCE_GROUP(false, Map.of("merge-engine", "partial-update", "fields.ord.sequence-group", "a")),
        AGGREGATION(
                false,
                Map.of(
                        "merge-engine",
                        "aggregation",
                        "fields.a.aggregate-function",
                        "sum",
                        "fields.b.aggregate-function",
                        "max")),
        LOOKUP_AGGREGATION(
                false,
                Map.of(
                        "merge-engine",
                        "aggregation",
                        "fields.a.aggregate-function",
                        "sum",
                        "fields.b.aggregate-function",
                        "max",
                        "changelog-producer",
                        "lookup",
                        "write-only",
                        "false"));

        private final boolean deletes;
        private final Map<String, String> options;

        Engine(boolean deletes, Map<String, String> options) {
            this.deletes = deletes;
            this.options = options;
        }

        List<Object> merge(List<Object> stored, List<Object> row) {
            if (row.get(KIND).equals("-D")) {
                return this == IGNORE_DELETE ? stored : null;
            }
            if (stored == null) {
                return row;
            }
            boolean newer = (int) row.get(ORDER) >= (int) stored.get(ORDER);
            List<Object> merged = new ArrayList<>(row);
            IntStream.of(A, B)
                    .filter(column -> row.get(column) == null)
                    .forEach(column -> merged.set(column, stored.get(column)));
            if (this == SEQUENCE_GROUP) {
                IntStream.of(A, ORDER).forEach(column -> merged.set(column, (newer ? row : stored).get(column)));
            } else if (this == AGGREGATION || this == LOOKUP_AGGREGATION) {
                if (row.get(A) != null && stored.get(A) != null) {
                    merged.set(A, (long) row.get(A) + (long) stored.get(A));
                }
                if (stored.get(B) != null && ((String) stored.get(B)).compareTo((String) merged.get(B)) > 0) {
                    merged.set(B, stored.get(B));
                }
            }
            return switch (this) {
                case DEDUPLICATE, IGNORE_DELETE, DELETION_VECTORS -> row;
                case SEQUENCE_FIELD -> newer ? row : stored;
                case FIRST_ROW -> stored;
                default -> merged;
            };
        }
    }

    static Stream<Arguments> tables() {
        List<Arguments> tables = new ArrayList<>();
        for (Engine engine : Engine.values()) {
            tables.add(Arguments.of(engine, Keys.values()[tables.size() % Keys.values().length], 6));
        }
        tables.add(Arguments.of(Engine.DEDUPLICATE, Keys.WIDE_NUMBERS, 7));
        tables.add(Arguments.of(Engine.DEDUPLICATE, Keys.ONE_NUMBER, 8));
        tables.add(Arguments.of(Engine.DEDUPLICATE, Keys.LONG_STRINGS, 70));
        tables.add(Arguments.of(Engine.AGGREGATION, Keys.SMALL_NUMBERS, 70));
        return tables.stream();
    }

    @ParameterizedTest
    @MethodSource("tables")
    void everyWayToReadAgreesWithTheModel(Engine engine, Keys keys, int commits) {
        Random random = new Random(31L * engine.name().hashCode() + commits);
        ScratchTable table = create(engine, keys);
        Map<Integer, List<Object>> model = write(table, engine, keys, commits, random);
        RowType columns = table.table().schema().rowType();
        for (TaskContext context : contexts()) {
            for (Predicate predicate : predicates(table, keys, random)) {
                List<Integer> wanted = random.ints(random.nextInt(5), 0, columns.size())
                        .boxed()
                        .toList();
                List<List<Object>> expected = model.values().stream()
                        .filter(row -> ScratchTable.matches(predicate, columns, row))
                        .map(row -> wanted.stream().map(row::get).toList())
                        .toList();
                List<List<Object>> actual = ScratchTable.read(table.relation(), wanted, predicate, context);
                // Files that need no merge are read one after another, and so not in key order.
                boolean ordered = !table.table().schema().hidesLevel0();
                assertThat(ordered ? actual : sorted(actual))
                        .as("columns %s where %s with %s", wanted, predicate, context.settings())
                        .isEqualTo(ordered ? expected : sorted(expected));
            }
            assertThat(context.memory().used()).isZero();
        }
        findEachKey(table.relation().byKey().orElseThrow(), columns, keys, model);
    }

    @Test
    void lookupFindsTheMergedRowOfEachKeyThatHasOne() {
        Random random = new Random(5);
        ScratchTable table = create(Engine.AGGREGATION, Keys.LONG_STRINGS);
        Map<Integer, List<Object>> model = write(table, Engine.AGGREGATION, Keys.LONG_STRINGS, 4, random);
        TableState state = TableState.latest(table.table().store());
        for (TaskContext context : contexts()) {
            List<Integer> asked = random.ints(random.nextInt(200), 0, KEYS)
                    .distinct()
                    .sorted()
                    .boxed()
                    .toList();
            Batch keys = Batch.ofRows(
                    state.schema().keyType().types(),
                    asked.stream().map(Keys.LONG_STRINGS::of).toList());

            BucketReader.Found found = new BucketReader(state, context).lookup(state.liveFiles(context), keys);

            List<Integer> present = asked.stream().filter(model::containsKey).toList();
            assertThat(Arrays.stream(found.keyRows()).mapToObj(asked::get)).isEqualTo(present);
            assertThat(found.records().values().rows())
                    .isEqualTo(present.stream().map(model::get).toList());
        }
    }

    private static void findEachKey(KeyAccess access, RowType columns, Keys keys, Map<Integer, List<Object>> model) {
        TaskContext context =
                TaskContext.standalone(TaskContext.Settings.defaults().withBatchSize(1));
        for (int number = 0; number < KEYS; number++) {
            List<Object> values = keys.of(number);
            List<FlatVector> key = access.keyColumns().stream()
                    .map(column -> Vector.of(columns.field(column).type(), values.get(column)))
                    .toList();
            assertThat(access.find(key, RecordColumns.all(columns.size()), context)
                            .orElseThrow())
                    .flatExtracting(Batch::rows)
                    .isEqualTo(Stream.ofNullable(model.get(number)).toList());
        }
    }

    private ScratchTable create(Engine engine, Keys keys) {
        Map<String, String> options = new HashMap<>(Map.of(
                "bucket", "1", "write-only", "true", "rowkind.field", "op", "parquet.page.row.count.limit", "16"));
        options.putAll(engine.options);
        List<Field> columns = List.of(
                new Field("k1", keys == Keys.LONG_STRINGS ? StringType.STRING : SimpleType.BIGINT),
                new Field("k2", SimpleType.INT),
                new Field("a", SimpleType.BIGINT),
                new Field("b", StringType.STRING),
                new Field("ord", SimpleType.INT),
                new Field("op", StringType.STRING));
        return new ScratchTable(
                folder, columns, List.of(), keys == Keys.ONE_NUMBER ? List.of("k1") : List.of("k1", "k2"), options);
    }

    private static Map<Integer, List<Object>> write(
            ScratchTable table, Engine engine, Keys keys, int commits, Random random) {
        Map<Integer, List<Object>> model = new TreeMap<>();
        for (int commit = 0; commit < commits; commit++) {
            int first = random.nextInt(KEYS / 2);
            int end = first + 1 + random.nextInt(KEYS - first);
            List<List<Object>> rows = new ArrayList<>();
            for (int number :
                    random.ints(1 + random.nextInt(1500 / commits), first, end).toArray()) {
                List<Object> row = new ArrayList<>(keys.of(number));
                row.add(random.nextInt(4) == 0 ? null : (Object) (long) random.nextInt(100));
                row.add(random.nextInt(4) == 0 ? null : "v" + random.nextInt(5));
                row.add(random.nextInt(4));
                row.add(engine.deletes && commit % 2 == 1 && random.nextInt(3) == 0 ? "-D" : "+I");
                rows.add(row);
                model.compute(number, (key, stored) -> engine.merge(stored, row));
            }
            table.commit(rows);
        }
        return model;
    }

    private static List<TaskContext> contexts() {
        TaskContext.Settings settings = TaskContext.Settings.defaults().withThreads(4);
        return List.of(
                TaskContext.standalone(settings),
                TaskContext.standalone(settings.withBatchSize(1)),
                TaskContext.standalone(settings.withBatchSize(7)).withMemory(new MemoryPool(1)),
                TaskContext.standalone(settings.withTempDirectory(Path.of("no-such-folder")))
                        .withMemory(new MemoryPool(1)),
                TaskContext.standalone(settings.withDisabled(Set.of(FastPath.SPOOLED_RUNS)))
                        .withMemory(new MemoryPool(1)),
                TaskContext.standalone(settings.withBatchSize(50).withDisabled(Set.of(FastPath.MERGE_SHORTCUTS))),
                TaskContext.standalone(settings.withBatchSize(33).withDisabled(EnumSet.allOf(FastPath.class))));
    }

    private static List<Predicate> predicates(ScratchTable table, Keys keys, Random random) {
        List<Object> key = keys.of(random.nextInt(KEYS));
        Predicate firstKey = new Comparison(table.column("k1"), Operator.EQUAL, key.get(0));
        Predicate secondKey = new Comparison(table.column("k2"), Operator.EQUAL, key.get(1));
        Predicate value = new Comparison(table.column("a"), Operator.GREATER, (long) random.nextInt(120));
        Operator operator = Operator.values()[random.nextInt(Operator.values().length)];
        return List.of(
                Predicate.always(),
                Predicate.and(firstKey, secondKey),
                Predicate.and(
                        new Predicate.In(
                                table.column("k1"),
                                random.ints(40, 0, KEYS)
                                        .mapToObj(number -> keys.of(number).get(0))
                                        .toList()),
                        new Predicate.In(
                                table.column("k2"),
                                random.ints(5, 0, KEYS)
                                        .mapToObj(number -> keys.of(number).get(1))
                                        .toList())),
                Predicate.or(List.of(firstKey, value)),
                Predicate.and(List.of(value, secondKey, new Predicate.IsNotNull(table.column("b")))),
                new Comparison(table.column("k1"), operator, key.get(0)),
                new Predicate.In(
                        table.column("k1"),
                        random.ints(9, 0, KEYS)
                                .mapToObj(number -> keys.of(number).get(0))
                                .toList()));
    }

    private static List<List<Object>> sorted(List<List<Object>> rows) {
        return rows.stream().sorted(Comparator.comparing(Object::toString)).toList();
    }
}
