package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.schema.TableName;
import java.util.List;

/** The tables that {@code 'db.t'}, {@code 'db.*'} or {@code '*'} stands for. */
final class TablePattern {
    private static final String ANY = "*";

    private TablePattern() {}

    /** Their exact names, sorted. A table or database that is named must exist. Views and branches match no star. */
    static List<QualifiedName> match(String pattern, Execution execution) {
        QualifiedName name = ProcedureCall.tableName(pattern);
        if (!name.name().equals(ANY)) {
            TableName exact = execution.tableName(name);
            return List.of(new QualifiedName(exact.database(), exact.table()));
        }
        return databases(name, execution).stream()
                .flatMap(database ->
                        execution.catalog().tables(database).stream().map(table -> new QualifiedName(database, table)))
                .toList();
    }

    private static List<String> databases(QualifiedName name, Execution execution) {
        String database = name.database();
        return database == null || database.equals(ANY)
                ? execution.catalog().databases()
                : List.of(Execution.existingDatabase(execution.catalog(), database));
    }
}
