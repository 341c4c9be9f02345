package dev.skiff.storage.doctor;

import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.snapshot.TableHandle;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells the statements that findings recommend for one branch of a table. */
record Cures(TableHandle store) {
    /** A call with the table and then the given arguments, which are SQL already. */
    String call(String procedure, String... arguments) {
        TableName name = name();
        boolean plain = (name.database() + name.table()).matches("[\\w$]+");
        return Stream.concat(Stream.of(text(plain ? name.toString() : table(""))), Stream.of(arguments))
                .collect(Collectors.joining(", ", "CALL sys." + procedure + "(", ")"));
    }

    /** None if the catalog removes old files itself. */
    @Nullable
    String cleaning(String procedure, String... arguments) {
        return store.history().upkeep().isPresent() ? call(procedure, arguments) : null;
    }

    /** None for a name with a comma, which the procedure would take for two. */
    @Nullable
    String deleting(String procedure, String name) {
        return name.contains(",") ? null : call(procedure, text(name));
    }

    String alter(String change) {
        return "ALTER TABLE " + table("") + " " + change;
    }

    /** The table's name, or with a suffix that of a new table beside it. */
    String table(String suffix) {
        TableName name = suffix.isEmpty() ? name() : store.name();
        return identifier(name.database()) + "." + identifier(name.table() + suffix);
    }

    static String text(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    private TableName name() {
        return store.name().onBranch(store.paths().branch());
    }

    private static String identifier(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
