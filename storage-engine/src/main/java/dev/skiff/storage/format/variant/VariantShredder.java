package dev.skiff.storage.format.variant;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.variant.Variant;
import dev.skiff.storage.type.variant.VariantBuilder;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes variants apart into a {@link StoredVariant}. A number goes to any exact type that holds its value. */
public final class VariantShredder {
    private final RowVector.Builder pairs;
    private final BytesVector.Builder values;
    private final @Nullable VectorBuilder typed;
    private final List<VariantShredder> members = new ArrayList<>();
    private final List<byte[]> names = new ArrayList<>();
    private final VariantBuilder rest;

    private VariantShredder(RowVector.Builder pairs, VariantBuilder rest) {
        RowType type = (RowType) pairs.type();
        int typedPosition = type.indexOf(StoredVariant.TYPED_VALUE);
        this.pairs = pairs;
        this.rest = rest;
        values = (BytesVector.Builder) pairs.field(type.indexOf(StoredVariant.VALUE));
        typed = typedPosition < 0 ? null : pairs.field(typedPosition);
        if (typed instanceof RowVector.Builder object) {
            for (String name : ((RowType) object.type()).names()) {
                members.add(new VariantShredder((RowVector.Builder) object.field(names.size()), rest));
                names.add(name.getBytes(StandardCharsets.UTF_8));
            }
        } else if (typed instanceof ListVector.Builder array) {
            members.add(new VariantShredder((RowVector.Builder) array.entries(), rest));
        }
    }

    public static RowVector shred(BytesVector variants, RowType stored) {
        RowVector.Builder rows = new RowVector.Builder(stored, variants.size());
        BytesVector.Builder metadata = (BytesVector.Builder) rows.field(stored.indexOf(StoredVariant.METADATA));
        VariantShredder whole = new VariantShredder(rows, new VariantBuilder());
        for (int row = 0; row < variants.size(); row++) {
            if (variants.isNull(row)) {
                rows.appendNull();
            } else {
                Variant value = variants.getVariant(row);
                metadata.append(variants.data(), variants.start(row), value.start() - variants.start(row));
                whole.add(value);
            }
        }
        return rows.build();
    }

    /** Null stands for a field that its object lacks. */
    private void add(@Nullable Variant value) {
        Variant untyped = value;
        if (value != null && value.kind() == Variant.Kind.OBJECT && typed instanceof RowVector.Builder object) {
            untyped = addFields(value);
            object.endValue();
        } else if (value != null && value.kind() == Variant.Kind.ARRAY && typed instanceof ListVector.Builder array) {
            for (int position = 0, size = value.size(); position < size; position++) {
                members.get(0).add(value.member(position));
            }
            array.endValue();
            untyped = null;
        } else if (typed != null) {
            if (value != null && addScalar(value, typed)) {
                untyped = null;
            } else {
                typed.appendNull();
            }
        }
        if (untyped == null) {
            values.appendNull();
        } else {
            values.append(untyped.bytes(), untyped.start(), untyped.end() - untyped.start());
        }
        pairs.endValue();
    }

    /** Returns an object of the fields that have no columns, if there are any. */
    private @Nullable Variant addFields(Variant object) {
        BitSet shredded = new BitSet();
        for (int i = 0; i < members.size(); i++) {
            int position = object.find(names.get(i));
            members.get(i).add(position < 0 ? null : object.member(position));
            if (position >= 0) {
                shredded.set(position);
            }
        }
        if (shredded.cardinality() == object.size()) {
            return null;
        }
        rest.reset();
        return rest.someFields(object, position -> !shredded.get(position));
    }

    private static boolean addScalar(Variant value, VectorBuilder typed) {
        Variant.Kind kind = value.kind();
        DataType type = typed.type();
        if (kind == Variant.Kind.INTEGER && type.kind().isInteger()) {
            return addInteger(value.longValue(), typed);
        }
        if (kind == Variant.Kind.INTEGER || kind == Variant.Kind.DECIMAL) {
            return addExact(value.decimalValue(), typed);
        }
        boolean fits = switch (type.kind()) {
            case BOOLEAN -> kind == Variant.Kind.BOOLEAN;
            case FLOAT -> kind == Variant.Kind.FLOAT;
            case DOUBLE -> kind == Variant.Kind.DOUBLE;
            case STRING -> kind == Variant.Kind.STRING;
            case BINARY -> kind == Variant.Kind.BINARY;
            default -> false;
        };
        if (fits && typed instanceof BytesVector.Builder bytes) {
            bytes.append(value.bytes(), value.contentStart(), value.end() - value.contentStart());
        } else if (fits) {
            typed.appendObject(value.scalar());
        }
        return fits;
    }

    private static boolean addExact(BigDecimal number, VectorBuilder typed) {
        if (typed.type() instanceof DecimalType decimal
                && number.scale() <= decimal.scale()
                && number.setScale(decimal.scale()).precision() <= decimal.precision()) {
            typed.appendObject(number.setScale(decimal.scale()));
            return true;
        }
        return typed.type().kind().isInteger()
                && number.scale() == 0
                && number.unscaledValue().bitLength() < Long.SIZE
                && addInteger(number.longValue(), typed);
    }

    private static boolean addInteger(long number, VectorBuilder typed) {
        if (typed instanceof LongVector.Builder longs) {
            longs.append(number);
            return true;
        }
        TypeKind kind = typed.type().kind();
        int narrowed =
                kind == TypeKind.TINYINT ? (byte) number : kind == TypeKind.SMALLINT ? (short) number : (int) number;
        if (narrowed == number) {
            ((IntVector.Builder) typed).append(narrowed);
        }
        return narrowed == number;
    }
}
