package dev.skiff.sql.function.core;

import dev.skiff.storage.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an argument before any row is read. A parameter whose type is still open has the type NULL.
 *
 * @param constant the scalar, if the argument is a literal other than NULL
 */
public record Argument(DataType type, @Nullable Object constant) {
    public Argument(DataType type) {
        this(type, null);
    }
}
