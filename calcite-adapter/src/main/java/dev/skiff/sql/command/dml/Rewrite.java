package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Explainable;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWith;
import org.jspecify.annotations.Nullable;

/** A change of existing rows. A query gives each row's old columns, and after them whatever decides its fate. */
public abstract class Rewrite implements Explainable {
    /** The query, and the column that each of its own is meant for. */
    record Selection(SqlNode query, List<Field> targets) {}

    private static final int MAX_ROWS_TOGETHER = 100_000;

    private final String action;
    private final Target target;
    private final @Nullable SqlNodeList with;
    private final KeptPlans plans = new KeptPlans();
    private final KeptPlans nameChecks = new KeptPlans();

    Rewrite(String action, Target target, @Nullable SqlNodeList with) {
        this.action = action;
        this.with = with;
        this.target = target;
    }

    abstract Selection selection(TargetTable table);

    /** A query that is planned but never run, for errors in names that the selection would let pass. */
    @Nullable
    SqlNode nameCheck(TargetTable table) {
        return null;
    }

    /** Hands the query's rows to the writer, and returns how many were changed. */
    abstract long write(TargetTable table, TableWriter writer, BatchReader rows, TaskContext context);

    /** Whether a run can make a difference to the next only through rows that both change. */
    abstract boolean actsOnRowsAlone(TargetTable table);

    @Override
    public final Outcome execute(Execution execution, Batch parameters) {
        TargetTable table = new TargetTable(execution, target);
        return table.write(writer -> {
            writer.expectChanges();
            return write(table, writer, bind(execution, table, parameters).open(), execution.context());
        });
    }

    /** Runs that change a few rows each, and not the same ones, read one state of the table and write one set of files. */
    @Override
    public final long[] executeFirst(Execution execution, Iterable<Batch> parameterRows) {
        TargetTable table = new TargetTable(execution, target);
        if (with != null || !actsOnRowsAlone(table)) {
            return Explainable.super.executeFirst(execution, parameterRows);
        }
        List<Integer> identity = table.identity().stream()
                .map(selection(table).targets()::indexOf)
                .toList();
        KeyTable changed = KeyTable.of(TargetTable.types(table.identity()), execution.context());
        KeyTable.Lookup inserter = changed.inserter();
        LongStream.Builder counts = LongStream.builder();
        table.write(writer -> {
            writer.expectChanges();
            for (Batch parameters : parameterRows) {
                execution.context().checkCancelled();
                List<Batch> rows = readFew(bind(execution, table, parameters));
                if (rows == null || changed.size() > MAX_ROWS_TOGETHER) {
                    break;
                }
                int expected =
                        changed.size() + rows.stream().mapToInt(Batch::size).sum();
                rows.forEach(batch -> inserter.ids(batch.project(identity)));
                if (changed.size() < expected) {
                    break;
                }
                counts.add(write(table, writer, BatchReader.of(rows), execution.context()));
            }
            return 0;
        });
        long[] done = counts.build().toArray();
        return done.length > 0 ? done : Explainable.super.executeFirst(execution, parameterRows);
    }

    /** Null if they are more than a batch. */
    private static @Nullable List<Batch> readFew(KeptPlans.Bound query) {
        List<Batch> rows = new ArrayList<>();
        int count = 0;
        try (BatchReader reader = query.open()) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                count += batch.size();
                if (count > query.context().batchSize()) {
                    return null;
                }
                rows.add(batch);
            }
        }
        return rows;
    }

    @Override
    public final void inferParameters(Execution execution, DataType[] types) {
        Selection selection = selection(new TargetTable(execution, target));
        plans.inferParameters(
                execution, afterWith(with, selection.query()), TargetTable.types(selection.targets()), types);
    }

    @Override
    public final List<String> explain(Execution execution, Batch parameters, boolean analyze) {
        TargetTable table = new TargetTable(execution, target);
        return table.explain(action, bind(execution, table, parameters).explain(analyze));
    }

    private KeptPlans.Bound bind(Execution execution, TargetTable table, Batch parameters) {
        SqlNode check = nameCheck(table);
        if (check != null) {
            nameChecks.describe(execution, afterWith(with, check), null);
        }
        Selection selection = selection(table);
        KeptPlans.Bound rows = plans.bind(
                execution, afterWith(with, selection.query()), TargetTable.types(selection.targets()), parameters);
        table.checkTypes(selection.targets(), rows.columns());
        return rows;
    }

    static SqlNode afterWith(@Nullable SqlNodeList with, SqlNode query) {
        return with == null ? query : new SqlWith(with.getParserPosition(), with, query);
    }

    /** The leading columns of the query's rows. */
    static Batch oldRows(TargetTable table, Batch rows) {
        return new Batch(rows.columns().subList(0, table.oldRow().size()), rows.size());
    }
}
