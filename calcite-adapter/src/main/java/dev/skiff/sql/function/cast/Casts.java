package dev.skiff.sql.function.cast;

import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.json.JsonShapes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.variant.Variant;
import dev.skiff.storage.type.variant.VariantJson;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts values between types. What a cast means is in {@link ScalarCasts}; {@link QuickCasts} only gets there sooner. */
public final class Casts {
    private final ZoneId zone;
    private final boolean lenient;
    private final @Nullable Field column;

    private Casts(ZoneId zone, boolean lenient, @Nullable Field column) {
        this.zone = zone;
        this.lenient = lenient;
        this.column = column;
    }

    /** CAST: a value that does not convert is an error, and a string that is too long is cut. */
    public static Vector cast(Vector values, DataType type, ZoneId zone) {
        return new Casts(zone, false, null).convertAny(values, type);
    }

    /** TRY_CAST: a value that does not convert becomes NULL. */
    public static Vector tryCast(Vector values, DataType type, ZoneId zone) {
        return new Casts(zone, true, null).convertAny(values, type);
    }

    /** The values as a column stores them. Too long a string is an error too, and errors name the column. */
    public static Vector assign(Vector values, Field column, ZoneId zone) {
        return new Casts(zone, false, column).convertAny(values, column.type());
    }

    /** The values if every text is the plainest spelling of one that the type holds as it is, and otherwise null. */
    public static @Nullable FlatVector plainly(BytesVector texts, DataType type) {
        return QuickParser.parse(texts, type);
    }

    /** CAST of one scalar. */
    public static @Nullable Object castScalar(@Nullable Object value, DataType from, DataType to, ZoneId zone) {
        return cast(ConstantVector.of(from, value, 1), to, zone).getObject(0);
    }

    /** The same value in another type, or null if that type has no such value. Neither type may be nested. */
    public static @Nullable Object exactly(Object value, DataType from, DataType to) {
        Object converted = nearest(value, from, to);
        Object back = converted == null ? null : nearest(converted, to, from);
        return back != null && Comparisons.compareScalars(back, value) == 0 ? converted : null;
    }

    /** TRY_CAST of one scalar between types that are not nested, where no time zone plays a part. */
    public static @Nullable Object nearest(Object value, DataType from, DataType to) {
        return TypeRules.canCast(from, to)
                ? new Casts(ZoneOffset.UTC, true, null).convertScalar(value, from, to)
                : null;
    }

    private Vector convertAny(Vector values, DataType type) {
        if (values.type().equals(type)) {
            return values;
        }
        if (!TypeRules.canCast(values.type(), type)) {
            throw new SkiffException(
                    ErrorCode.TYPE_MISMATCH,
                    column == null
                            ? "Cannot cast " + values.type() + " to " + type
                            : "Cannot store a value of type " + values.type() + " in " + target(type));
        }
        if (values instanceof ConstantVector constant && values.size() > 0) {
            return new ConstantVector(convert(constant.value(), type), values.size());
        }
        if (values instanceof DictionaryVector encoded) {
            // The quick casts raise no errors, so entries that no row uses can do no harm.
            FlatVector entries = encoded.dictionary().size() <= values.size()
                    ? QuickCasts.attempt(encoded.dictionary(), type)
                    : null;
            if (entries != null) {
                return new DictionaryVector(entries, encoded.ids(), values.size());
            }
        }
        return convert(values.flatten(), type);
    }

    private FlatVector convert(FlatVector values, DataType type) {
        if (values.type().equals(type)) {
            return values;
        }
        if (values instanceof ListVector lists && type instanceof ListType listType) {
            return convertLists(lists, listType);
        }
        if (values instanceof RowVector rows && type instanceof RowType rowType) {
            return convertRows(rows, rowType);
        }
        if (values.type().kind() == TypeKind.VARIANT && type.kind().isNested()) {
            return convert(openVariants((BytesVector) values, type), type);
        }
        if (values instanceof BytesVector text && type.kind().isNested()) {
            return convert(readJson(text, type), type);
        }
        FlatVector quick = QuickCasts.attempt(values, type);
        if (quick == null) {
            quick = QuickCasts.attemptInZone(values, type, zone);
        }
        if (quick != null) {
            return quick;
        }
        VectorBuilder results = VectorBuilder.of(type, values.size());
        for (int row = 0; row < values.size(); row++) {
            Object value = values.getObject(row);
            results.appendObject(value == null ? null : convertScalar(value, values.type(), type));
        }
        return results.build();
    }

    /** Values of the type's shape whose innermost parts are still text. */
    private FlatVector readJson(BytesVector text, DataType type) {
        VectorBuilder results = VectorBuilder.of(JsonShapes.withTextLeaves(type), text.size());
        for (int row = 0; row < text.size(); row++) {
            Object value;
            try {
                value = text.isNull(row) ? null : JsonShapes.read(text.getString(row), type, column != null);
            } catch (IllegalArgumentException e) {
                value = fail(
                        ErrorCode.INVALID_CAST, text.getString(row), text.type(), type, String.valueOf(e.getMessage()));
            }
            results.appendObject(value);
        }
        return results.build();
    }

    /** Values of the type's outermost shape, whose members are still variants. */
    private FlatVector openVariants(BytesVector variants, DataType type) {
        Variant.Kind shape = type instanceof ArrayType ? Variant.Kind.ARRAY : Variant.Kind.OBJECT;
        VectorBuilder results = VectorBuilder.of(VariantCasts.withVariantMembers(type), variants.size());
        for (int row = 0; row < variants.size(); row++) {
            Variant value = variants.isNull(row) ? null : variants.getVariant(row);
            if (value == null || value.kind() == Variant.Kind.NULL) {
                results.appendNull();
            } else if (value.kind() == shape) {
                results.appendObject(VariantCasts.members(value, type));
            } else {
                String reason = "it is not an " + (type instanceof ArrayType ? "array" : "object");
                results.appendObject(fail(ErrorCode.INVALID_CAST, value, variants.type(), type, reason));
            }
        }
        return results.build();
    }

    private FlatVector convertLists(ListVector lists, ListType type) {
        // Only the entries of rows that have a value are converted: the others may hold anything.
        VectorBuilder used = VectorBuilder.of(lists.entries().type(), lists.size());
        int[] offsets = new int[lists.size() + 1];
        for (int row = 0; row < lists.size(); row++) {
            if (!lists.isNull(row)) {
                used.appendRange(lists.entries(), lists.start(row), lists.length(row));
            }
            offsets[row + 1] = used.size();
        }
        FlatVector entries = convert(used.build(), type.entryType());
        if (type instanceof ArrayType array && !array.elementNullable()) {
            requireValues(entries, null, "an element");
        }
        ListVector converted = new ListVector(type, entries, offsets, lists.validity(), lists.size());
        return type instanceof ArrayType || keyType(lists).equals(keyType(converted))
                ? converted
                : withDistinctKeys(converted);
    }

    private static DataType keyType(ListVector maps) {
        return ((RowType) maps.entries().type()).field(0).type();
    }

    /** Keys can become equal: then the last value counts, or a multiset's counts add up. One that fails spoils its map. */
    private FlatVector withDistinctKeys(ListVector maps) {
        FlatVector keys = ((RowVector) maps.entries()).extract(0);
        FlatVector values = ((RowVector) maps.entries()).extract(1);
        VectorBuilder results = VectorBuilder.of(maps.type(), maps.size());
        for (int row = 0; row < maps.size(); row++) {
            Map<@Nullable Object, @Nullable Object> pairs = new LinkedHashMap<>();
            for (int entry = maps.start(row); entry < maps.start(row) + maps.length(row); entry++) {
                Object key = keys.getObject(entry);
                Object value = values.getObject(entry);
                if (maps.type().kind() == TypeKind.MULTISET
                        && pairs.get(key) instanceof Integer before
                        && value instanceof Integer count) {
                    value = before + count;
                }
                pairs.put(key, value);
            }
            results.appendObject(maps.isNull(row) || (lenient && pairs.containsKey(null)) ? null : pairs);
        }
        return results.build();
    }

    private FlatVector convertRows(RowVector rows, RowType type) {
        List<FlatVector> fields = new ArrayList<>();
        for (Field field : type.fields()) {
            FlatVector values = convert(rows.extract(fields.size()), field.type());
            if (!field.nullable()) {
                requireValues(values, rows.validity(), "the field " + field.name());
            }
            fields.add(values);
        }
        return new RowVector(type, fields, rows.validity(), rows.size());
    }

    private void requireValues(FlatVector values, long @Nullable [] present, String part) {
        for (int row = 0; values.mayHaveNulls() && row < values.size(); row++) {
            if (values.isNull(row) && (present == null || Bits.get(present, row))) {
                throw new SkiffException(
                        ErrorCode.NULL_NOT_ALLOWED,
                        column == null
                                ? "Cannot cast NULL to " + part + " that is NOT NULL"
                                : "Cannot store NULL as " + part + " of " + target(column.type()));
            }
        }
    }

    private @Nullable Object convertScalar(Object value, DataType from, DataType to) {
        if (value instanceof Variant variant) {
            return fromVariant(variant, from, to);
        } else if (to.kind() == TypeKind.VARIANT) {
            return toVariant(value, from, to);
        } else if (value instanceof BlobValue blob) {
            return convertScalar(new Bytes(blob.readAll()), BinaryType.BYTES, to);
        } else if (to.kind() == TypeKind.BLOB) {
            return convertScalar(value, from, BinaryType.BYTES) instanceof Bytes bytes
                    ? new BlobValue.Inline(bytes)
                    : null;
        }
        Object converted;
        try {
            converted = ScalarCasts.convert(value, from, to, zone);
        } catch (ArithmeticException | DateTimeException e) {
            return fail(ErrorCode.NUMERIC_OVERFLOW, value, from, to, "the value overflows the type");
        }
        if (converted == null) {
            boolean temporal = TypeRules.isDateTime(to.kind()) || to.kind() == TypeKind.TIME;
            ErrorCode code = temporal ? ErrorCode.INVALID_DATETIME : ErrorCode.INVALID_CAST;
            return fail(code, value, from, to, "it is not " + ScalarCasts.expectedForm(to));
        }
        Object cut = ScalarCasts.cut(converted, to);
        return cut == converted || column == null
                ? ScalarCasts.pad(cut, to)
                : fail(ErrorCode.VALUE_TOO_LONG, value, from, to, "the value is too long");
    }

    /** JSON's null becomes NULL, and an object or an array has no other scalar than its JSON. */
    private @Nullable Object fromVariant(Variant variant, DataType from, DataType to) {
        Object held = variant.scalar();
        if (held instanceof Variant && to instanceof StringType) {
            return convertScalar(VariantJson.text(variant, zone), StringType.STRING, to);
        }
        if (held instanceof Variant || !TypeRules.canCast(variant.type(), to)) {
            return fail(ErrorCode.INVALID_CAST, variant, from, to, "it holds another kind of value");
        }
        return held == null ? null : convertScalar(held, variant.type(), to);
    }

    /** A column takes text as JSON, since that is how results and exports give it. CAST makes it a string, as Spark's does. */
    private @Nullable Object toVariant(Object value, DataType from, DataType to) {
        try {
            return column != null && value instanceof String json
                    ? VariantJson.parse(json)
                    : VariantCasts.of(value, from, zone);
        } catch (IllegalArgumentException e) {
            return fail(ErrorCode.INVALID_CAST, value, from, to, String.valueOf(e.getMessage()));
        } catch (ArithmeticException e) {
            return fail(ErrorCode.NUMERIC_OVERFLOW, value, from, to, "the value overflows the type");
        }
    }

    private @Nullable Object fail(ErrorCode code, Object value, DataType from, DataType to, String reason) {
        if (lenient) {
            return null;
        }
        String text = ValueText.quoted(value, from, zone);
        throw new SkiffException(
                code,
                (column == null ? "Cannot cast " + text + " to " : "Cannot store " + text + " in ") + target(to) + ": "
                        + reason);
    }

    private String target(DataType type) {
        return column == null ? type.toString() : "the column " + column.name() + " of type " + column.type();
    }
}
