package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Batches;
import dev.skiff.sql.parser.MergeClause;
import dev.skiff.sql.parser.MergeClause.Match;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.snapshot.Operation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** MERGE, as a join that gives each row the number of the clause that applies to it; see {@link MergeQuery}. */
public final class Merge extends Rewrite {
    private final List<MergeClause> clauses;
    private final MergeQuery query;

    public Merge(Statement.Merge statement, @Nullable SqlNodeList with) {
        super("Merge", statement.target(), with);
        clauses = statement.clauses();
        query = new MergeQuery(statement);
    }

    @Override
    Selection selection(TargetTable table) {
        return query.changes(table);
    }

    @Override
    boolean actsOnRowsAlone(TargetTable table) {
        return false;
    }

    @Override
    long write(TargetTable table, TableWriter writer, BatchReader rows, TaskContext context) {
        return apply(
                clauses, table, writer, rows, changed -> table.bookkeeping().note(Operation.MERGE), context);
    }

    /**
     * Inserts come last, so that a key which the statement also deletes or updates ends the same in any order of the rows.
     *
     * @param onChanged gets those of the query's rows that a clause acts on
     */
    static long apply(
            List<MergeClause> clauses,
            TargetTable table,
            TableWriter writer,
            BatchReader rows,
            Consumer<Batch> onChanged,
            TaskContext context) {
        List<AssignedParts> assigned = clauses.stream()
                .map(clause -> MergeQuery.assigned(table, clause))
                .toList();
        boolean insertsWait = table.schema().hasPrimaryKey()
                && clauses.stream().anyMatch(clause -> clause.match() != Match.ONLY_SOURCE);
        int oldColumns = table.oldRow().size();
        long[] count = {0};
        try (rows;
                Workspace workspace = new Workspace(context)) {
            ChangedRows changed = new ChangedRows(table, workspace);
            BatchStore.Sequence waiting = BatchStore.memoryFirst(workspace).newSequence();
            Consumer<Batch> inserts = insertsWait ? waiting::add : writer::insert;
            Batches.forEach(rows, batch -> {
                IntVector numbers = (IntVector) batch.column(oldColumns).flatten();
                int firstValue = oldColumns + 1;
                for (int number = 0; number < clauses.size(); number++) {
                    MergeClause clause = clauses.get(number);
                    Batch part = rowsOf(number, numbers, batch);
                    AssignedParts parts = assigned.get(number);
                    List<Vector> values = part.columns()
                            .subList(firstValue, firstValue + parts.fields().size());
                    firstValue += values.size();
                    count[0] += part.size();
                    if (part.size() == 0) {
                        continue;
                    }
                    onChanged.accept(part);
                    Batch old = oldRows(table, part);
                    switch (clause.action()) {
                        case INSERT -> inserts.accept(parts.setIn(table.emptyRows(old.size()), values));
                        case UPDATE -> writer.update(old, parts.setIn(old, values));
                        default -> writer.delete(old);
                    }
                    if (clause.match() == Match.BOTH) {
                        changed.add(old);
                    }
                }
            });
            changed.checkEachChangedOnce();
            Batches.forEach(waiting.read(), writer::insert);
        }
        return count[0];
    }

    private static Batch rowsOf(int clause, IntVector numbers, Batch batch) {
        return batch.where(row -> numbers.values()[row] == clause);
    }
}
