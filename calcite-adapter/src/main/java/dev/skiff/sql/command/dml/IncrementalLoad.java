package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.FormatClauses;
import dev.skiff.sql.parser.LoadClauses;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.transfer.FileImport;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.feed.ChangeFeed;
import dev.skiff.sql.transfer.feed.FeedColumns;
import dev.skiff.sql.transfer.feed.FeedOptions;
import dev.skiff.sql.transfer.load.FeedOrder;
import dev.skiff.sql.transfer.load.FileLoader;
import dev.skiff.sql.transfer.load.FileRows;
import dev.skiff.sql.transfer.load.Offer;
import dev.skiff.sql.transfer.load.OfferedFiles;
import dev.skiff.sql.transfer.load.OnError;
import dev.skiff.sql.transfer.load.Triage;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.table.load.LoadMemory;
import dev.skiff.storage.table.load.LoadedFile;
import dev.skiff.storage.table.load.SparkLoads;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.write.KeyedChanges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of COPY INTO: loads the files that the table does not remember, and commits the memory of them with their rows. */
final class IncrementalLoad {
    private final Statement.CopyInto statement;
    private final LoadClauses clauses;
    private final Execution execution;
    private final TaskContext context;
    private final @Nullable MergedSchema merged;
    private final @Nullable FeedOptions feed;
    private final FileOptions options;
    private final OfferedFiles place;

    /** As it is before any columns are merged into it. */
    private final Table stored;

    private final Map<UserFile, SkiffException> misfits = new HashMap<>();

    record Result(List<LoadedFile> read, List<Offer.Known> skipped) {}

    IncrementalLoad(Statement.CopyInto statement, Execution execution) {
        this.statement = statement;
        this.execution = execution;
        clauses = statement.clauses();
        context = execution.context();
        merged = statement.columns() == null
                ? MergedSchema.of(execution, statement.target()).orElse(null)
                : null;
        FormatClauses format = new FormatClauses(clauses.format());
        feed = format.takeFeed().orElse(null);
        options = format.forLoad(merged != null);
        place = new OfferedFiles(execution.userFiles(), statement.place(), clauses.pattern());
        stored = execution
                .table(statement.target().name())
                .onBranch(statement.target().hints());
        // From now on the transaction has the table, and no later step looks it up again.
        execution.transaction().changes(stored, context);
    }

    Result run() {
        TargetTable table = new TargetTable(execution, statement.target());
        if (feed != null) {
            KeyedChanges.checkTakesFeeds(table.name(), table.schema());
        }
        List<FileStatus> listed = place.list(context);
        if (merged == null) {
            return load(memory -> triage(listed, memory));
        }
        // The new files' columns must be known before the write begins, which may find that another has loaded them.
        LoadMemory first = new LoadMemory(stored.store(), table.bookkeeping().ledger(context));
        Triage.Sorted offers = triage(listed, first);
        List<UserFile> files = offers.fresh().stream()
                .map(Offer::file)
                .filter(file -> clauses.onError() == OnError.ABORT_STATEMENT || fits(file, merged))
                .toList();
        return merged.runForFiles(
                files,
                some -> inputOf(some, merged),
                () -> load(memory -> memory.hasSameFiles(first) ? offers : triage(listed, memory)));
    }

    private MergedSchema.Input inputOf(List<UserFile> files, MergedSchema schema) {
        return feed == null
                ? schema.inputOf(new FileImport(files, options, context))
                : new MergedSchema.Input(FeedColumns.of(files, feed, options, context), true);
    }

    /** A file that cannot be read, or whose columns the table cannot take, must fail only in the load, which may pass over it. */
    private boolean fits(UserFile file, MergedSchema schema) {
        return FileLoader.succeeds(() -> schema.faultOf(inputOf(List.of(file), schema), file.toString())
                        .ifPresent(fault -> misfits.put(file, fault)))
                && !misfits.containsKey(file);
    }

    private Result load(Function<LoadMemory, Triage.Sorted> triage) {
        TargetTable table = new TargetTable(execution, statement.target());
        List<Result> result = new ArrayList<>();
        table.write(writer -> {
            LoadMemory memory =
                    new LoadMemory(stored.store(), table.bookkeeping().ledgerToChange(context));
            result.add(load(triage.apply(memory), memory, table, writer));
            return 0;
        });
        return result.get(0);
    }

    private Result load(Triage.Sorted offers, LoadMemory memory, TargetTable table, TableWriter writer) {
        FileImport reader =
                new FileImport(offers.fresh().stream().map(Offer::file).toList(), options, context);
        List<Integer> filled = filled(table, reader);
        Destination destination = reader.destination(table.columns().project(filled));
        ChangeFeed changes = feed == null ? null : new ChangeFeed(feed, table.schema(), destination, context);
        LoadedRows rows = new LoadedRows(table, filled, writer, context);
        try (FileLoader loader = new FileLoader(
                changes == null ? FileRows.of(reader, destination) : FileRows.of(changes),
                clauses.onError(),
                feed == null ? null : new FeedOrder(feed.checksOrder(), offers.newestEvent()),
                context)) {
            List<Offer.Fresh> fresh = offers.fresh().stream()
                    .map(offer -> offer.obstructedBy(misfits.get(offer.file())))
                    .toList();
            loader.load(fresh, changes == null ? rows::insert : rows::apply);
            if (!loader.news().isEmpty()) {
                loader.checkUnchanged(place.list(context));
                List<LoadedFile> news = new ArrayList<>(loader.news());
                offers.known().stream()
                        .map(Offer.Known::seenAgain)
                        .filter(Objects::nonNull)
                        .forEach(news::add);
                memory.add(news, loader.rejectedRows(), execution.transaction().changes(stored, context), context);
                SparkLoads spark = new SparkLoads(stored.store());
                table.bookkeeping().afterCommit(() -> spark.tell(news));
                if (changes != null) {
                    changes.warnIfNoSourceMatched();
                }
            }
            return new Result(offers.fresh().stream().map(loader::resultOf).toList(), offers.known());
        }
    }

    private Triage.Sorted triage(List<FileStatus> listed, LoadMemory memory) {
        Triage triage = new Triage(place, options, context);
        return clauses.force() ? triage.force(listed) : triage.sort(listed, memory, new SparkLoads(stored.store()));
    }

    private List<Integer> filled(TargetTable table, FileImport reader) {
        List<String> named = statement.columns();
        if (named == null) {
            return table.allPositions();
        }
        List<Integer> filled = table.positions(reader.withFolderColumns(named, table.columns()));
        for (int position : table.allPositions()) {
            Field column = table.columns().field(position);
            if (!filled.contains(position) && !column.nullable() && column.defaultValue() == null) {
                throw new SkiffException(
                        ErrorCode.NULL_NOT_ALLOWED,
                        "The column '" + column.name() + "' is NOT NULL and has no default, so it must be among the"
                                + " statement's columns");
            }
        }
        return filled;
    }
}
