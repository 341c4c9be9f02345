package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of ALTER TABLE. A path names a column and then fields of ROWs inside it, ignoring case; {@code element} and
 * {@code value} lead into arrays and maps.
 */
public sealed interface SchemaChange {
    /** Where a column goes among its siblings. */
    sealed interface Position {
        record First() implements Position {}

        record Last() implements Position {}

        record After(String sibling) implements Position {}
    }

    /** Adds a column or, if {@code parent} is not empty, a field of the ROW at that path. */
    record AddColumn(List<String> parent, Field column, Position position) implements SchemaChange {}

    record DropColumn(List<String> path) implements SchemaChange {}

    record RenameColumn(List<String> path, String newName) implements SchemaChange {}

    /** The fields of a ROW keep their values by name; those that the new type lacks are dropped. */
    record ChangeType(List<String> path, DataType type) implements SchemaChange {}

    record ChangeNullability(List<String> path, boolean nullable) implements SchemaChange {}

    record MoveColumn(List<String> path, Position position) implements SchemaChange {}

    record SetColumnComment(List<String> path, @Nullable String comment) implements SchemaChange {}

    /** Takes the text of a literal, as Paimon stores it, or null for no default. */
    record SetDefault(List<String> path, @Nullable String literal) implements SchemaChange {}

    record SetComment(@Nullable String comment) implements SchemaChange {}

    record SetOption(String key, String value) implements SchemaChange {}

    record RemoveOption(String key) implements SchemaChange {}
}
