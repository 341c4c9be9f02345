package dev.skiff.sql.command;

import dev.skiff.sql.parser.Nodes;
import dev.skiff.sql.parser.Statement;
import dev.skiff.storage.transaction.TableWriter;

/** DELETE, as a query for the rows that go. */
final class Delete extends Rewrite {
    private final Statement.Delete statement;

    Delete(Statement.Delete statement) {
        super("Delete", statement.target());
        this.statement = statement;
    }

    @Override
    Selection selection(TargetTable table) {
        return new Selection(
                Nodes.select(table.references(table.oldRow()), table.from(), statement.where()), table.oldRow());
    }

    @Override
    long write(TargetTable table, TableWriter writer, Plans.Bound rows) {
        return rows.forEachBatch(writer::delete);
    }
}
