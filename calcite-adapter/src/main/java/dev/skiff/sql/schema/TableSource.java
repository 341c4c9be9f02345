package dev.skiff.sql.schema;

import dev.skiff.storage.source.Relation;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;

/** What a name in FROM stands for. Its database and name are spelled as the warehouse has them. */
public sealed interface TableSource {
    String database();

    String name();

    /**
     * Rows that can be scanned. The planner learns their key from the relation's statistics.
     *
     * @param hiddenColumns the columns that {@code *} leaves out, which are the last
     */
    record Table(String database, String name, Relation relation, Set<String> hiddenColumns) implements TableSource {}

    /**
     * A stored query.
     *
     * @param query parses the text
     * @param defaultDatabase where the query's unqualified names are looked up
     * @param columnNames names for the query's columns, or none to keep its own
     */
    record View(String database, String name, Supplier<SqlNode> query, String defaultDatabase, List<String> columnNames)
            implements TableSource {}
}
