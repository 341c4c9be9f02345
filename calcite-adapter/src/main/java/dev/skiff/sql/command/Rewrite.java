package dev.skiff.sql.command;

import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** A change of existing rows. A query gives each row's old columns, and after them whatever decides its fate. */
abstract class Rewrite implements Explainable {
    /** The query, and the column that each of its own is meant for. */
    record Selection(SqlNode query, List<Field> targets) {}

    private final String action;
    private final Target target;
    private final Plans plans = new Plans();

    Rewrite(String action, Target target) {
        this.action = action;
        this.target = target;
    }

    abstract Selection selection(TargetTable table);

    /** Runs the query, hands its rows to the writer, and returns how many were changed. */
    abstract long write(TargetTable table, TableWriter writer, Plans.Bound rows);

    /** Refuses the statement before any row is written. */
    void check(Execution execution, TargetTable table, Batch parameters) {}

    @Override
    public final Outcome execute(Execution execution, Batch parameters) {
        TargetTable table = new TargetTable(execution, target);
        return table.write(writer -> {
            Plans.Bound rows = bind(execution, table, parameters);
            check(execution, table, parameters);
            return write(table, writer, rows);
        });
    }

    @Override
    public final void inferParameters(Execution execution, DataType[] types) {
        Selection selection = selection(new TargetTable(execution, target));
        plans.inferParameters(execution, selection.query(), TargetTable.types(selection.targets()), types);
    }

    @Override
    public final List<String> explain(Execution execution, Batch parameters, boolean analyze) {
        TargetTable table = new TargetTable(execution, target);
        return table.explain(action, bind(execution, table, parameters).explain(analyze));
    }

    private Plans.Bound bind(Execution execution, TargetTable table, Batch parameters) {
        Selection selection = selection(table);
        Plans.Bound rows = plans.bind(execution, selection.query(), TargetTable.types(selection.targets()), parameters);
        table.checkTypes(selection.targets(), rows.columns());
        return rows;
    }

    /** The leading columns of the query's rows. */
    static Batch oldRows(TargetTable table, Batch rows) {
        return new Batch(rows.columns().subList(0, table.oldRow().size()), rows.size());
    }
}
