package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.ListingCommand;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.sql.transfer.load.Offer;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.table.load.LoadedFile;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** COPY INTO a table, whose result has a row for each file. {@link IncrementalLoad} does the work. */
public record CopyInto(Statement.CopyInto statement) implements ListingCommand {
    @Override
    public List<ResultColumn> columns(Execution execution) {
        return List.of(
                new ResultColumn("file_name", StringType.STRING),
                new ResultColumn("status", StringType.STRING),
                new ResultColumn("rows_loaded", SimpleType.BIGINT),
                new ResultColumn("rows_parsed", SimpleType.BIGINT),
                new ResultColumn("errors_seen", SimpleType.BIGINT),
                new ResultColumn("first_error", StringType.STRING));
    }

    @Override
    public List<List<@Nullable Object>> rows(Execution execution, Batch parameters) {
        execution.checkFileAccess("COPY INTO");
        IncrementalLoad.Result result = new IncrementalLoad(statement, execution).run();
        return Stream.concat(
                        result.read().stream().map(CopyInto::rowOf),
                        result.skipped().stream().map(CopyInto::rowOf))
                .toList();
    }

    private static List<@Nullable Object> rowOf(LoadedFile file) {
        return ListingCommand.row(
                new Location(file.path()).name(),
                file.status().name(),
                file.rowsLoaded(),
                file.rowsParsed(),
                file.errorsSeen(),
                file.firstError());
    }

    private static List<@Nullable Object> rowOf(Offer.Known offer) {
        return ListingCommand.row(offer.file().location().name(), LoadedFile.Status.SKIPPED.name(), 0L, 0L, 0L, null);
    }
}
