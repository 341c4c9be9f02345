package dev.skiff.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** A JDBC object that wraps nothing, and so unwraps only to the types that it has itself. */
interface SelfWrapper extends Wrapper {
    @Override
    default <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(SqlErrors.notNull(type, "class to unwrap to"))) {
            throw SqlErrors.invalidArgument(
                    "This " + getClass().getSimpleName() + " cannot be unwrapped to " + type.getName());
        }
        return type.cast(this);
    }

    @Override
    default boolean isWrapperFor(@Nullable Class<?> type) {
        return type != null && type.isInstance(this);
    }
}
