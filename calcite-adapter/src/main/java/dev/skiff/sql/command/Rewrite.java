package dev.skiff.sql.command;

import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWith;
import org.jspecify.annotations.Nullable;

/** A change of existing rows. A query gives each row's old columns, and after them whatever decides its fate. */
abstract class Rewrite implements Explainable {
    /** The query, and the column that each of its own is meant for. */
    record Selection(SqlNode query, List<Field> targets) {}

    private final String action;
    private final Target target;
    private final @Nullable SqlNodeList with;
    private final Plans plans = new Plans();

    Rewrite(String action, Target target, @Nullable SqlNodeList with) {
        this.action = action;
        this.with = with;
        this.target = target;
    }

    abstract Selection selection(TargetTable table);

    /** Runs the query, hands its rows to the writer, and returns how many were changed. */
    abstract long write(TargetTable table, TableWriter writer, Plans.Bound rows);

    @Override
    public final Outcome execute(Execution execution, Batch parameters) {
        TargetTable table = new TargetTable(execution, target);
        return table.write(writer -> write(table, writer, bind(execution, table, parameters)));
    }

    @Override
    public final void inferParameters(Execution execution, DataType[] types) {
        Selection selection = selection(new TargetTable(execution, target));
        plans.inferParameters(execution, query(selection), TargetTable.types(selection.targets()), types);
    }

    @Override
    public final List<String> explain(Execution execution, Batch parameters, boolean analyze) {
        TargetTable table = new TargetTable(execution, target);
        return table.explain(action, bind(execution, table, parameters).explain(analyze));
    }

    private Plans.Bound bind(Execution execution, TargetTable table, Batch parameters) {
        Selection selection = selection(table);
        Plans.Bound rows = plans.bind(execution, query(selection), TargetTable.types(selection.targets()), parameters);
        table.checkTypes(selection.targets(), rows.columns());
        return rows;
    }

    private SqlNode query(Selection selection) {
        return with == null ? selection.query() : new SqlWith(with.getParserPosition(), with, selection.query());
    }

    /** The leading columns of the query's rows. */
    static Batch oldRows(TargetTable table, Batch rows) {
        return new Batch(rows.columns().subList(0, table.oldRow().size()), rows.size());
    }
}
