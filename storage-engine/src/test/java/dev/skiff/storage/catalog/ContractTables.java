package dev.skiff.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.TableTransaction;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Tables of INT columns for the tests of catalogs. A row is written as {@code "1 10"}. */
final class ContractTables {
    static final TaskContext CONTEXT = TaskContext.standalone();
    static final List<Field> COLUMNS = List.of(new Field("k", SimpleType.INT), new Field("v", SimpleType.INT));
    static final TableDefinition PLAIN = new TableDefinition(COLUMNS, List.of(), List.of(), Map.of(), null);
    static final TableDefinition PARTITIONED = new TableDefinition(COLUMNS, List.of("k"), List.of(), Map.of(), null);
    static final TableName T = name("t");

    private ContractTables() {}

    static TableName name(String table) {
        return new TableName(Catalog.DEFAULT_DATABASE, table);
    }

    static TableDefinition keyed(Map<String, String> options) {
        return new TableDefinition(COLUMNS, List.of(), List.of("k"), options, null);
    }

    /** An open transaction that has written the rows to files. */
    static TableTransaction inserting(Table table, String... rows) {
        TableTransaction transaction = TableTransaction.begin(table.store(), CONTEXT);
        try (TableWriter writer = transaction.newWriter(Map.of(), CONTEXT)) {
            writer.insert(Batch.ofRows(
                    transaction.schema().rowType().types(),
                    Stream.of(rows)
                            .map(row -> Stream.of(row.split(" "))
                                    .map(Integer::valueOf)
                                    .toList())
                            .toList()));
            writer.finish();
        }
        transaction.state(CONTEXT);
        return transaction;
    }

    static void commit(TableTransaction transaction) {
        try {
            transaction.commit(CONTEXT);
        } finally {
            transaction.rollback();
        }
    }

    static void insert(Table table, String... rows) {
        commit(inserting(table, rows));
    }

    static List<String> rows(Table table) {
        return rows(table.relation(Map.of()));
    }

    /** Sorted. */
    static List<String> rows(Relation relation) {
        return splits(relation).stream()
                .flatMap(split -> split.open(List.of(), CONTEXT).readAll().stream())
                .flatMap(batch -> batch.rows().stream())
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .sorted()
                .toList();
    }

    static List<? extends Split> splits(Relation relation) {
        List<Integer> columns =
                IntStream.range(0, relation.rowType().size()).boxed().toList();
        return relation.plan(new ScanRequest(columns, Predicate.always()), CONTEXT)
                .splits();
    }

    static void assertFails(ThrowingCallable work, ErrorCode... anyOf) {
        assertThatThrownBy(work)
                .isInstanceOfSatisfying(
                        SkiffException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isIn((Object[]) anyOf));
    }
}
