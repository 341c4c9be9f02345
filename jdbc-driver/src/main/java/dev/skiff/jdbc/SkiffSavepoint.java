package dev.skiff.jdbc;

import dev.skiff.sql.command.Savepoints;
import dev.skiff.storage.error.ErrorCode;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** A savepoint of the session. As JDBC has it, one with a name does not tell its number. */
record SkiffSavepoint(Savepoints.Mark mark, int id) implements Savepoint {
    static Savepoints.Mark markOf(@Nullable Savepoint savepoint) throws SQLException {
        if (SqlErrors.notNull(savepoint, "savepoint") instanceof SkiffSavepoint own) {
            return own.mark;
        }
        throw SqlErrors.of(ErrorCode.UNKNOWN_SAVEPOINT, "The savepoint is another driver's", null);
    }

    @Override
    public int getSavepointId() throws SQLException {
        if (mark.name() != null) {
            throw SqlErrors.outOfOrder("The savepoint has a name, and so no id");
        }
        return id;
    }

    @Override
    public String getSavepointName() throws SQLException {
        String name = mark.name();
        if (name == null) {
            throw SqlErrors.outOfOrder("The savepoint has an id, and no name");
        }
        return name;
    }
}
