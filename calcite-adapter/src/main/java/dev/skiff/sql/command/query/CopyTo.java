package dev.skiff.sql.command.query;

import dev.skiff.sql.command.Command;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.FormatClauses;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.ListingCommand;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.parser.FileFormatClause;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.export.ExportFormat;
import dev.skiff.sql.transfer.export.FileExport;
import dev.skiff.sql.transfer.export.FolderExport;
import dev.skiff.sql.transfer.export.TimePatterns;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** COPY of a table or query to a file, or by partition to a folder. */
public final class CopyTo implements Command {
    private static final String OVERWRITE = "overwrite";

    private final Statement.CopyTo statement;
    private final KeptPlans plans = new KeptPlans();

    private CopyTo(Statement.CopyTo statement) {
        this.statement = statement;
    }

    public static Command of(Statement.CopyTo statement) {
        return statement.format() == null ? new CopyTo(statement) : new IntoFolder(statement);
    }

    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        return new Outcome.Count(export(execution, parameters).rows());
    }

    @Override
    public void inferParameters(Execution execution, DataType[] types) {
        plans.inferParameters(execution, statement.query(), null, types);
    }

    private FolderExport.Totals export(Execution execution, Batch parameters) {
        execution.checkFileAccess("COPY");
        UserFile target = new UserFile(execution.userFiles(), UserFile.locate(statement.place()), 0);
        FileFormatClause clause = statement.format();
        boolean isFolder = clause != null || !statement.partitionBy().isEmpty();
        Map<String, String> options = new LinkedHashMap<>(statement.options());
        if (isFolder) {
            options.remove(OVERWRITE);
        }
        ExportFormat format = clause == null
                ? ExportFormat.of(target, options, TimePatterns.NONE)
                : new FormatClauses(clause).forExport(target);
        KeptPlans.Bound source = plans.bind(execution, statement.query(), null, parameters);
        RowType columns = new RowType(source.columns().stream()
                .map(column -> new Field(column.label(), column.type()))
                .toList());
        try (BatchReader rows = source.open()) {
            return isFolder
                    ? new FolderExport(target, columns, statement.partitionBy(), format, execution.context())
                            .write(rows, new TableOptions(statement.options()).flag(OVERWRITE))
                    : new FolderExport.Totals(1, FileExport.write(target, columns, rows, format, execution.context()));
        }
    }

    /** COPY INTO a folder, which tells what it wrote in a row. */
    private record IntoFolder(CopyTo copy) implements ListingCommand {
        IntoFolder(Statement.CopyTo statement) {
            this(new CopyTo(statement));
        }

        @Override
        public List<ResultColumn> columns(Execution execution) {
            return List.of(
                    new ResultColumn("output_path", StringType.STRING),
                    new ResultColumn("file_count", SimpleType.INT),
                    new ResultColumn("rows_written", SimpleType.BIGINT));
        }

        @Override
        public List<List<Object>> rows(Execution execution, Batch parameters) {
            FolderExport.Totals totals = copy.export(execution, parameters);
            return List.of(List.of(copy.statement.place(), totals.files(), totals.rows()));
        }

        @Override
        public void inferParameters(Execution execution, DataType[] types) {
            copy.inferParameters(execution, types);
        }
    }
}
