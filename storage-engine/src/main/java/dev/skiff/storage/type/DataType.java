package dev.skiff.storage.type;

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
                OpaqueType {
    TypeKind kind();

    Layout layout();
}
