package dev.skiff.tck.fault;

import dev.skiff.storage.catalog.files.Warehouse;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.TableTransaction;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A writer in a JVM of its own. Its commit number i puts the rows (0, writer, i) and (1, writer, i) into one of three
 * tables, and it prints i once that is acknowledged. Every tenth time it also adds 1 to a counter that all share.
 */
final class WriterProcess {
    static final List<String> TABLES = List.of("appended", "dynamic", "masked");
    static final String COUNTER = "counter";
    static final int COMMITS_PER_INCREMENT = 10;

    private static final RowType COLUMNS = RowType.of(
            new Field("half", SimpleType.INT), new Field("writer", SimpleType.INT), new Field("i", SimpleType.INT));

    private final Warehouse warehouse;
    private final TaskContext context = TaskContext.standalone();

    private WriterProcess(Path folder) {
        warehouse = Warehouse.open(new LocalFileIo(), Location.of(folder));
    }

    /** Takes the warehouse, the writer's number and the number of commits. It starts when its input is closed. */
    public static void main(String[] arguments) throws IOException {
        WriterProcess process = new WriterProcess(Path.of(arguments[0]));
        int writer = Integer.parseInt(arguments[1]);
        System.in.readAllBytes();
        for (int i = 0; i < Integer.parseInt(arguments[2]); i++) {
            Batch rows = Batch.ofRows(COLUMNS.types(), List.of(List.of(0, writer, i), List.of(1, writer, i)));
            process.commit(tableOf(writer, i), transaction -> rows);
            System.out.println(i);
            if (i % COMMITS_PER_INCREMENT == 0) {
                process.increment();
            }
        }
    }

    static String tableOf(int writer, int commit) {
        return TABLES.get((writer + commit) % TABLES.size());
    }

    static Process start(Path warehouse, int writer, int commits) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-Xmx128m",
                        // A killed JVM leaves the native libraries that it unpacked.
                        "-Djava.io.tmpdir=" + warehouse,
                        "-cp",
                        System.getProperty("java.class.path"),
                        WriterProcess.class.getName(),
                        warehouse.toString(),
                        Integer.toString(writer),
                        Integer.toString(commits))
                .redirectError(warehouse.resolve("errors-" + writer).toFile())
                .start();
    }

    /** Short retention, so that expiry races with the writers too. */
    static void createTables(Path folder) {
        WriterProcess process = new WriterProcess(folder);
        String key = "half,writer,i";
        process.create("appended", Map.of("partition", "half"));
        process.create("dynamic", Map.of("primary-key", key, "dynamic-bucket.target-row-num", "200"));
        process.create("masked", Map.of("primary-key", key, "bucket", "2", "deletion-vectors.enabled", "true"));
        process.create(COUNTER, Map.of("primary-key", "half", "bucket", "1"));
        process.commit(COUNTER, transaction -> counterRow(0));
    }

    private void create(String name, Map<String, String> given) {
        Map<String, String> options = new HashMap<>(given);
        options.put("snapshot.num-retained.max", "40");
        warehouse.createTable(
                new TableName("default", name),
                new TableDefinition(COLUMNS.fields(), List.of(), List.of(), options, null));
    }

    private void increment() {
        Table table = warehouse.table(new TableName("default", COUNTER));
        while (true) {
            try {
                commit(COUNTER, transaction -> {
                    ScanRequest request = new ScanRequest(List.of(2), Predicate.always());
                    Split only = table.relation(transaction.state(context), Map.of())
                            .plan(request, context)
                            .splits()
                            .get(0);
                    try (BatchReader rows = only.open(List.of(), context)) {
                        return counterRow((Integer) rows.next().column(0).getObject(0) + 1);
                    }
                });
                return;
            } catch (SkiffException e) {
                if (e.code() != ErrorCode.CONFLICT) {
                    throw e;
                }
            }
        }
    }

    private void commit(String table, Function<TableTransaction, Batch> rows) {
        TableTransaction transaction = TableTransaction.begin(
                warehouse.table(new TableName("default", table)).store(), context);
        try {
            Batch batch = rows.apply(transaction);
            try (TableWriter writer = transaction.newWriter(Map.of(), context)) {
                writer.insert(batch);
                writer.finish();
            }
            transaction.commit(context);
        } finally {
            transaction.rollback();
        }
    }

    private static Batch counterRow(int value) {
        return Batch.ofRows(COLUMNS.types(), List.of(List.of(0, 0, value)));
    }
}
