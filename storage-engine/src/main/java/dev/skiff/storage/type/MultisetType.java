package dev.skiff.storage.type;

/** A bag of elements, held as a map from each element to the number of times that it occurs. */
public record MultisetType(DataType element, boolean elementNullable) implements ListType {
    @Override
    public TypeKind kind() {
        return TypeKind.MULTISET;
    }

    @Override
    public RowType entryType() {
        return RowType.of(new Field("key", element, elementNullable), new Field("value", SimpleType.INT, false));
    }

    @Override
    public String toString() {
        return "MULTISET<" + Field.spell(element, elementNullable) + ">";
    }
}
