package dev.skiff.storage.type;

/**
 * A Paimon type that Skiff can list but not read, such as GEOMETRY.
 *
 * @param json the type as the schema file has it, so that a later schema can repeat it
 */
public record OpaqueType(String name, String json) implements DataType {
    @Override
    public TypeKind kind() {
        return TypeKind.OPAQUE;
    }

    @Override
    public Layout layout() {
        return Layout.BYTES;
    }

    @Override
    public String toString() {
        return name;
    }
}
