package dev.skiff.sql.function.nested;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Keys that order arrays and rows as Spark and Flink do, where a NULL inside them is the least value and not the greatest. In a
 * key each element and field is a pair: whether it is there, and then its own key. No value is copied.
 */
public final class NullsLeast {
    private static final String PRESENT = "$present";

    private NullsLeast() {}

    public static BoundFunction toKey(Binding call) {
        return bind(call, NullsLeast::key);
    }

    /** Also takes an element of an array's key. */
    public static BoundFunction fromKey(Binding call) {
        return bind(call, NullsLeast::value);
    }

    private static BoundFunction bind(Binding call, UnaryOperator<FlatVector> change) {
        return call.returns(
                        change.apply(VectorBuilder.of(call.type(0), 0).build()).type())
                .seesNulls()
                .kernel(invocation -> change.apply(invocation.expanded(0).slice(0, invocation.size())));
    }

    private static FlatVector key(FlatVector values) {
        return withParts(values, NullsLeast::pair);
    }

    private static FlatVector pair(FlatVector part) {
        long[] validity = part.validity();
        FlatVector present = new BooleanVector(validity == null ? Bits.all(part.size()) : validity, null, part.size());
        FlatVector key = key(part);
        RowType type = RowType.of(new Field(PRESENT, SimpleType.BOOLEAN), new Field("key", key.type()));
        return new RowVector(type, List.of(present, key), null, part.size());
    }

    private static FlatVector value(FlatVector keys) {
        return keys instanceof RowVector pair && ((RowType) pair.type()).names().contains(PRESENT)
                ? value(pair.extract(1))
                : withParts(keys, NullsLeast::value);
    }

    private static FlatVector withParts(FlatVector whole, UnaryOperator<FlatVector> change) {
        if (whole instanceof ListVector lists && whole.type().kind() == TypeKind.ARRAY) {
            FlatVector elements = change.apply(lists.entries());
            return new ListVector(
                    new ArrayType(elements.type()), elements, lists.offsets(), whole.validity(), whole.size());
        }
        if (whole instanceof RowVector rows && whole.type() instanceof RowType type) {
            List<FlatVector> parts = rows.fields().stream().map(change).toList();
            List<Field> fields = IntStream.range(0, parts.size())
                    .mapToObj(i -> new Field(type.field(i).name(), parts.get(i).type()))
                    .toList();
            return new RowVector(new RowType(fields), parts, whole.validity(), whole.size());
        }
        return whole;
    }
}
