package dev.skiff.sql.session;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Savepoints;
import dev.skiff.sql.command.TemporaryObjects;
import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.command.Views;
import dev.skiff.sql.command.dml.Load;
import dev.skiff.sql.command.procedure.Procedure;
import dev.skiff.sql.command.procedure.Procedures;
import dev.skiff.sql.parser.Isolation;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.parser.lexer.Script;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogLink;
import dev.skiff.storage.catalog.TemporaryDatabase;
import dev.skiff.storage.catalog.files.FolderLink;
import dev.skiff.storage.codec.NativeRoom;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.Engine;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One connection to a warehouse. Its calls must come one at a time; results may be read from any thread. */
public final class Session implements AutoCloseable {
    private final Catalog catalog;
    private final FileIo userFiles;
    private final SessionSettings initial;
    private final Engine engine;
    private final TransactionControl transactions =
            new TransactionControl(() -> !readOnly(), () -> settings().isolation());
    private final TemporaryObjects temporary;

    /** Those settings of other engines that have been set, and that Skiff follows. */
    private final Map<String, String> followed = new TreeMap<>();

    private SessionSettings settings;
    private MemoryPool memory;
    private boolean closed;

    private Session(Engine engine, Catalog catalog, StorageProperties storage, SessionSettings initial) {
        userFiles = Storage.anywhere(storage.withoutCommits(), file -> true);
        this.engine = engine;
        this.catalog = catalog;
        temporary = new TemporaryObjects(catalog);
        this.initial = initial;
        WarmUp.startOnce(engine.scheduler().waiting());
        settings = initial;
        memory = budget(initial.memory());
    }

    /** A session on a warehouse that is a folder. */
    public static Session open(FileIo io, Location root, SessionSettings settings) {
        return open(new FolderLink(new Storage(io, root), Map.of()), settings);
    }

    /** The database of the settings need not exist yet, since the session may be about to create it. */
    public static Session open(CatalogLink link, SessionSettings settings) {
        Engine engine = Engine.acquire();
        try {
            Catalog catalog = link.catalog(engine.cache());
            String database = catalog.resolveDatabase(settings.database()).orElse(settings.database());
            return new Session(
                    engine, catalog, link.userStorage(), settings.with(SessionSettings.Key.DATABASE, database));
        } catch (RuntimeException | Error e) {
            release();
            throw e;
        }
    }

    /** The words, in upper case, that need quotes to be names. */
    public static Set<String> reservedWords() {
        return SqlParser.reservedWords();
    }

    public static List<Procedure> procedures() {
        return Procedures.all();
    }

    public TaskContext newContext(Cancellation cancellation, Consumer<String> warnings) {
        return new TaskContext(settings.task(), engine, memory, null, cancellation, warnings, new Tally());
    }

    /** Parses a statement. Its names are looked up only when it is described or run. */
    public Prepared prepare(String sql, TaskContext context) {
        context.checkCancelled();
        return PreparedCommand.parse(this, sql, settings.dialect());
    }

    /** Cuts a text that starts in the dialect into statements. */
    public Script split(String text, Dialect dialect) {
        return Script.split(text, dialect, initial.dialect());
    }

    /**
     * Runs statements that give no rows. In auto-commit, neighbours that change rows land together or not at all.
     *
     * @throws BatchFailure if some statements stand although a later one failed
     */
    public long[] executeBatch(List<String> statements, TaskContext context) {
        return PreparedCommand.executeBatch(this, statements, context);
    }

    /**
     * Inserts a stream of rows as one statement, which is never run again, and returns their number.
     *
     * @param table the table's name as it would stand in SQL
     * @param rows opens the rows for the table's columns
     */
    public long load(String table, Function<RowType, BatchReader> rows, TaskContext context) {
        QualifiedName name = SqlParser.parseName(table);
        prepareToWrite(List.of(name), context);
        Load load = new Load(new Statement.Target(name), null, rows);
        return Turns.within(
                        context,
                        true,
                        own -> transactions.writeOnce(transaction -> load.run(execution(transaction, 0, own)), own))
                .rows();
    }

    public List<ResultColumn> viewColumns(String database, String view, TaskContext context) {
        return Views.columns(execution(Transaction.forReading(), 0, context), database, view);
    }

    /** The warehouse's, with the {@link TemporaryDatabase} once the session has used that. */
    public Catalog catalog() {
        return temporary.catalog();
    }

    /** The warehouse's databases, and the temporary one while it has a table or view. */
    public List<String> databases() {
        List<String> names = new ArrayList<>(catalog.databases());
        if (temporary.isOpen()
                && !(catalog().tables(TemporaryDatabase.NAME).isEmpty()
                        && catalog().views(TemporaryDatabase.NAME).isEmpty())) {
            names.add(TemporaryDatabase.NAME);
        }
        return names;
    }

    public SessionSettings settings() {
        return settings;
    }

    public String database() {
        return settings.database();
    }

    public void useDatabase(String name) {
        settings = settings.with(SessionSettings.Key.DATABASE, Execution.existingDatabase(catalog, name));
    }

    /** Whether changes wait for a commit, because auto-commit is off or BEGIN has suspended it. */
    public boolean inTransaction() {
        return transactions.inTransaction();
    }

    /** Switching it on commits the open transaction. */
    public void setAutoCommit(boolean on, TaskContext context) {
        transactions.setAutoCommit(on, context);
    }

    /** Ends the transaction, also if it fails. */
    public void commit(TaskContext context) {
        transactions.commit(context);
    }

    public void rollback() {
        transactions.rollback();
    }

    public Savepoints.Mark setSavepoint(@Nullable String name, TaskContext context) {
        return transactions.open("A savepoint").setSavepoint(name, context);
    }

    public void rollbackTo(Savepoints.Mark savepoint, TaskContext context) {
        transactions.open("A savepoint").rollbackTo(savepoint, context);
    }

    public void releaseSavepoint(Savepoints.Mark savepoint) {
        savepoints().release(savepoint);
    }

    private Savepoints savepoints() {
        return transactions.open("A savepoint").savepoints();
    }

    /** The open transaction's, which is the session's unless it was given its own. */
    public Isolation isolation() {
        return transactions.isolation();
    }

    public void setIsolation(Isolation isolation) {
        settings = settings.with(SessionSettings.Key.ISOLATION, isolation.spelling());
    }

    /** Why a rollback would now undo nothing, if a change has committed by itself since the last one, and what would. */
    public Optional<String> autoCommitted() {
        return transactions.wayBack().map(way -> "The last change committed by itself: " + way);
    }

    public boolean readOnly() {
        return settings.readOnly();
    }

    /** A session that was opened read-only stays so. That is no error, because pools set this on every connection. */
    public void setReadOnly(boolean readOnly) {
        settings = settings.with(SessionSettings.Key.READ_ONLY, Boolean.toString(readOnly || initial.readOnly()));
    }

    /** Rolls back what is not committed. The link is the caller's to close. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try (userFiles;
                    temporary) {
                transactions.rollback();
            } finally {
                release();
            }
        }
    }

    TransactionControl transactions() {
        return transactions;
    }

    Execution execution(Transaction transaction, long maxRows, TaskContext context) {
        return new Execution(
                temporary.catalog(),
                database(),
                temporary,
                transaction,
                this::settingsAsText,
                readOnly() || transactions.readOnly(),
                settings.fileAccess(),
                userFiles,
                settings.rules(),
                null,
                maxRows,
                context);
    }

    /** Refuses a change of these tables or views, or with no names of anything, unless they are all temporary or it is allowed. */
    void prepareToWrite(List<QualifiedName> names, TaskContext context) {
        if (names.stream().anyMatch(name -> TemporaryDatabase.NAME.equals(name.database()))) {
            temporary.open(context);
        }
        if (names.isEmpty() || !names.stream().allMatch(temporary::has)) {
            checkWritable();
        }
    }

    void checkWritable() {
        if (readOnly() || transactions.readOnly()) {
            throw new SkiffException(
                    ErrorCode.READ_ONLY,
                    "The " + (readOnly() ? "connection" : "transaction") + " is read-only, so it cannot write");
        }
    }

    void control(Statement.Control statement, TaskContext context) {
        if (statement instanceof Statement.Use use) {
            useDatabase(use.database());
        } else if (statement instanceof Statement.SetSetting set) {
            set(set.key(), set.value());
        } else if (statement instanceof Statement.ResetSettings) {
            followed.clear();
            change(initial.with(SessionSettings.Key.DATABASE, database())
                    .with(SessionSettings.Key.READ_ONLY, settings.text(SessionSettings.Key.READ_ONLY))
                    .with(SessionSettings.Key.JDBC_ACCESS, settings.text(SessionSettings.Key.JDBC_ACCESS))
                    .with(SessionSettings.Key.FILE_ACCESS, settings.text(SessionSettings.Key.FILE_ACCESS)));
        } else if (statement instanceof Statement.Begin begin) {
            transactions.begin(begin.modes());
        } else if (statement instanceof Statement.SetTransaction set) {
            transactions.setModes(set.modes());
        } else if (statement instanceof Statement.SetSavepoint savepoint) {
            setSavepoint(savepoint.name(), context);
        } else if (statement instanceof Statement.RollbackTo rollback) {
            rollbackTo(savepoints().named(rollback.savepoint()), context);
        } else if (statement instanceof Statement.ReleaseSavepoint release) {
            releaseSavepoint(savepoints().named(release.name()));
        } else if (statement instanceof Statement.Commit) {
            commit(context);
        } else if (inTransaction()) {
            rollback();
        } else {
            throw new SkiffException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    "ROLLBACK has undone nothing, because no transaction is open; START TRANSACTION opens one"
                            + autoCommitted().map(text -> ". " + text).orElse(""));
        }
    }

    private void set(String name, @Nullable String value) {
        ForeignSettings.Treatment foreign = ForeignSettings.find(name).orElse(null);
        if (foreign instanceof ForeignSettings.SameAs same) {
            set(same.key().spelling(), "default".equalsIgnoreCase(value) ? null : value);
        } else if (foreign != null) {
            ForeignSettings.apply(name, foreign, value, followed);
        } else {
            setOwn(name, value);
        }
    }

    private void setOwn(String name, @Nullable String value) {
        SessionSettings.Key key = SessionSettings.Key.find(name)
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "There is no setting '" + name
                                + "' (SHOW SETTINGS lists them; a table's options go in an OPTIONS hint)"
                                + Spelling.suggestion(name, SessionSettings.Key.spellings())));
        String text = value == null ? initial.text(key) : value;
        SessionSettings changed = settings.with(
                key, key == SessionSettings.Key.DATABASE ? Execution.existingDatabase(catalog, text) : text);
        // SQL can give up rights, but never gain them; and spilling is a way to write files.
        if (changed.task().jdbcAccess() && !settings.task().jdbcAccess()) {
            throw new SkiffException(
                    ErrorCode.ACCESS_DENIED, "SQL cannot switch jdbcAccess on; it is a connection property");
        }
        boolean gains = (settings.readOnly() && !changed.readOnly())
                || (!settings.fileAccess() && (changed.fileAccess() || key == SessionSettings.Key.TEMP_DIR));
        if (gains) {
            throw new SkiffException(
                    key == SessionSettings.Key.READ_ONLY ? ErrorCode.READ_ONLY : ErrorCode.ACCESS_DENIED,
                    "SQL cannot change " + key.spelling() + " on a connection "
                            + (key == SessionSettings.Key.READ_ONLY ? "that is read-only" : "without file access"));
        }
        change(changed);
    }

    private void change(SessionSettings changed) {
        memory = changed.memory() == settings.memory() ? memory : budget(changed.memory());
        settings = changed;
    }

    private static void release() {
        if (Engine.release()) {
            NativeRoom.freeIdle();
        }
    }

    private MemoryPool budget(long bytes) {
        return bytes == 0 ? engine.memory() : engine.memory().newPart(bytes);
    }

    private Map<String, String> settingsAsText() {
        Map<String, String> text = new LinkedHashMap<>();
        for (SessionSettings.Key key : SessionSettings.Key.values()) {
            text.put(key.spelling(), settings.text(key));
        }
        text.putAll(followed);
        return text;
    }
}
