package dev.skiff.sql.command;

import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.schema.ResultColumn;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** A view is stored as text, so its columns are known only by planning it. */
public final class Views {
    private Views() {}

    public static List<ResultColumn> columns(Execution execution, String database, String view) {
        return KeptPlans.compile(selectAll(database, view), new KeptNames(execution), execution.context())
                .columns();
    }

    public static SqlNode selectAll(String database, String name) {
        return Nodes.select(List.of(SqlIdentifier.star(Nodes.NOWHERE)), Nodes.name(database, name), null);
    }
}
