package dev.skiff.sql.command;

import dev.skiff.sql.transfer.jdbc.JdbcRelation;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.source.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table function {@code read_jdbc}. Its errors quote no argument, since any may be a password out of place. */
final class JdbcFunction {
    private static final Set<String> OPTIONS = Set.of("user", "password");

    private JdbcFunction() {}

    static Relation call(
            Execution execution, String name, List<@Nullable Object> arguments, Map<String, @Nullable Object> options) {
        if (!execution.context().settings().jdbcAccess()) {
            throw new SkiffException(
                    ErrorCode.ACCESS_DENIED,
                    name + " reaches outside the warehouse, which needs the connection property jdbcAccess=true");
        }
        Map<String, String> account = new HashMap<>();
        options.forEach((option, value) -> {
            if (!OPTIONS.contains(option) || !(value instanceof String text)) {
                throw usage(name);
            }
            account.put(option, text);
        });
        if (arguments.size() != 2
                || !(arguments.get(0) instanceof String url)
                || !(arguments.get(1) instanceof String tableOrQuery)) {
            throw usage(name);
        }
        return JdbcRelation.open(url, tableOrQuery, account, execution.context());
    }

    private static SkiffException usage(String name) {
        return new SkiffException(
                ErrorCode.INVALID_ARGUMENT,
                name
                        + " takes a JDBC URL, then a table's name or a query, and by name a user and a password, all as text."
                        + " The driver's other properties go into the URL");
    }
}
