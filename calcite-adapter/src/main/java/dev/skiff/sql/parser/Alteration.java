package dev.skiff.sql.parser;

import dev.skiff.sql.parser.Statement.Column;
import dev.skiff.storage.schema.evolution.SchemaChange.Position;
import dev.skiff.storage.type.DataType;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** One change that ALTER TABLE or COMMENT ON asks for. A path names a column, and then fields inside it. */
public sealed interface Alteration {
    /** Adds a column to the table, or with a parent path a field to a ROW. */
    record AddColumn(List<String> parent, Column column, Position position, boolean ifNotExists)
            implements Alteration {}

    record DropColumn(List<String> path, boolean ifExists) implements Alteration {}

    record RenameColumn(List<String> path, String newName) implements Alteration {}

    record SetType(List<String> path, DataType type) implements Alteration {}

    /** A redefinition that omits NOT NULL is not {@code explicit}, and leaves a key column as it must be. */
    record SetNullable(List<String> path, boolean nullable, boolean explicit) implements Alteration {}

    record SetDefault(List<String> path, @Nullable SqlNode value) implements Alteration {}

    record SetColumnComment(List<String> path, @Nullable String comment) implements Alteration {}

    record MoveColumn(List<String> path, Position position) implements Alteration {}

    record SetComment(@Nullable String comment) implements Alteration {}

    record SetOptions(Map<String, String> options) implements Alteration {}

    record ResetOptions(List<String> keys) implements Alteration {}
}
