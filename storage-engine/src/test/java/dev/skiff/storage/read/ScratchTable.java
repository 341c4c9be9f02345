package dev.skiff.storage.read;

import dev.skiff.storage.catalog.files.Warehouse;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.schema.rules.NewSchemas;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.TableTransaction;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A table in a temporary folder, written and read through the engine's own API. */
final class ScratchTable {
    static final TaskContext CONTEXT = TaskContext.standalone();

    private Table table;

    ScratchTable(
            Path folder,
            List<Field> columns,
            List<String> partitionKeys,
            List<String> primaryKeys,
            Map<String, String> options) {
        table = Warehouse.open(new LocalFileIo(), Location.of(folder))
                .createTable(
                        new TableName("default", "t"),
                        new TableDefinition(columns, partitionKeys, primaryKeys, options, null));
    }

    Table table() {
        return table;
    }

    Field column(String name) {
        RowType columns = table.schema().rowType();
        return columns.field(columns.indexOf(name));
    }

    /** Changes the schema as Paimon does, without a look at the files. */
    void alter(SchemaChange... changes) {
        table.store().files().schemas().publish(NewSchemas.alter(table.schema(), List.of(changes), true));
        table = Table.open(table.store());
    }

    void commit(List<? extends List<?>> rows) {
        TableTransaction transaction = TableTransaction.begin(table.store(), CONTEXT);
        try (TableWriter writer = transaction.newWriter(Map.of(), CONTEXT)) {
            writer.insert(Batch.ofRows(table.schema().rowType().types(), rows));
            writer.finish();
        }
        transaction.commit(CONTEXT);
    }

    Relation relation() {
        return table.relation(Map.of());
    }

    ScanPlan plan(Predicate predicate) {
        return relation().plan(new ScanRequest(List.of(0), predicate), CONTEXT);
    }

    List<List<Object>> rows(Predicate predicate) {
        return read(
                relation(),
                IntStream.range(0, table.schema().rowType().size()).boxed().toList(),
                predicate,
                CONTEXT);
    }

    /** The rows that match, in the order of the scan. */
    static List<List<Object>> read(Relation relation, List<Integer> columns, Predicate predicate, TaskContext context) {
        List<RowFilter> filters = predicate.conjuncts().stream()
                .map(part -> filter(part, relation.rowType()))
                .toList();
        List<List<Object>> rows = new ArrayList<>();
        relation.plan(new ScanRequest(columns, predicate), context).splits().stream()
                .flatMap(split -> split.open(filters, context).readAll().stream())
                .forEach(batch -> rows.addAll(batch.rows()));
        return rows;
    }

    static boolean matches(Predicate predicate, RowType columns, List<?> row) {
        return Match.of(predicate, field -> ColumnBounds.exactly(row.get(columns.indexOf(field.name())))) == Match.ALL;
    }

    private static RowFilter filter(Predicate predicate, RowType all) {
        List<Integer> columns = predicate
                .leaves()
                .map(leaf -> all.indexOf(leaf.field().name()))
                .distinct()
                .toList();
        RowType used = all.project(columns);
        return new RowFilter() {
            @Override
            public List<Integer> columns() {
                return columns;
            }

            @Override
            public int select(Batch batch, int[] passed) {
                int count = 0;
                for (int row = 0; row < batch.size(); row++) {
                    if (matches(predicate, used, batch.row(row))) {
                        passed[count++] = row;
                    }
                }
                return count;
            }

            @Override
            public Predicate impliedBy() {
                return predicate;
            }
        };
    }
}
