package dev.skiff.storage.type;

import java.util.Optional;
import java.util.function.Predicate;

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
