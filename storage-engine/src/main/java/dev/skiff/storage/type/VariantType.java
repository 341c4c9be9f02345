package dev.skiff.storage.type;

import java.util.List;

/**
 * A value of any shape, much like JSON with more kinds of scalar.
 *
 * @param parts empty but in what is asked of a file. There each is a path of keys, and the reader may leave out whatever none of them
 *     leads into. Its vectors are of the type {@link #VARIANT} all the same
 */
public record VariantType(List<List<String>> parts) implements DataType {
    public static final VariantType VARIANT = new VariantType(List.of());

    public VariantType {
        parts = List.copyOf(parts);
    }

    @Override
    public TypeKind kind() {
        return TypeKind.VARIANT;
    }

    @Override
    public Layout layout() {
        return Layout.BYTES;
    }

    @Override
    public String toString() {
        return "VARIANT";
    }
}
