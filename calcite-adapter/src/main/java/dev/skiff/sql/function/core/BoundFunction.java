package dev.skiff.sql.function.core;

import dev.skiff.storage.type.DataType;
import java.util.List;
import java.util.Objects;

/**
 * A function as it applies to arguments of known types. The name and the types decide the kernel, and so equality.
 *
 * @param name the function's first name, whichever spelling the call used
 * @param spelling the name that the call used, for messages
 * @param argumentTypes the types that the arguments must be cast to
 * @param strict whether a NULL in any argument makes the result NULL
 */
public record BoundFunction(
        String name,
        String spelling,
        List<DataType> argumentTypes,
        DataType resultType,
        boolean strict,
        Volatility volatility,
        Kernel kernel) {
    public BoundFunction {
        argumentTypes = List.copyOf(argumentTypes);
    }

    /** One that no user has called by name. */
    public BoundFunction(
            String name,
            List<DataType> argumentTypes,
            DataType resultType,
            boolean strict,
            Volatility volatility,
            Kernel kernel) {
        this(name, name, argumentTypes, resultType, strict, volatility, kernel);
    }

    /** The same function, under another name in messages. */
    public BoundFunction spelled(String newSpelling) {
        return new BoundFunction(name, newSpelling, argumentTypes, resultType, strict, volatility, kernel);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof BoundFunction that
                && name.equals(that.name)
                && argumentTypes.equals(that.argumentTypes)
                && resultType.equals(that.resultType);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, resultType.kind());
    }

    @Override
    public String toString() {
        return name + argumentTypes + " " + resultType;
    }
}
