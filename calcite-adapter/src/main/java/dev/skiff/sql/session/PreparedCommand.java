package dev.skiff.sql.session;

import dev.skiff.sql.command.Command;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.command.procedure.Call;
import dev.skiff.sql.command.procedure.Procedure;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement's command, run under its session's rules of transactions and read-only use. */
final class PreparedCommand implements Prepared {
    /** One statement of a batch, with its row of parameters. */
    private record Step(PreparedCommand prepared, Batch parameters) {}

    private final Session session;
    private final Statement statement;
    private final int parameterCount;
    private final List<String> warnings;
    private final Command command;

    private PreparedCommand(Session session, SqlParser.Parsed parsed) {
        this.session = session;
        statement = parsed.statement();
        parameterCount = parsed.parameterCount();
        warnings = parsed.warnings();
        command = statement instanceof Statement.Control control
                ? (execution, parameters) -> {
                    session.control(control, execution.context());
                    return new Outcome.Count(0);
                }
                : Commands.of(statement);
    }

    static PreparedCommand parse(Session session, String sql, Dialect dialect) {
        return withinStack(() -> new PreparedCommand(session, SqlParser.parse(sql, dialect)));
    }

    @Override
    public int parameterCount() {
        return parameterCount;
    }

    @Override
    public Map<String, Integer> namedParameters() {
        return command instanceof Call call ? call.namedParameters() : Map.of();
    }

    @Override
    public boolean returnsRows() {
        return command instanceof Command.WithRows;
    }

    @Override
    public List<DataType> parameterTypes(TaskContext context) {
        DataType[] types = new DataType[parameterCount];
        Arrays.fill(types, StringType.STRING);
        return parameterCount == 0
                ? List.of()
                : describe(context, execution -> {
                    command.inferParameters(execution, types);
                    return List.of(types);
                });
    }

    @Override
    public @Nullable List<ResultColumn> resultColumns(TaskContext context) {
        return command instanceof Command.WithRows query ? describe(context, query::columns) : null;
    }

    /** Describing is no reading, so it leaves the open transaction alone: it pins no snapshot and flushes nothing. */
    private <T> T describe(TaskContext context, Function<Execution, T> description) {
        return withinStack(() -> description.apply(session.execution(Transaction.forReading(), 0, context)));
    }

    @Override
    public Outcome execute(List<ConstantVector> parameters, long maxRows, TaskContext context) {
        Batch row = new Batch(
                parameters.stream().<Vector>map(value -> value.withSize(1)).toList(), 1);
        checkParameters(row);
        Function<Execution, Outcome> work = execution -> {
            Outcome outcome = command.execute(execution, row);
            return outcome instanceof Outcome.Rows rows && !changesRows()
                    ? execution.transaction().guard(rows, execution.temporary(), context)
                    : outcome;
        };
        if (!(statement instanceof Statement.Select select)) {
            return run(maxRows, context, work);
        }
        // A stream spends its life waiting, and must keep nobody out. Another query's result ends its turn.
        return select.endless()
                ? runInTurn(maxRows, context, work)
                : Turns.handingOver(context, own -> runInTurn(maxRows, own, work));
    }

    private <T> T run(long maxRows, TaskContext context, Function<Execution, T> work) {
        return Turns.within(context, changesRows(), own -> runInTurn(maxRows, own, work));
    }

    private <T> T runInTurn(long maxRows, TaskContext context, Function<Execution, T> work) {
        context.checkCancelled();
        warnings.forEach(context::warn);
        if (changesRows()
                || statement instanceof Statement.Definition
                || (command instanceof Call call && call.effect() != Procedure.Effect.READS)
                || statement instanceof Statement.CopyTo) {
            session.prepareToWrite(WrittenNames.of(statement), context);
        }
        Function<Transaction, T> inTransaction =
                transaction -> work.apply(session.execution(transaction, maxRows, context));
        return withinStack(() -> changesRows()
                ? session.transactions().write(inTransaction, context)
                : statement instanceof Statement.Select select
                        ? session.transactions().query(inTransaction, select.forUpdate(), context)
                        : session.transactions().read(inTransaction));
    }

    @Override
    public long[] executeBatch(List<Batch> parameterRows, TaskContext context) {
        parameterRows.forEach(this::checkParameters);
        long[] counts = new long[parameterRows.stream().mapToInt(Batch::size).sum()];
        if (counts.length > 0 && command instanceof Command.Columnar columnar && columnar.canExecuteAll()) {
            Arrays.fill(counts, run(0, context, execution -> columnar.executeAll(execution, parameterRows)));
            return counts;
        }
        List<Step> steps = new ArrayList<>();
        for (Batch rows : parameterRows) {
            for (int row = 0; row < rows.size(); row++) {
                steps.add(new Step(this, rows.slice(row, 1)));
            }
        }
        return execute(steps, context);
    }

    static long[] executeBatch(Session session, List<String> statements, TaskContext context) {
        List<Step> steps = new ArrayList<>();
        Dialect dialect = session.settings().dialect();
        for (String sql : statements) {
            PreparedCommand prepared = parse(session, sql, dialect);
            steps.add(new Step(prepared, new Batch(List.of(), 1)));
            if (prepared.statement instanceof Statement.Control) {
                dialect = session.split(sql, dialect).dialect();
            }
        }
        return execute(steps, context);
    }

    private static long[] execute(List<Step> steps, TaskContext context) {
        for (Step step : steps) {
            step.prepared().checkParameters(step.parameters());
            if (step.prepared().returnsRows()) {
                throw new SkiffException(
                        ErrorCode.INVALID_STATEMENT, "A batch cannot hold a statement that returns rows");
            }
        }
        long[] counts = new long[steps.size()];
        int done = 0;
        boolean together = true;
        while (done < steps.size()) {
            List<Step> rest = steps.subList(done, together ? steps.size() : done + 1);
            PreparedCommand first = rest.get(0).prepared();
            // In auto-commit, the changes of rows that follow one another share a commit.
            boolean sharesCommit = first.changesRows() && !first.session.inTransaction();
            try {
                long[] next = first.run(
                        0,
                        context,
                        execution -> sharesCommit ? countChanges(rest, execution) : countFirst(rest, execution));
                System.arraycopy(next, 0, counts, done, next.length);
                done += next.length;
            } catch (SkiffException e) {
                if (sharesCommit
                        || rest.size() == 1
                        || !first.changesRows()
                        || !e.code().sqlState().matches("2[23].*")) {
                    throw done == 0 ? e : new BatchFailure(e, Arrays.copyOf(counts, done));
                }
                // A bad value may have undone steps before its own, which in a transaction must stay.
                together = false;
            }
        }
        return counts;
    }

    private static long[] countChanges(List<Step> steps, Execution execution) {
        long[] counts = new long[steps.size()];
        int done = 0;
        while (done < steps.size() && steps.get(done).prepared().changesRows()) {
            execution.context().checkCancelled();
            PreparedCommand step = steps.get(done).prepared();
            step.session.prepareToWrite(WrittenNames.of(step.statement), execution.context());
            long[] next = countFirst(steps.subList(done, steps.size()), execution);
            System.arraycopy(next, 0, counts, done, next.length);
            done += next.length;
        }
        return Arrays.copyOf(counts, done);
    }

    private static long[] countFirst(List<Step> steps, Execution execution) {
        PreparedCommand first = steps.get(0).prepared();
        Iterable<Batch> parameterRows = () -> steps.stream()
                .takeWhile(step -> step.prepared().equals(first))
                .map(Step::parameters)
                .iterator();
        return first.command.executeFirst(execution, parameterRows);
    }

    private boolean changesRows() {
        return statement instanceof Statement.RowChange
                || (command instanceof Call call && call.effect() == Procedure.Effect.CHANGES_ROWS);
    }

    private void checkParameters(Batch parameters) {
        if (parameters.columnCount() != parameterCount) {
            throw new SkiffException(
                    ErrorCode.MISSING_PARAMETER,
                    "The statement has " + parameterCount + " parameters (?), and was given " + parameters.columnCount()
                            + " values");
        }
    }

    /** The parser's limits fit an ordinary stack, but views can nest further, and the caller's stack may be small. */
    private static <T> T withinStack(Supplier<T> work) {
        try {
            return work.get();
        } catch (StackOverflowError e) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The statement, with the views that it uses, is nested too deeply for this thread's stack");
        }
    }
}
