package dev.skiff.storage.type;

/** Text of at most {@code length} code points. CHAR ({@code fixed}) differs from VARCHAR only in name: nothing is padded. */
public record StringType(int length, boolean fixed) implements DataType {
    public static final StringType STRING = new StringType(Integer.MAX_VALUE, false);

    @Override
    public TypeKind kind() {
        return TypeKind.STRING;
    }

    @Override
    public Layout layout() {
        return Layout.BYTES;
    }

    @Override
    public String toString() {
        return equals(STRING) ? "STRING" : (fixed ? "CHAR(" : "VARCHAR(") + length + ")";
    }
}
