package dev.skiff.sql.session;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.storage.catalog.TemporaryDatabase;
import java.util.List;

/** The tables and views that a statement writes, which tells whether it stays among the temporary ones. */
final class WrittenNames {
    private WrittenNames() {}

    /** None for a statement that may write anything, or nothing. */
    static List<QualifiedName> of(Statement statement) {
        if (statement instanceof Statement.RowChange change) {
            return List.of(change.target().name());
        } else if (statement instanceof Statement.CreateTable create) {
            return ifTemporary(create.name());
        } else if (statement instanceof Statement.CreateView create) {
            return ifTemporary(create.name());
        } else if (statement instanceof Statement.DropTables drop) {
            return drop.names();
        } else if (statement instanceof Statement.DropViews drop) {
            return drop.names();
        } else if (statement instanceof Statement.AlterTable alter) {
            return List.of(alter.name());
        } else if (statement instanceof Statement.RenameTable rename) {
            return List.of(rename.name());
        }
        return statement instanceof Statement.Analyze analyze ? List.of(analyze.name()) : List.of();
    }

    /** A new name without TEMPORARY is the warehouse's, even if a temporary table has it too. */
    private static List<QualifiedName> ifTemporary(QualifiedName name) {
        return TemporaryDatabase.NAME.equals(name.database()) ? List.of(name) : List.of();
    }
}
