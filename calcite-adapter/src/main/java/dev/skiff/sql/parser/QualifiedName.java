package dev.skiff.sql.parser;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The name of a table, view or procedure as it was written. */
public record QualifiedName(@Nullable String database, String name) {
    /** What may stand before the name of a temporary table, as in DuckDB. */
    public static final String TEMP = "temp";

    /** A variable's path without Spark's {@code session} or {@code system.session} before it. */
    public static List<String> withoutSession(List<String> path) {
        int session = path.get(0).equalsIgnoreCase("system") ? 1 : 0;
        return path.size() > session + 1 && path.get(session).equalsIgnoreCase("session")
                ? path.subList(session + 1, path.size())
                : path;
    }

    @Override
    public String toString() {
        return database == null ? name : database + "." + name;
    }
}
