package dev.skiff.storage.type;

/** An ordered list of elements. */
public record ArrayType(DataType element, boolean elementNullable) implements ListType {
    public ArrayType(DataType element) {
        this(element, true);
    }

    @Override
    public TypeKind kind() {
        return TypeKind.ARRAY;
    }

    @Override
    public DataType entryType() {
        return element;
    }

    @Override
    public String toString() {
        return "ARRAY<" + Field.spell(element, elementNullable) + ">";
    }
}
