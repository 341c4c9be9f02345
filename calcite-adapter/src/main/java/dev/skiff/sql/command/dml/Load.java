package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Batches;
import dev.skiff.sql.command.Command;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.sql.transfer.FileImport;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Inserts rows that come from outside SQL: from a file, or from the program.
 *
 * @param columns the columns that the rows fill; null for all
 * @param rows opens the rows, which can be assigned to the columns that it is given
 */
public record Load(Target target, @Nullable List<String> columns, Function<RowType, BatchReader> rows) {
    /** COPY FROM. */
    public static Command ofFile(Statement.CopyFrom copy) {
        return (execution, parameters) -> {
            execution.checkFileAccess("COPY");
            FileImport files = new FileImport(execution.userFiles(), copy.file(), copy.options(), execution.context());
            Supplier<Outcome> load = () -> {
                TargetTable table = new TargetTable(execution, copy.target());
                List<String> columns =
                        copy.columns() == null ? null : files.withFolderColumns(copy.columns(), table.columns());
                return new Load(copy.target(), columns, files::open).run(execution, table);
            };
            return MergedSchema.of(execution, copy.target())
                    .filter(merged -> copy.columns() == null)
                    .map(merged ->
                            merged.runForFiles(files.files(), some -> merged.inputOf(files.withFiles(some)), load))
                    .orElseGet(load);
        };
    }

    public Outcome.Count run(Execution execution) {
        return run(execution, new TargetTable(execution, target));
    }

    private Outcome.Count run(Execution execution, TargetTable table) {
        List<Integer> filled = columns == null ? table.allPositions() : table.positions(columns);
        long[] loaded = {0};
        return table.write(writer -> Batches.forEach(rows.apply(table.columns().project(filled)), batch -> {
            execution.context().checkCancelled();
            loaded[0] += batch.size();
            execution.context().awaitTurn(Turn.Size.ofRows(loaded[0]));
            writer.insert(table.with(table.emptyRows(batch.size()), filled, batch.columns()));
        }));
    }
}
