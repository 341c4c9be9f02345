package dev.skiff.sql.adapter;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.KeptNames;
import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.parser.lexer.Hints;
import dev.skiff.sql.pipeline.PlanNode;
import dev.skiff.sql.pipeline.Query;
import dev.skiff.sql.schema.TableSource;
import dev.skiff.sql.session.HostedWork;
import dev.skiff.sql.session.Session;
import dev.skiff.storage.catalog.CatalogLink;
import dev.skiff.storage.catalog.CatalogRules;
import dev.skiff.storage.catalog.Catalogs;
import dev.skiff.storage.error.Secrets;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.lang.ref.Cleaner;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.DataContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A mounted database, and the adapter's only contact with catalogs and sessions. Calcite never closes a schema, so a session
 * is open only while a scan or a write is, and the clients of a catalog or store are closed when the mount is collected.
 */
final class Mount {
    private static final Logger LOG = LoggerFactory.getLogger(Mount.class);
    private static final Cleaner CLEANER = Cleaner.create();

    /** The writes that are under way. Their statements' scans must not wait for the memory that they hold. */
    private static final Map<DataContext, Writing> WRITES = new ConcurrentHashMap<>();

    private record Writing(Mount mount, Execution execution) {}

    private final CatalogLink link;
    private final Operands operands;
    private final String database;

    /** Calcite gives each run of a statement its own data context, and does not say when the run is over. */
    private final Map<DataContext, Transaction> snapshots = Collections.synchronizedMap(new WeakHashMap<>());

    private Mount(CatalogLink link, Operands operands) {
        this.link = link;
        this.operands = operands;
        database = inSession(session -> Execution.existingDatabase(session.catalog(), session.database()));
        CLEANER.register(this, link::close);
    }

    static Mount open(Operands operands) {
        return withOurLoader(() -> {
            CatalogLink link = Catalogs.link(operands.warehouse(), operands.properties());
            try {
                link.greet(Mount::warn);
                return new Mount(link, operands);
            } catch (RuntimeException e) {
                link.close();
                throw e;
            }
        });
    }

    List<String> tables() {
        return inSession(session -> session.catalog().tables(database));
    }

    boolean hasTable(String table) {
        return inSession(session -> session.catalog().hasTable(new TableName(database, table)));
    }

    RowType columns(String table) {
        return inSession(session -> {
            Table found = session.catalog().table(new TableName(database, table));
            return found.guard().shown(found.schema().rowType());
        });
    }

    /** The table's rows as the execution sees them; for changing, with what the writer needs to find them again. */
    static Relation relation(Execution execution, String table, boolean forChanging) {
        Map<String, String> hints = forChanging ? Map.of(Hints.TARGET, "true") : Map.of();
        if (new KeptNames(execution).find(execution.database(), table, hints).orElse(null)
                instanceof TableSource.Table found) {
            return found.relation();
        }
        throw CatalogRules.unknown("table", new TableName(execution.database(), table));
    }

    /** Runs work for the planner, on the latest snapshots. */
    <T> T inspect(Function<Execution, T> work) {
        return inSession(
                session -> HostedWork.inspect(session, session.newContext(new Cancellation(), Mount::warn), work));
    }

    /** Runs a statement's write as one commit. After a conflict it runs again, and so do its scans. */
    <T> T write(DataContext run, Function<Execution, T> work) {
        return inSession(session -> {
            TaskContext context = context(session, run);
            Runnable unbind = context.cancellation().bindToThread();
            try {
                return HostedWork.write(session, context, execution -> {
                    WRITES.put(run, new Writing(this, execution));
                    try {
                        return work.apply(execution);
                    } finally {
                        WRITES.remove(run);
                    }
                });
            } finally {
                unbind.run();
            }
        });
    }

    /** Opens a scan on the snapshots of a statement's run. */
    BatchReader read(DataContext run, Function<Execution, PlanNode> plan) {
        Writing writing = WRITES.get(run);
        if (writing != null && writing.mount() == this) {
            return Query.open(
                    plan.apply(writing.execution()),
                    List.of(),
                    writing.execution().context());
        }
        return withOurLoader(() -> {
            Session session = openSession();
            try {
                boolean mayWrite = !session.readOnly();
                Transaction transaction =
                        snapshots.computeIfAbsent(run, first -> Transaction.forReading(() -> mayWrite));
                TaskContext context = writing == null
                        ? context(session, run)
                        : writing.execution().context();
                return new SessionRows(HostedWork.scan(session, transaction, context, plan), session, transaction);
            } catch (RuntimeException | Error e) {
                session.close();
                throw e;
            }
        });
    }

    private static void warn(String message) {
        LOG.warn(Secrets.hide(message));
    }

    private Session openSession() {
        return Session.open(link, operands.settings(link.usualThreads()));
    }

    private <T> T inSession(Function<Session, T> work) {
        return withOurLoader(() -> {
            try (Session session = openSession()) {
                return work.apply(session);
            }
        });
    }

    private static TaskContext context(Session session, DataContext run) {
        AtomicBoolean flag = DataContext.Variable.CANCEL_FLAG.get(run);
        Long timeoutMillis = DataContext.Variable.TIMEOUT.get(run);
        Duration timeout = timeoutMillis == null ? Duration.ofNanos(Long.MAX_VALUE) : Duration.ofMillis(timeoutMillis);
        return session.newContext(new Cancellation(timeout, () -> flag != null && flag.get()), Mount::warn);
    }

    /** Libraries find their parts through the thread's context class loader, and a host's may not see ours. */
    private static <T extends @Nullable Object> T withOurLoader(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader hostLoader = thread.getContextClassLoader();
        thread.setContextClassLoader(Mount.class.getClassLoader());
        try {
            return work.get();
        } finally {
            thread.setContextClassLoader(hostLoader);
        }
    }

    /** A scan with its session. Calcite drops a scan unclosed if the statement fails before its first row. */
    private static final class SessionRows implements BatchReader {
        private final BatchReader rows;
        private final Transaction transaction;
        private final Cleaner.Cleanable closing;

        SessionRows(BatchReader rows, Session session, Transaction transaction) {
            this.rows = rows;
            this.transaction = transaction;
            closing = CLEANER.register(this, () -> {
                try (session) {
                    rows.close();
                }
            });
        }

        @Override
        public @Nullable Batch next() {
            try {
                return Mount.<@Nullable Batch>withOurLoader(rows::next);
            } catch (SkiffException e) {
                throw transaction.explain(e);
            }
        }

        @Override
        public void close() {
            closing.clean();
        }
    }
}
