package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Cells;
import dev.skiff.sql.command.Command;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.parser.Statement;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** INSERT of a VALUES list. With many rows of parameters, their columns go to the writer as they are. */
public final class InsertValues implements InsertSource, Command.Columnar {
    private final Statement.Insert statement;
    private final List<List<@Nullable SqlNode>> rows;
    private final Cells cells;

    public InsertValues(Statement.Insert statement, List<List<@Nullable SqlNode>> rows) {
        this.statement = statement;
        this.rows = rows;
        List<@Nullable SqlNode> all = new ArrayList<>();
        rows.forEach(all::addAll);
        cells = new Cells(all);
    }

    @Override
    public boolean canExecuteAll() {
        return !statement.overwrite() && statement.partition().isEmpty() && !cells.readsTables();
    }

    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        return new Outcome.Count(executeAll(execution, List.of(parameters)));
    }

    @Override
    public long executeAll(Execution execution, List<Batch> parameterRows) {
        TargetTable table = new TargetTable(execution, statement.target());
        Insertion insertion = insertion(table);
        return table.write(writer -> write(execution, insertion, writer, parameterRows))
                .rows();
    }

    private long write(Execution execution, Insertion insertion, TableWriter writer, List<Batch> parameterRows) {
        Map<String, @Nullable Object> partition = insertion.begin(writer, parameterRows.get(0));
        for (Batch parameters : parameterRows) {
            execution.context().checkCancelled();
            writer.insert(insertion.complete(evaluate(execution, insertion, parameters), partition));
        }
        return rows.size();
    }

    @Override
    public List<Integer> feed(Execution execution, TargetTable table, Batch parameters, Consumer<Batch> sink) {
        Insertion insertion = insertion(table);
        sink.accept(
                insertion.complete(evaluate(execution, insertion, parameters), insertion.partitionValues(parameters)));
        return insertion.given();
    }

    @Override
    public boolean isOneRow() {
        return rows.size() == 1 && canExecuteAll();
    }

    private Batch evaluate(Execution execution, Insertion insertion, Batch parameters) {
        List<Field> columns = insertion.filledFields();
        List<Vector> values = cells.evaluate(execution, columns, parameters);
        return rows.size() == 1 ? new Batch(values, parameters.size()) : stack(values, columns);
    }

    /** All the rows of the list for the first row of parameters, then for the second, and so on. */
    private Batch stack(List<Vector> values, List<Field> columns) {
        int repeats = values.get(0).size();
        List<Vector> stacked = new ArrayList<>();
        for (int column = 0; column < columns.size(); column++) {
            VectorBuilder builder = VectorBuilder.of(columns.get(column).type(), repeats * rows.size());
            for (int repeat = 0; repeat < repeats; repeat++) {
                for (int cell = column; cell < values.size(); cell += columns.size()) {
                    builder.appendRow(values.get(cell), repeat);
                }
            }
            stacked.add(builder.build());
        }
        return new Batch(stacked, repeats * rows.size());
    }

    @Override
    public void inferParameters(Execution execution, DataType[] types) {
        Insertion insertion = insertion(new TargetTable(execution, statement.target()));
        cells.inferParameters(execution, insertion.filledFields(), types);
        insertion.inferParameters(types);
    }

    @Override
    public List<String> explain(Execution execution, Batch parameters, boolean analyze) {
        return insertion(new TargetTable(execution, statement.target())).explain(List.of("Values rows=" + rows.size()));
    }

    private Insertion insertion(TargetTable table) {
        Insertion insertion = new Insertion(statement, table, statement.columns());
        rows.forEach(row -> table.checkValueCount(insertion.filled(), row.size()));
        return insertion;
    }
}
