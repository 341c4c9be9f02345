package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.schema.Namespace;
import dev.skiff.storage.type.StringType;
import org.jspecify.annotations.Nullable;

/** The functions without arguments that describe the connection, and so are constants of a plan. */
final class SessionFunctions {
    private SessionFunctions() {}

    /** Null if there is no such function. */
    static @Nullable Expression value(String name, Namespace namespace) {
        return switch (name) {
            case "current_schema", "current_database", "schema", "database" ->
                Expressions.literal(namespace.currentDatabase());
            case "current_catalog" -> Expressions.literal(StringType.STRING, null);
            case "current_user", "session_user", "system_user", "user" ->
                Expressions.literal(System.getProperty("user.name", ""));
            case "version" -> Expressions.literal(version());
            default -> null;
        };
    }

    private static String version() {
        String version = SessionFunctions.class.getPackage().getImplementationVersion();
        return version == null ? "Skiff" : "Skiff " + version;
    }
}
