package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Batches;
import dev.skiff.sql.command.Defaults;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** UPDATE, as a query for the old rows and their new values. */
public final class Update extends Rewrite {
    private final Statement.Update statement;

    public Update(Statement.Update statement, @Nullable SqlNodeList with) {
        super("Update", statement.target(), with);
        this.statement = statement;
    }

    @Override
    Selection selection(TargetTable table) {
        List<Field> targets = new ArrayList<>(table.oldRow());
        List<SqlNode> items = new ArrayList<>(table.references(targets));
        List<Field> assigned = assigned(table).fields();
        for (int i = 0; i < assigned.size(); i++) {
            items.add(Defaults.orDefault(statement.values().get(i), assigned.get(i)));
        }
        targets.addAll(assigned);
        return new Selection(Nodes.select(items, table.from(), statement.where()), targets);
    }

    @Override
    long write(TargetTable table, TableWriter writer, BatchReader rows, TaskContext context) {
        AssignedParts assigned = assigned(table);
        return Batches.forEach(rows, batch -> apply(table, writer, assigned, batch));
    }

    /** Each old row is followed by its new values for the assigned columns. */
    static void apply(TargetTable table, TableWriter writer, AssignedParts assigned, Batch rows) {
        Batch old = oldRows(table, rows);
        writer.update(old, assigned.setIn(old, rows.columns().subList(old.columnCount(), rows.columnCount())));
    }

    @Override
    boolean actsOnRowsAlone(TargetTable table) {
        List<String> set = table
                .fields(assigned(table).positions().stream().distinct().toList())
                .stream()
                .map(Field::name)
                .toList();
        return Collections.disjoint(set, table.schema().primaryKeys())
                && Collections.disjoint(set, table.schema().partitionKeys())
                && !Nodes.any(
                        statement.where(),
                        node -> node instanceof SqlIdentifier id
                                && id.names.stream()
                                        .anyMatch(part -> set.stream().anyMatch(part::equalsIgnoreCase)))
                && !Nodes.hasQuery(statement.where())
                && statement.values().stream().noneMatch(Nodes::hasQuery);
    }

    private AssignedParts assigned(TargetTable table) {
        return AssignedParts.named(table, statement.columns());
    }
}
