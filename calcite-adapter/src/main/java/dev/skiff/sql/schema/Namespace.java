package dev.skiff.sql.schema;

import dev.skiff.sql.expression.Expression;
import dev.skiff.storage.source.Relation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names that one statement can see. Asked twice for one table, it gives the same snapshot. */
public interface Namespace {
    String currentDatabase();

    List<String> databases();

    /** Whether this name, without a database, means one of the session's temporary tables or views. */
    default boolean isTemporary(String name) {
        return false;
    }

    /** The value of a session's variable, or null if there is none. A bare name finds only those that DECLARE has made. */
    default @Nullable Expression variable(String name, boolean onlyDeclared) {
        return null;
    }

    /** The tables and views of a database, for suggesting a name; none if there is no such database. */
    List<String> tables(String database);

    /**
     * Finds a table, a system table such as {@code t$files} or a view, ignoring case.
     *
     * @param hints the pairs of the reference's {@code OPTIONS} hints
     */
    Optional<TableSource> find(String database, String name, Map<String, String> hints);

    /** The columns that Flink computes as {@code PROCTIME()} for a table that was found. */
    default List<String> processingTimes(String database, String table) {
        return List.of();
    }

    /** Tells that the plan was made from the tables' rows, so that it cannot be kept for another run. */
    default void planDependsOnRows() {}

    /** The lower-case names that {@link #tableFunction} knows. */
    default Set<String> tableFunctions() {
        return Set.of();
    }

    /**
     * The rows of a table function, or empty if there is none of that name.
     *
     * @param database where a table that an argument names is looked up, unless that says
     * @param arguments the values of the positional arguments, as scalars
     * @param options the values of the arguments written {@code name => value}, by lower-case name
     */
    default Optional<Relation> tableFunction(
            String database, String name, List<@Nullable Object> arguments, Map<String, @Nullable Object> options) {
        return Optional.empty();
    }

    /** Whether a table function has given a relation that {@linkplain Relation#isConsumed is consumed}. */
    default boolean consumesRows() {
        return false;
    }
}
