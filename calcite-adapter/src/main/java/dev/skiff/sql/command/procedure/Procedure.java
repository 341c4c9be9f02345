package dev.skiff.sql.command.procedure;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.StringType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A procedure of the database {@code sys}: what it takes, what it returns, and its work. {@link Procedures} has them all.
 *
 * @param parameters with Flink's names and in its order, and then any that only Spark has; those that may be NULL may be
 *     left out
 * @param aliases the parameters' names by the other names that Spark has for them
 * @param repeats whether the last parameter takes any number of arguments, which the call has with semicolons between them
 */
public record Procedure(
        String sqlName,
        String description,
        List<Field> parameters,
        Map<String, String> aliases,
        List<Field> results,
        boolean repeats,
        Effect effect,
        Body body) {
    public static final String DATABASE = "sys";

    /** How a session runs it. */
    public enum Effect {
        /** On any connection. */
        READS,
        /** At once, outside any transaction. */
        ALTERS,
        /** As an INSERT or DELETE: in the open transaction, or in one of its own. */
        CHANGES_ROWS
    }

    /** Does the work, and returns rows of the procedure's results. */
    @FunctionalInterface
    interface Body {
        List<? extends List<? extends @Nullable Object>> run(ProcedureCall call);
    }

    static Builder named(String name, String description) {
        return new Builder(name, description);
    }

    /** Starts a procedure whose first parameter is {@code table}. */
    static Builder onTable(String name, String description) {
        return named(name, description).required("table");
    }

    /** Takes the parameters in their order, then the results, and ends with the work. Text is the type unless one is given. */
    static final class Builder {
        private final String name;
        private final String description;
        private final List<Field> parameters = new ArrayList<>();
        private final Map<String, String> aliases = new HashMap<>();
        private final List<Field> results = new ArrayList<>();
        private boolean repeats;
        private Effect effect = Effect.ALTERS;

        private Builder(String name, String description) {
            this.name = name;
            this.description = description;
        }

        Builder required(String parameter) {
            return required(parameter, StringType.STRING);
        }

        Builder required(String parameter, DataType type) {
            parameters.add(new Field(parameter, type, false));
            return this;
        }

        Builder optional(String parameter) {
            return optional(parameter, StringType.STRING);
        }

        Builder optional(String parameter, DataType type) {
            parameters.add(new Field(parameter, type));
            return this;
        }

        /** Gives the last parameter another name. */
        Builder alias(String other) {
            aliases.put(other, parameters.get(parameters.size() - 1).name());
            return this;
        }

        /** Adds a column of the result that is never NULL. */
        Builder returns(String column, DataType type) {
            results.add(new Field(column, type, false));
            return this;
        }

        Builder returnsNullable(String column, DataType type) {
            results.add(new Field(column, type));
            return this;
        }

        /** Lets a read-only connection call it. */
        Builder onlyReads() {
            effect = Effect.READS;
            return this;
        }

        Builder changesRows() {
            effect = Effect.CHANGES_ROWS;
            return this;
        }

        Builder repeats() {
            repeats = true;
            return this;
        }

        Procedure rows(Body body) {
            return new Procedure(
                    name,
                    description,
                    List.copyOf(parameters),
                    Map.copyOf(aliases),
                    List.copyOf(results),
                    repeats,
                    effect,
                    body);
        }

        Procedure row(Function<ProcedureCall, List<? extends @Nullable Object>> body) {
            return rows(call -> List.of(body.apply(call)));
        }

        /** For a procedure that returns only the word "Success", as most of Flink's do. */
        Procedure does(Consumer<ProcedureCall> work) {
            return returns("result", StringType.STRING).row(call -> {
                work.accept(call);
                return List.of("Success");
            });
        }
    }
}
