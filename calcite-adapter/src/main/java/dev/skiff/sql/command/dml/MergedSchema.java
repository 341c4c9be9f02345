package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.sql.transfer.FileImport;
import dev.skiff.sql.transfer.UserFile;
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
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a statement under {@code write.merge-schema}: lets its transaction see the target with the input's columns. */
final class MergedSchema {
    private static final Set<ErrorCode> FAULTS_OF_COLUMNS = EnumSet.of(
            ErrorCode.INVALID_NAME,
            ErrorCode.ALREADY_EXISTS,
            ErrorCode.INVALID_DEFINITION,
            ErrorCode.TYPE_MISMATCH,
            ErrorCode.UNSUPPORTED);

    /** @param isGuessed whether the types were guessed from text, and so say nothing against those that the table declares */
    record Input(RowType columns, boolean isGuessed) {}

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

    /** The columns of files. Those that go by position have none to add. */
    Input inputOf(FileImport files) {
        RowType columns = files.goesByName() ? files.columns() : RowType.of();
        // Where no name is the table's, the first line is more likely data than a header.
        boolean hasHeader = columns.names().stream()
                .anyMatch(name -> ColumnMatch.find(table.schema().rowType(), name) >= 0);
        return hasHeader ? new Input(columns, files.isText()) : new Input(RowType.of(), false);
    }

    /** As {@link #run}. If the table cannot take the files' columns, each is read again to find the one at fault. */
    <T> T runForFiles(List<UserFile> files, Function<List<UserFile>, Input> inputs, Supplier<T> work) {
        Input all = inputs.apply(files);
        Optional<SkiffException> fault = faultOf(all, "the " + files.size() + " files together");
        if (fault.isPresent()) {
            throw files.stream()
                    .flatMap(file -> faultOf(inputs.apply(List.of(file)), file.toString()).stream())
                    .findFirst()
                    .orElse(fault.get());
        }
        return run(all, work);
    }

    /** Why the table cannot take the columns, if it cannot. */
    Optional<SkiffException> faultOf(Input input, String source) {
        try {
            merged(input);
            return Optional.empty();
        } catch (SkiffException e) {
            if (!FAULTS_OF_COLUMNS.contains(e.code())) {
                throw e;
            }
            return Optional.of(new SkiffException(
                    e.code(), "Cannot give " + table.name() + " the columns of " + source + ": " + e.getMessage()));
        }
    }

    /** Null if the table stays as it is. */
    private @Nullable Table merged(Input input) {
        TableOptions rules = input.isGuessed() ? options.with(Map.of(SchemaMerge.WIDENING, "false")) : options;
        List<SchemaChange> changes = SchemaMerge.changes(table.schema().rowType(), input.columns(), rules);
        return changes.isEmpty() ? null : PendingSchema.table(table, changes, execution.context());
    }

    /** Does the work with the merged columns. They reach the table with the commit of its rows. */
    <T> T run(Input input, Supplier<T> work) {
        Table merged = merged(input);
        if (merged == null) {
            return work.get();
        }
        TableName name = Transaction.nameOf(table);
        if (wasInUse) {
            throw new SkiffException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    "'" + SchemaMerge.OPTION + "' would change the columns of " + name
                            + ", which the open transaction has already used; commit first");
        }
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
