package dev.skiff.storage.type;

/** Text of at most {@code length} code points. A CHAR ({@code fixed}) is written padded with spaces, and read as it is stored. */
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
