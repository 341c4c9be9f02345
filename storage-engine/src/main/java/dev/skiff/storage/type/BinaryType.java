package dev.skiff.storage.type;

/** At most {@code length} bytes. BINARY ({@code fixed}) differs from VARBINARY only in name: nothing is padded. */
public record BinaryType(int length, boolean fixed) implements DataType {
    public static final BinaryType BYTES = new BinaryType(Integer.MAX_VALUE, false);

    @Override
    public TypeKind kind() {
        return TypeKind.BINARY;
    }

    @Override
    public Layout layout() {
        return Layout.BYTES;
    }

    @Override
    public String toString() {
        return equals(BYTES) ? "BYTES" : (fixed ? "BINARY(" : "VARBINARY(") + length + ")";
    }
}
