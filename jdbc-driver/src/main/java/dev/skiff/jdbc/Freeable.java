package dev.skiff.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The content of an Array, Blob or Clob, which its user may give up. */
abstract class Freeable<T> {
    private @Nullable T content;

    Freeable(T content) {
        this.content = content;
    }

    public final void free() {
        content = null;
    }

    final T content() throws SQLException {
        if (content == null) {
            throw SqlErrors.outOfOrder("The value has been freed");
        }
        return content;
    }

    String text(T held) {
        return super.toString();
    }

    @Override
    public final String toString() {
        return content == null ? "(freed)" : text(content);
    }
}
