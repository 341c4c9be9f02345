package dev.skiff.storage.type;

/** A time of day with {@code precision} digits after the second. Paimon's files keep only milliseconds. */
public record TimeType(int precision) implements DataType {
    @Override
    public TypeKind kind() {
        return TypeKind.TIME;
    }

    @Override
    public Layout layout() {
        return Layout.LONG;
    }

    @Override
    public String toString() {
        return "TIME(" + precision + ")";
    }
}
