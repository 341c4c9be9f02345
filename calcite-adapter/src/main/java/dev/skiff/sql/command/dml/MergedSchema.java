package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.sql.transfer.FileImport;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.schema.evolution.SchemaMerge;
import dev.skiff.storage.table.PendingSchema;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.type.RowType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** One run of a statement under {@code write.merge-schema}: lets its transaction see the target with the input's columns. */
final class MergedSchema {
    private final Execution execution;
    private final Table table;
    private final TableOptions options;
    private final boolean wasInUse;

    private MergedSchema(Execution execution, Table table, TableOptions options, boolean wasInUse) {
        this.execution = execution;
        this.table = table;
        this.options = options;
        this.wasInUse = wasInUse;
    }

    /** None unless a hint, the session or the table asks for it. */
    static Optional<MergedSchema> of(Execution execution, Target target) {
        return execution.findTable(target.name()).flatMap(named -> {
            Table table = named.onBranch(target.hints());
            boolean wasInUse =
                    execution.transaction().find(Transaction.nameOf(table)).isPresent();
            TableSchema schema =
                    execution.transaction().changes(table, execution.context()).schema();
            Map<String, String> session = new HashMap<>(execution.settings().get());
            session.keySet().removeIf(key -> !key.startsWith(SchemaMerge.OPTION));
            TableOptions options = schema.options().with(session).with(target.hints());
            return options.flag(SchemaMerge.OPTION)
                    ? Optional.of(new MergedSchema(execution, Table.of(table.store(), schema), options, wasInUse))
                    : Optional.empty();
        });
    }

    /** As {@link #run}, with the columns of files. Those that go by position have none to add. */
    <T> T runForFiles(FileImport files, Supplier<T> work) {
        RowType input = files.goesByName() ? files.columns() : RowType.of();
        // Where no name is the table's, the first line is more likely data than a header.
        if (input.names().stream()
                .allMatch(name -> ColumnMatch.find(table.schema().rowType(), name) < 0)) {
            return work.get();
        }
        return files.isText() ? runAddingOnly(input, work) : run(input, work);
    }

    /** As {@link #run}, for types that were guessed from text, which say nothing against those that the table declares. */
    <T> T runAddingOnly(RowType input, Supplier<T> work) {
        return run(input, options.with(Map.of(SchemaMerge.WIDENING, "false")), work);
    }

    /** Does the work with the merged columns. They reach the table with the commit of its rows. */
    <T> T run(RowType input, Supplier<T> work) {
        return run(input, options, work);
    }

    private <T> T run(RowType input, TableOptions rules, Supplier<T> work) {
        List<SchemaChange> changes = SchemaMerge.changes(table.schema().rowType(), input, rules);
        if (changes.isEmpty()) {
            return work.get();
        }
        TableName name = Transaction.nameOf(table);
        if (wasInUse) {
            throw new SkiffException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    "'" + SchemaMerge.OPTION + "' would change the columns of " + name
                            + ", which the open transaction has already used; commit first");
        }
        Table merged = PendingSchema.table(table, changes, execution.context());
        execution.transaction().release(name);
        try {
            Transaction transaction = execution.transaction();
            transaction.savepoints().noteAltered(transaction.changes(merged, execution.context()), name);
            return work.get();
        } catch (RuntimeException e) {
            execution.transaction().discard(name);
            throw e;
        }
    }
}
