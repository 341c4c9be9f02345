package dev.skiff.storage.format.variant;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.VariantType;
import dev.skiff.storage.type.variant.Keys;
import dev.skiff.storage.type.variant.Variant;
import dev.skiff.storage.type.variant.VariantBuilder;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.RowVector;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts variants together from a {@link StoredVariant}, or from those of its columns that were read. */
public final class VariantAssembler {
    private final @Nullable BytesVector metadata;
    private final VariantBuilder builder = new VariantBuilder();
    private int row;

    private VariantAssembler(RowVector stored) {
        metadata = binaries(stored, StoredVariant.METADATA);
    }

    public static BytesVector assemble(RowVector stored) {
        return new VariantAssembler(stored).all(stored);
    }

    private BytesVector all(RowVector stored) {
        Pair whole = new Pair(new byte[0], stored);
        BytesVector.Builder variants = new BytesVector.Builder(VariantType.VARIANT, stored.size());
        for (row = 0; row < stored.size(); row++) {
            if (stored.isNull(row)) {
                variants.appendNull();
            } else if (whole.hasValue(row) && !whole.isTyped(row)) {
                variants.append(whole.value(row));
            } else {
                builder.reset();
                whole.add(row);
                variants.append(builder.view());
            }
        }
        return variants.build();
    }

    private static @Nullable FlatVector field(RowVector pair, String name) {
        int position = ((RowType) pair.type()).indexOf(name);
        return position < 0 ? null : pair.field(position);
    }

    private static @Nullable BytesVector binaries(RowVector pair, String name) {
        FlatVector field = field(pair, name);
        Corruption.check(field == null || field instanceof BytesVector, "a VARIANT's binaries have another type");
        return (BytesVector) field;
    }

    /** The columns of the whole, of one field of an object, or of an array's elements. */
    private final class Pair {
        private final byte[] name;
        private final @Nullable BytesVector values;
        private final @Nullable FlatVector typed;
        private final List<Pair> members = new ArrayList<>();

        Pair(byte[] name, FlatVector stored) {
            Corruption.check(stored instanceof RowVector, "a member of a shredded VARIANT is not a group");
            this.name = name;
            values = binaries((RowVector) stored, StoredVariant.VALUE);
            typed = field((RowVector) stored, StoredVariant.TYPED_VALUE);
            if (typed instanceof RowVector object) {
                for (String field : ((RowType) object.type()).names()) {
                    members.add(new Pair(field.getBytes(StandardCharsets.UTF_8), object.field(members.size())));
                }
            } else if (typed instanceof ListVector array) {
                members.add(new Pair(name, array.entries()));
            }
        }

        boolean hasValue(int at) {
            return values != null && !values.isNull(at);
        }

        boolean isTyped(int at) {
            return typed != null && !typed.isNull(at);
        }

        Variant value(int at) {
            BytesVector names = metadata;
            if (names == null || names.isNull(row)) {
                throw new Corruption("a VARIANT has no metadata");
            }
            BytesVector bytes = Objects.requireNonNull(values);
            Keys keys = new Keys(names.data(), names.start(row), names.end(row));
            return new Variant(keys, bytes.data(), bytes.start(at), bytes.end(at));
        }

        void add(int at) {
            if (!isTyped(at)) {
                if (hasValue(at)) {
                    builder.add(value(at));
                } else {
                    builder.addNull();
                }
            } else if (typed instanceof RowVector) {
                addObject(at);
            } else if (typed instanceof ListVector array) {
                VariantBuilder.Opened opened = builder.open();
                for (int element = array.start(at); element < array.end(at); element++) {
                    builder.element();
                    members.get(0).add(element);
                }
                builder.endArray(opened);
            } else {
                addScalar(Objects.requireNonNull(typed), at);
            }
        }

        private void addObject(int at) {
            VariantBuilder.Opened opened = builder.open();
            if (hasValue(at)) {
                Variant rest = value(at);
                Corruption.check(rest.kind() == Variant.Kind.OBJECT, "the rest of a shredded object is no object");
                for (int position = 0, size = rest.size(); position < size; position++) {
                    builder.field(rest.nameBytes(position));
                    builder.add(rest.member(position));
                }
            }
            for (Pair field : members) {
                if (field.isTyped(at) || field.hasValue(at)) {
                    builder.field(field.name);
                    field.add(at);
                }
            }
            builder.endObject(opened);
        }

        private void addScalar(FlatVector scalars, int at) {
            TypeKind kind = scalars.type().kind();
            if (scalars instanceof BytesVector bytes && kind == TypeKind.STRING) {
                builder.addString(bytes.data(), bytes.start(at), bytes.length(at));
            } else if (scalars instanceof BytesVector bytes && kind == TypeKind.BINARY) {
                builder.addBinary(bytes.data(), bytes.start(at), bytes.length(at));
            } else if (kind.isInteger()) {
                builder.addInteger(scalars instanceof IntVector ints ? ints.get(at) : ((LongVector) scalars).get(at));
            } else if (scalars instanceof LongVector micros && kind.isTimestamp()) {
                builder.addTimestamp(micros.get(at), kind == TypeKind.TIMESTAMP_LTZ);
            } else {
                switch (kind) {
                    case BOOLEAN -> builder.addBoolean(((BooleanVector) scalars).get(at));
                    case FLOAT -> builder.addFloat((float) ((DoubleVector) scalars).get(at));
                    case DOUBLE -> builder.addDouble(((DoubleVector) scalars).get(at));
                    case DECIMAL -> builder.addDecimal((BigDecimal) Objects.requireNonNull(scalars.getObject(at)));
                    case DATE -> builder.addDate(((IntVector) scalars).get(at));
                    default ->
                        throw new SkiffException(
                                ErrorCode.UNSUPPORTED,
                                "A VARIANT that is shredded into a " + scalars.type() + " is not supported");
                }
            }
        }
    }
}
