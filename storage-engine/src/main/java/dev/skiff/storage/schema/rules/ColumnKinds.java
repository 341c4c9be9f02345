package dev.skiff.storage.schema.rules;

import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TypeKind;
import java.util.Optional;
import java.util.function.Predicate;

/** The part of the gate that goes by the types of columns. Each method names the first feature that stands in the way. */
final class ColumnKinds {
    private ColumnKinds() {}

    static Optional<String> unreadable(Field column) {
        return first(column, type -> type.kind() == TypeKind.OPAQUE)
                .map(feature -> feature + ", unless that column is left out");
    }

    static Optional<String> unwritable(TableSchema schema) {
        return BlobPacks.unwritable(schema).or(() -> first(schema, type -> type.kind() == TypeKind.OPAQUE));
    }

    private static Optional<String> first(TableSchema schema, Predicate<DataType> refused) {
        for (Field column : schema.rowType().fields()) {
            Optional<String> feature = first(column, refused);
            if (feature.isPresent()) {
                return feature;
            }
        }
        return Optional.empty();
    }

    private static Optional<String> first(Field column, Predicate<DataType> refused) {
        return column.type().find(refused).map(type -> "the " + type + " column '" + column.name() + "'");
    }
}
