package dev.skiff.sql.command;

import dev.skiff.storage.source.Relation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table functions whose arguments are constants, and which give a relation to scan. */
final class TableFunctions {
    /** Checks the arguments of a call, and finds its rows. */
    @FunctionalInterface
    private interface Definition {
        Relation call(
                Execution execution,
                String name,
                List<@Nullable Object> arguments,
                Map<String, @Nullable Object> options);
    }

    private static final Map<String, Definition> BY_NAME = Map.ofEntries(
            Map.entry("changes", ChangeFunctions::changes),
            Map.entry("paimon_incremental_query", ChangeFunctions::incremental),
            Map.entry("paimon_incremental_between_timestamp", ChangeFunctions::incremental),
            Map.entry("paimon_incremental_to_auto_tag", ChangeFunctions::incremental),
            Map.entry("read_jdbc", JdbcFunction::call),
            Map.entry("read_csv", FileFunctions::call),
            Map.entry("read_json", FileFunctions::call),
            Map.entry("read_parquet", FileFunctions::call));

    private TableFunctions() {}

    static Set<String> names() {
        return BY_NAME.keySet();
    }

    /** Empty if there is no function of that lower-case name. */
    static Optional<Relation> call(
            Execution execution, String name, List<@Nullable Object> arguments, Map<String, @Nullable Object> options) {
        return Optional.ofNullable(BY_NAME.get(name))
                .map(function -> function.call(execution, name, arguments, options));
    }
}
