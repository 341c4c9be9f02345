package dev.skiff.storage.read.cast;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.evolution.TypeChanges;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/**
 * Brings stored values to the type that their column has now, as Paimon does when it reads an old file. These are not
 * SQL's casts: numbers wrap as in Java, a decimal that does not fit is NULL, and text is cut to length. The fields of a
 * ROW are matched by id.
 */
public final class StoredCasts {
    private StoredCasts() {}

    /** Converts the values to the column's type, with {@code zone} between instants and wall-clock readings. */
    public static Vector cast(Vector values, Field column, ZoneId zone) {
        if (values.type().equals(column.type())) {
            return values;
        }
        if (values instanceof ConstantVector constant) {
            return new ConstantVector(convert(constant.value(), column.type(), column.name(), zone), values.size());
        }
        return keepsValues(values.type(), column.type())
                ? values.withType(column.type())
                : convert(values.flatten(), column.type(), column.name(), zone);
    }

    /** Whether every value of the first type is, in memory, the same value of the second. */
    static boolean keepsValues(DataType from, DataType to) {
        if (from.layout() != to.layout()) {
            return false;
        }
        if (from instanceof StringType text && to instanceof StringType wider) {
            return !wider.fixed() && text.length() <= wider.length();
        }
        if (from instanceof DecimalType decimal && to instanceof DecimalType wider) {
            return decimal.scale() == wider.scale() && decimal.precision() <= wider.precision();
        }
        return (from.kind().isInteger() && to.kind() == TypeKind.INT)
                || (from.kind() == TypeKind.TINYINT && to.kind() == TypeKind.SMALLINT)
                || (from.kind() == TypeKind.FLOAT && to.kind() == TypeKind.DOUBLE);
    }

    private static FlatVector convert(FlatVector values, DataType to, String column, ZoneId zone) {
        DataType from = values.type();
        if (from.equals(to) || keepsValues(from, to)) {
            return values.withType(to);
        }
        if (values instanceof RowVector rows && to instanceof RowType rowType) {
            return convertRows(rows, rowType, column, zone);
        }
        if (values instanceof ListVector lists && from.kind() == to.kind()) {
            return convertLists(lists, (ListType) to, column, zone);
        }
        if (from.kind().isInteger() && values instanceof IntVector ints && to.kind() == TypeKind.BIGINT) {
            long[] widened = new long[ints.size()];
            for (int row = 0; row < widened.length; row++) {
                widened[row] = ints.get(row);
            }
            return new LongVector(to, widened, ints.validity(), ints.size());
        }
        return convertScalars(values, to, column, zone);
    }

    private static FlatVector convertRows(RowVector rows, RowType to, String column, ZoneId zone) {
        List<FlatVector> fields = new ArrayList<>();
        for (Field field : to.fields()) {
            int stored = ((RowType) rows.type()).indexOfId(field.id());
            fields.add(
                    stored < 0
                            ? ConstantVector.of(field.type(), null, rows.size()).flatten()
                            : convert(rows.extract(stored), field.type(), column + "." + field.name(), zone));
        }
        return new RowVector(to, fields, rows.validity(), rows.size());
    }

    private static FlatVector convertLists(ListVector lists, ListType to, String column, ZoneId zone) {
        FlatVector entries;
        if (to instanceof ArrayType array) {
            entries = convert(lists.entries(), array.element(), column, zone);
        } else {
            RowType pair = (RowType) to.entryType();
            List<FlatVector> fields = List.of(
                    convert(lists.keys(), pair.field(0).type(), column, zone),
                    convert(lists.values(), pair.field(1).type(), column, zone));
            entries = new RowVector(pair, fields, null, lists.entries().size());
        }
        return new ListVector(to, entries, lists.offsets(), lists.validity(), lists.size());
    }

    private static FlatVector convertScalars(FlatVector values, DataType to, String column, ZoneId zone) {
        ScalarCast cast = new ScalarCast(values.type(), to, zone);
        // Only a default is text for a nested column.
        boolean parsesNested =
                values.type().kind() == TypeKind.STRING && to.kind().isNested();
        if (!parsesNested && !TypeChanges.canCast(values.type(), to)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Column " + column + " was stored as " + values.type() + ", which cannot be read as " + to);
        }
        VectorBuilder results = VectorBuilder.of(to, values.size());
        for (int row = 0; row < values.size(); row++) {
            Object value = values.getObject(row);
            try {
                if (parsesNested && value instanceof String text) {
                    results.appendObject(new NestedText(zone).read(text, to));
                } else {
                    results.appendObject(value == null ? null : cast.apply(value));
                }
            } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
                throw new SkiffException(
                        ErrorCode.INVALID_CAST,
                        "The value '" + value + "' of column " + column + " cannot be read as " + to,
                        e);
            }
        }
        return results.build();
    }
}
