package dev.skiff.sql.command;

import dev.skiff.sql.function.ValueText;
import dev.skiff.sql.parser.MergeClause;
import dev.skiff.sql.parser.MergeClause.Action;
import dev.skiff.sql.parser.Statement;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** MERGE, as a join that gives each row the number of the clause that applies to it; see {@link MergeQueries}. */
final class Merge extends Rewrite {
    private final List<MergeClause> clauses;
    private final MergeQueries queries;
    private final Plans duplicatePlans = new Plans();

    Merge(Statement.Merge statement) {
        super("Merge", statement.target());
        clauses = statement.clauses();
        queries = new MergeQueries(statement);
    }

    @Override
    Selection selection(TargetTable table) {
        return queries.changes(table);
    }

    /** A query of its own finds a row that would change twice, because its grouping can spill. */
    @Override
    void check(Execution execution, TargetTable table, Batch parameters) {
        if (!queries.changesMatchedRows()) {
            return;
        }
        for (Batch twice : duplicatePlans
                .bind(execution, queries.changedTwice(table), null, parameters)
                .open()
                .readAll()) {
            List<Field> key = table.identity();
            String row = IntStream.range(0, key.size())
                    .mapToObj(i -> key.get(i).name() + " = "
                            + ValueText.quoted(
                                    twice.column(i).getObject(0), key.get(i).type(), execution.zone()))
                    .collect(Collectors.joining(", ", "The row (", ")"));
            throw new SkiffException(
                    ErrorCode.TOO_MANY_ROWS,
                    (table.schema().hasPrimaryKey() ? row : "A row") + " of " + table.name()
                            + " matches more than one row of the source, so it is not clear how to change it");
        }
    }

    @Override
    long write(TargetTable table, TableWriter writer, Plans.Bound rows) {
        List<List<Integer>> assigned = clauses.stream()
                .map(clause -> MergeQueries.assigned(table, clause))
                .toList();
        int oldColumns = table.oldRow().size();
        long[] changed = {0};
        rows.forEachBatch(batch -> {
            IntVector numbers = (IntVector) batch.column(oldColumns).flatten();
            int firstValue = oldColumns + 1;
            for (int clause = 0; clause < clauses.size(); clause++) {
                Batch part = rowsOf(clause, numbers, batch);
                List<Integer> positions = assigned.get(clause);
                if (part.size() > 0 && clauses.get(clause).action() != Action.NOTHING) {
                    List<Vector> values = part.columns().subList(firstValue, firstValue + positions.size());
                    apply(clauses.get(clause).action(), table, writer, oldRows(table, part), positions, values);
                    changed[0] += part.size();
                }
                firstValue += positions.size();
            }
        });
        return changed[0];
    }

    private static Batch rowsOf(int clause, IntVector numbers, Batch batch) {
        int[] rows = IntStream.range(0, batch.size())
                .filter(row -> numbers.values()[row] == clause)
                .toArray();
        return rows.length == batch.size() ? batch : batch.gather(rows, rows.length);
    }

    private static void apply(
            Action action,
            TargetTable table,
            TableWriter writer,
            Batch old,
            List<Integer> positions,
            List<Vector> values) {
        switch (action) {
            case INSERT -> writer.insert(table.with(table.emptyRows(old.size()), positions, values));
            case UPDATE -> writer.update(old, table.with(old, positions, values));
            default -> writer.delete(old);
        }
    }
}
