package dev.skiff.storage.transaction;

import dev.skiff.storage.catalog.files.Warehouse;
import dev.skiff.storage.compact.CompactionRequest;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.TableRelations;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table of the INT columns p, k and v, in which rows are written as {@code "p k v"}. */
record TestTable(Warehouse warehouse, TableHandle store, TaskContext context) {
    static final TableName NAME = new TableName("default", "t");
    static final List<Field> COLUMNS =
            List.of(new Field("p", SimpleType.INT), new Field("k", SimpleType.INT), new Field("v", SimpleType.INT));

    /** Partitioned by p, with options such as {@code "primary-key=p,k bucket=1"}. */
    static TestTable create(Path folder, String options) {
        Map<String, String> parsed = new HashMap<>();
        for (String option : options.split(" ", -1)) {
            if (!option.isEmpty()) {
                parsed.put(option.substring(0, option.indexOf('=')), option.substring(option.indexOf('=') + 1));
            }
        }
        Warehouse warehouse = Warehouse.open(new LocalFileIo(), Location.of(folder));
        Table table = warehouse.createTable(NAME, new TableDefinition(COLUMNS, List.of("p"), List.of(), parsed, null));
        return new TestTable(warehouse, table.store(), TaskContext.standalone());
    }

    static Batch batch(String... rows) {
        return Batch.ofRows(
                new RowType(COLUMNS).types(),
                Stream.of(rows)
                        .map(row -> Stream.of(row.split(" "))
                                .map(value -> value.equals("null") ? null : Integer.valueOf(value))
                                .toList())
                        .toList());
    }

    static Predicate is(TableTransaction transaction, String column, int value) {
        RowType type = transaction.schema().rowType();
        return new Predicate.Comparison(type.field(type.indexOf(column)), Predicate.Operator.EQUAL, value);
    }

    TestTable withIo(FileIo io) {
        return new TestTable(warehouse, store.withIo(io), context);
    }

    TestTable withMemory(long bytes) {
        return new TestTable(warehouse, store, context.withMemory(new MemoryPool(bytes)));
    }

    TableTransaction begin() {
        return TableTransaction.begin(store, context);
    }

    void run(TableTransaction transaction, Consumer<TableWriter> statement) {
        try (TableWriter writer = transaction.newWriter(Map.of(), context)) {
            statement.accept(writer);
            writer.finish();
        }
    }

    void insert(TableTransaction transaction, String... rows) {
        run(transaction, writer -> writer.insert(batch(rows)));
    }

    /** Inserts and flushes, as a transaction does that outgrows its buffer, without reading anything. */
    TableTransaction flushed(String... rows) {
        TableTransaction transaction = begin();
        insert(transaction, rows);
        transaction.state(context);
        return transaction;
    }

    /** Replaces each row that has the key k by what the function makes of its text, or deletes it for null. */
    void change(TableTransaction transaction, int key, UnaryOperator<String> change) {
        run(transaction, writer -> {
            for (Batch rows : scan(TableRelations.forChanging(transaction.state(context)), is(transaction, "k", key))) {
                for (int row = 0; row < rows.size(); row++) {
                    if (rows.column(1).getObject(row).equals(key)) {
                        String changed = change.apply(text(rows.row(row).subList(0, 3)));
                        if (changed == null) {
                            writer.delete(rows.slice(row, 1));
                        } else {
                            writer.update(rows.slice(row, 1), batch(changed));
                        }
                    }
                }
            }
        });
    }

    void commit(Consumer<TableTransaction> work) {
        TableTransaction transaction = begin();
        try {
            work.accept(transaction);
            transaction.commit(context);
        } finally {
            transaction.rollback();
        }
    }

    void insert(String... rows) {
        commit(transaction -> insert(transaction, rows));
    }

    void change(int key, UnaryOperator<String> change) {
        commit(transaction -> change(transaction, key, change));
    }

    void compactFully() {
        compact(new CompactionRequest(CompactionRequest.Strategy.FULL, List.of(), List.of()));
    }

    void compact(CompactionRequest request) {
        CompactionJob.run(store, request, Map.of(), context);
    }

    List<String> rows() {
        return rows(TableState.latest(store));
    }

    List<String> rows(TableState state) {
        return scan(TableRelations.of(state), Predicate.always()).stream()
                .flatMap(batch -> batch.rows().stream())
                .map(TestTable::text)
                .toList();
    }

    List<ManifestEntry> files() {
        return TableState.latest(store).liveFiles(context);
    }

    List<CommitKind> commits() {
        return store.snapshots().all().stream().map(Snapshot::commitKind).toList();
    }

    List<Path> filesOnDisk() {
        try (Stream<Path> all = Files.walk(Path.of(store.paths().root().path()))) {
            return all.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Batch> scan(Relation relation, Predicate predicate) {
        List<Integer> columns =
                IntStream.range(0, relation.rowType().size()).boxed().toList();
        return relation.plan(new ScanRequest(columns, predicate), context).splits().stream()
                .flatMap(split -> split.open(List.of(), context).readAll().stream())
                .toList();
    }

    private static String text(List<Object> row) {
        return row.stream().map(String::valueOf).collect(Collectors.joining(" "));
    }
}
