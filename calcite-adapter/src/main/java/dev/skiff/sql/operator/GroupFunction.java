package dev.skiff.sql.operator;

import dev.skiff.storage.type.DataType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A function of many rows: an aggregate, or one that needs OVER. */
public sealed interface GroupFunction permits AggregateFunction, ComposedAggregate, WindowFunction {
    /** What a user needs to know about a function. The first name is the main one; all are in lower case. */
    record Declaration(List<String> names, String parameters, int minArguments, int maxArguments, String doc) {
        /** Names are separated by spaces and parameters by commas; a parameter in brackets is optional. */
        static Declaration of(String names, String parameters, String doc) {
            List<String> each = parameters.isEmpty() ? List.of() : List.of(parameters.split(", ", -1));
            int required =
                    (int) each.stream().filter(name -> !name.startsWith("[")).count();
            return new Declaration(
                    List.of(names.split(" ", -1)),
                    parameters,
                    required,
                    each.contains("[...]") ? Integer.MAX_VALUE : each.size(),
                    doc);
        }

        public String name() {
            return names.get(0);
        }

        public String signature(String spelling) {
            return spelling + "(" + parameters + ")";
        }

        public List<String> parameterNames() {
            return List.of(parameters.replaceAll("[\\[\\]]", "").split(", ", -1));
        }

        public boolean takes(int count) {
            return count >= minArguments && count <= maxArguments;
        }

        /** Says that the function cannot take so many arguments. */
        public String refusal(String spelling, int count) {
            return "The function " + signature(spelling) + " cannot take " + count
                    + (count == 1 ? " argument" : " arguments");
        }
    }

    /**
     * A function for particular types.
     *
     * @param argumentTypes the types that the caller must cast the arguments to
     */
    record Bound(GroupFunction function, List<DataType> argumentTypes, DataType resultType) {
        public Bound {
            argumentTypes = List.copyOf(argumentTypes);
        }

        @Override
        public String toString() {
            return function.declaration().name();
        }
    }

    /** The aggregates, and then the functions that need OVER. */
    static List<GroupFunction> all() {
        return Stream.<GroupFunction[]>of(
                        AggregateFunction.values(), ComposedAggregate.values(), WindowFunction.values())
                .flatMap(Stream::of)
                .toList();
    }

    /** The function with this name or alias, in any case. */
    static Optional<GroupFunction> find(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        Stream<GroupFunction> candidates = ComposedAggregate.NAMES.contains(" " + lower + " ")
                ? Stream.of(ComposedAggregate.values())
                : Stream.concat(Stream.of(AggregateFunction.values()), Stream.of(WindowFunction.values()));
        return candidates
                .filter(function -> function.declaration().names().contains(lower))
                .findFirst();
    }

    Declaration declaration();

    /** Fails with a message for the user if the function does not take such arguments. */
    default Bound bind(List<DataType> argumentTypes) {
        return bind(declaration().name(), argumentTypes);
    }

    /** The same, with the name that the user wrote in any message. */
    default Bound bind(String spelling, List<DataType> argumentTypes) {
        return GroupFunctionTypes.bind(this, spelling, argumentTypes);
    }

    /** Whether it is a {@link ComposedAggregate}. Unlike {@code instanceof}, this loads no class. */
    default boolean isComposed() {
        return false;
    }

    /** Whether the result can be NULL. */
    boolean nullable();
}
