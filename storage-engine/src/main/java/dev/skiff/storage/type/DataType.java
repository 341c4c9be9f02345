package dev.skiff.storage.type;

import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The type of a column or expression. Whether a value may be NULL is a property of its holder (a {@link Field}, an
 * array, a map), not of the type. {@code toString} gives the type's SQL spelling.
 */
public sealed interface DataType
        permits SimpleType,
                DecimalType,
                StringType,
                BinaryType,
                TimeType,
                TimestampType,
                ListType,
                RowType,
                VariantType,
                OpaqueType {
    TypeKind kind();

    Layout layout();

    /** The first type that passes the test, of this one and those inside it. */
    default Optional<DataType> find(Predicate<DataType> test) {
        if (test.test(this)) {
            return Optional.of(this);
        }
        if (this instanceof RowType row) {
            for (Field field : row.fields()) {
                Optional<DataType> found = field.type().find(test);
                if (found.isPresent()) {
                    return found;
                }
            }
        }
        return this instanceof ListType list ? list.entryType().find(test) : Optional.empty();
    }

    /** The type with another for each part that is not nested. Names, ids and NOT NULL stay; a VECTOR becomes an ARRAY. */
    default DataType withLeaves(UnaryOperator<DataType> leaf) {
        if (this instanceof RowType row) {
            return new RowType(row.fields().stream()
                    .map(field -> field.withType(field.type().withLeaves(leaf)))
                    .toList());
        } else if (this instanceof ArrayType array) {
            return new ArrayType(array.element().withLeaves(leaf), array.elementNullable());
        } else if (this instanceof MultisetType bag) {
            return new MultisetType(bag.element().withLeaves(leaf), bag.elementNullable());
        } else if (this instanceof MapType map) {
            return new MapType(
                    map.key().withLeaves(leaf), map.keyNullable(), map.value().withLeaves(leaf), map.valueNullable());
        }
        return leaf.apply(this);
    }

    /** Whether the type is of the kind, or has one of it inside. */
    default boolean contains(TypeKind kind) {
        if (this instanceof RowType row) {
            for (Field field : row.fields()) {
                if (field.type().contains(kind)) {
                    return true;
                }
            }
        }
        return kind() == kind
                || (this instanceof ListType list && list.entryType().contains(kind));
    }
}
