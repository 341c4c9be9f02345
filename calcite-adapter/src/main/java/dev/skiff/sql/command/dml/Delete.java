package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Batches;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** DELETE, as a query for the rows that go. */
public final class Delete extends Rewrite {
    private final Statement.Delete statement;

    public Delete(Statement.Delete statement, @Nullable SqlNodeList with) {
        super("Delete", statement.target(), with);
        this.statement = statement;
    }

    /** An append table's rows are removed by their addresses, so only the columns of the condition are read. */
    @Override
    Selection selection(TargetTable table) {
        List<Field> needed = table.schema().hasPrimaryKey() ? table.oldRow() : table.identity();
        return new Selection(Nodes.select(table.references(needed), table.from(), condition()), needed);
    }

    /** In the selection a name of USING would hide the same name of the target. Side by side, the two are ambiguous. */
    @Override
    @Nullable
    SqlNode nameCheck(TargetTable table) {
        SqlNode using = statement.using();
        if (using == null) {
            return null;
        }
        SqlNode both = Nodes.join(table.from(), JoinType.INNER, using, SqlLiteral.createBoolean(true, Nodes.NOWHERE));
        return Nodes.select(List.of(Nodes.number(1)), both, statement.where());
    }

    @Override
    long write(TargetTable table, TableWriter writer, BatchReader rows, TaskContext context) {
        return Batches.forEach(
                rows, batch -> writer.delete(table.schema().hasPrimaryKey() ? batch : atAddresses(table, batch)));
    }

    @Override
    boolean actsOnRowsAlone(TargetTable table) {
        return !Nodes.hasQuery(condition());
    }

    private @Nullable SqlNode condition() {
        return statement.using() == null
                ? statement.where()
                : SqlStdOperatorTable.EXISTS.createCall(
                        Nodes.NOWHERE, Nodes.select(List.of(Nodes.number(1)), statement.using(), statement.where()));
    }

    private static Batch atAddresses(TargetTable table, Batch addresses) {
        List<Vector> columns = new ArrayList<>(table.emptyRows(addresses.size()).columns());
        columns.addAll(addresses.columns());
        return new Batch(columns, addresses.size());
    }
}
