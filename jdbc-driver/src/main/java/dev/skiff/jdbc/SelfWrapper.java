package dev.skiff.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that wraps nothing, and so unwraps only to the types that it has itself. */
interface SelfWrapper extends Wrapper {
    @Override
    default <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw SqlErrors.invalidArgument(
                    "This " + getClass().getSimpleName() + " cannot be unwrapped to " + type.getName());
        }
        return type.cast(this);
    }

    @Override
    default boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
