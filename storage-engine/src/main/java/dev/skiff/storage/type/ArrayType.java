package dev.skiff.storage.type;

/**
 * An ordered list of elements. Paimon's VECTOR is one too, as a CHAR is a string: only storing a value checks that it has the
 * length, and no NULL.
 *
 * @param dimension the length of a VECTOR; 0 for an ARRAY
 */
public record ArrayType(DataType element, boolean elementNullable, int dimension) implements ListType {
    public ArrayType(DataType element, boolean elementNullable) {
        this(element, elementNullable, 0);
    }

    public ArrayType(DataType element) {
        this(element, true);
    }

    public boolean isVector() {
        return dimension > 0;
    }

    public ArrayType withElement(DataType newElement) {
        return new ArrayType(newElement, elementNullable, dimension);
    }

    /** The ARRAY that holds a VECTOR's values. */
    public ArrayType ofAnyLength() {
        return new ArrayType(element, elementNullable);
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
        String spelled = Field.spell(element, elementNullable);
        return isVector() ? "VECTOR<" + spelled + ", " + dimension + ">" : "ARRAY<" + spelled + ">";
    }
}
