package dev.skiff.tck.benchmark;

import dev.skiff.sql.hash.KeyTable;
import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.merge.KeyCodes;
import dev.skiff.storage.merge.RunMerger;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.sort.SortedRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** JMH benchmarks of the loops that profiles show at the top, in nanoseconds for each row of one column. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(InnerLoops.ROWS)
@Fork(1)
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
public class InnerLoops {
    static final int ROWS = 1 << 16;

    private static final int RUNS = 4;
    private static final int BATCH_ROWS = TaskContext.Settings.DEFAULT_BATCH_SIZE;
    private static final int[] EVERY_TENTH =
            IntStream.iterate(0, row -> row < BATCH_ROWS, row -> row + 10).toArray();

    /** What the column holds. Parquet stores the last kind with a dictionary. */
    public enum Values {
        INTEGERS,
        STRINGS,
        FEW_STRINGS
    }

    @Param
    public Values values;

    private final TaskContext context =
            TaskContext.standalone(TaskContext.Settings.defaults().withThreads(1));
    private final FileFormat parquet = FileFormats.named("parquet", Map.of());
    private final FileIo io = new LocalFileIo();
    private final RunMerger merger = new RunMerger();
    private Batch rows;
    private FlatVector sortedRuns;
    private int[] runStarts;
    private Field field;
    private Location file;
    private long fileSize;

    static void measure() throws RunnerException {
        new Runner(new OptionsBuilder()
                        .include(InnerLoops.class.getName())
                        .shouldFailOnError(true)
                        .build())
                .run();
    }

    @Setup
    public void setUp() throws IOException {
        DataType type = values == Values.INTEGERS ? SimpleType.BIGINT : StringType.STRING;
        field = new Field(0, "c", type, true);
        SplittableRandom random = new SplittableRandom(1);
        rows = new Batch(List.of(column(random.longs(ROWS, 0, values == Values.FEW_STRINGS ? 100 : 1L << 40))), ROWS);
        List<FlatVector> runs = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            // A run has no key twice, and shares about a quarter of its keys with each other run.
            FlatVector keys =
                    column(random.longs(0, ROWS).distinct().limit(ROWS / RUNS).map(key -> key * 1_000_003));
            runs.add(keys.gather(
                    RowSorter.sort(List.of(keys), keys.size(), context).order(), keys.size()));
        }
        sortedRuns = Vector.concat(type, runs);
        runStarts = IntStream.rangeClosed(0, RUNS).map(run -> run * ROWS / RUNS).toArray();
        file = Location.of(Datasets.scratch("inner-loops").resolve("column.parquet"));
        fileSize = encodeParquet();
    }

    @Benchmark
    public long encodeParquet() {
        io.delete(file);
        try (DataFileWriter writer =
                parquet.create(io, file, RowType.of(field), new FileFormat.Compression("zstd", 1), context)) {
            writer.write(rows);
            return writer.finish();
        }
    }

    @Benchmark
    public void decodeParquet(Blackhole sink) {
        try (DataFileReader reader = parquet.open(io, file, fileSize, context)) {
            ColumnReader column = open(reader);
            for (int first = 0; first < ROWS; first += BATCH_ROWS) {
                sink.consume(column.read(first, BATCH_ROWS));
            }
        }
    }

    @Benchmark
    public void decodeEveryTenthRow(Blackhole sink) {
        try (DataFileReader reader = parquet.open(io, file, fileSize, context)) {
            ColumnReader column = open(reader);
            for (int first = 0; first < ROWS; first += BATCH_ROWS) {
                sink.consume(column.read(first, EVERY_TENTH, EVERY_TENTH.length));
            }
        }
    }

    @Benchmark
    public int[] mergeRuns() {
        return merger.newestVersions(KeyCodes.of(List.of(sortedRuns), ROWS), runStarts);
    }

    @Benchmark
    public SortedRows sortKeys() {
        return RowSorter.sort(rows.columns(), ROWS, context);
    }

    @Benchmark
    public int[] hashKeys() {
        return KeyTable.of(rows.types(), context).inserter().ids(rows);
    }

    private ColumnReader open(DataFileReader reader) {
        return reader.columns(List.of(field), List.of(new RowRange(0, ROWS))).get(0);
    }

    private FlatVector column(LongStream numbers) {
        return Vector.ofList(
                field.type(),
                numbers.<Object>mapToObj(number -> values == Values.INTEGERS ? number : "customer-" + number)
                        .toList());
    }
}
