package dev.skiff.sql.command;

import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.catalog.View;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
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

    /** The view's query, read in the dialect that it was written in. */
    static SqlNode query(View view) {
        Dialect dialect = Dialect.find(view.dialect())
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The view " + view.name() + " is written in the SQL of " + view.dialect()
                                + ", which may mean something else here."
                                + " SHOW CREATE VIEW gives its text, from which you can make a view of Skiff's"));
        return SqlParser.parseQuery(view.sql(), dialect);
    }

    public static SqlNode selectAll(String database, String name) {
        return Nodes.select(List.of(SqlIdentifier.star(Nodes.NOWHERE)), Nodes.name(database, name), null);
    }
}
