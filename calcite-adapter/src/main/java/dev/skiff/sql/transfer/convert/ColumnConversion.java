package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a file's values the type of their column, by one rule for every format: the column keeps the whole value, or the
 * load fails and names its place.
 */
final class ColumnConversion {
    /** Is told of a value that does not fit. Unless it throws, the value becomes NULL. */
    interface Faults {
        void add(int row, String cause, SkiffException fault);
    }

    private final Field column;
    private final ZoneId zone;
    private final TextCasts texts;

    ColumnConversion(Field column, Spellings spellings, ZoneId zone) {
        this.column = column;
        this.zone = zone;
        texts = new TextCasts(spellings, zone);
    }

    Vector convert(Vector values, Faults faults) {
        try {
            Vector converted = all(values);
            if (converted != null && !(refusesNull() && hasNull(converted))) {
                return converted;
            }
        } catch (SkiffException e) {
            // That does not say which row it is about, and the row may only be spelled in another way.
            return each(values, faults);
        }
        return each(values, faults);
    }

    private static boolean hasNull(Vector values) {
        return values.mayHaveNulls() && IntStream.range(0, values.size()).anyMatch(values::isNull);
    }

    /** Null where the values have to be looked at one by one. */
    private @Nullable Vector all(Vector values) {
        DataType from = values.type();
        DataType to = column.type();
        if (castKeeps(from, to)) {
            return Casts.assign(values, column, zone);
        } else if (values instanceof ConstantVector constant) {
            return ConstantVector.of(to, one(constant.getObject(0), from, to), values.size());
        } else if (from.kind().isNested()) {
            return null;
        } else if (from.kind() != TypeKind.STRING) {
            return ExactCasts.all(values, to, zone);
        } else if (values instanceof DictionaryVector encoded
                && encoded.dictionary().size() <= values.size()) {
            Vector entries = all(encoded.dictionary());
            return entries == null ? null : new DictionaryVector(entries.flatten(), encoded.ids(), values.size());
        }
        return texts.all((BytesVector) values.flatten(), to);
    }

    private Vector each(Vector values, Faults faults) {
        VectorBuilder results = VectorBuilder.of(column.type(), values.size());
        for (int row = 0; row < values.size(); row++) {
            Object given = values.getObject(row);
            try {
                Object value = one(given, values.type(), column.type());
                if (value == null && refusesNull()) {
                    throw new SkiffException(ErrorCode.NULL_NOT_ALLOWED, "the column is NOT NULL");
                }
                results.appendObject(value);
            } catch (SkiffException e) {
                faults.add(row, cause(ValueText.quoted(given, values.type(), zone), e), e);
                results.appendNull();
            }
        }
        return results.build();
    }

    private @Nullable Object one(@Nullable Object value, DataType from, DataType to) {
        if (value == null) {
            return null;
        } else if (value instanceof String text) {
            return texts.one(text, to);
        } else if ((!from.kind().isNested() || to.kind() == TypeKind.VARIANT) && TypeRules.canCast(from, to)) {
            return ExactCasts.one(value, from, to, zone);
        } else if (to instanceof StringType) {
            return texts.one(JsonValues.cell(value, from, zone), to);
        } else if (from instanceof RowType source && to instanceof RowType target) {
            return row((List<?>) value, source, target);
        } else if (from instanceof ArrayType source && to instanceof ArrayType target) {
            List<@Nullable Object> elements = new ArrayList<>();
            ((List<?>) value).forEach(element -> elements.add(one(element, source.element(), target.element())));
            return NestedValues.array(elements, target);
        } else if (value instanceof Map<?, ?> pairs && to instanceof ListType target && !(to instanceof ArrayType)) {
            List<DataType> sources = ((RowType) ((ListType) from).entryType()).types();
            List<DataType> targets = ((RowType) target.entryType()).types();
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            pairs.forEach((key, item) -> NestedValues.put(
                    entries,
                    one(key, sources.get(0), targets.get(0)),
                    one(item, sources.get(1), targets.get(1)),
                    target));
            return entries;
        }
        throw new SkiffException(ErrorCode.TYPE_MISMATCH, "a value of the type " + from + " is no " + to);
    }

    private List<@Nullable Object> row(List<?> values, RowType from, RowType to) {
        List<Integer> positions = positions(from, to);
        @Nullable Object[] fields = new Object[to.size()];
        for (int i = 0; i < from.size(); i++) {
            int position = positions.get(i);
            if (position >= 0) {
                fields[position] = one(
                        values.get(i), from.field(i).type(), to.field(position).type());
            }
        }
        return NestedValues.row(Arrays.asList(fields), to);
    }

    /** Whether a plain cast does all that is needed: it loses nothing, reads no text, and pairs the right fields. */
    private boolean castKeeps(DataType from, DataType to) {
        if (from instanceof RowType source && to instanceof RowType target) {
            List<Integer> inOrder = IntStream.range(0, target.size()).boxed().toList();
            return positions(source, target).equals(inOrder)
                    && inOrder.stream()
                            .allMatch(i -> castKeeps(
                                    source.field(i).type(), target.field(i).type()));
        } else if (from instanceof ListType source && to instanceof ListType target) {
            return !mayMergeKeys(source, target) && castKeeps(source.entryType(), target.entryType());
        }
        return from.kind() == TypeKind.STRING
                ? to.kind() == TypeKind.STRING
                : !from.kind().isNested() && !ExactCasts.mayLose(from, to);
    }

    private static boolean mayMergeKeys(ListType from, ListType to) {
        return from instanceof MapType source
                && to instanceof MapType target
                && target.key().kind().isApproximate()
                && !source.key().equals(target.key());
    }

    /** Fields are matched by name, as columns are; by position only where no name matches, as with f0 and f1. */
    private List<Integer> positions(RowType from, RowType to) {
        boolean unrelated =
                from.size() == to.size() && from.names().stream().allMatch(name -> ColumnMatch.find(to, name) < 0);
        return unrelated || from.names().equals(to.names())
                ? IntStream.range(0, to.size()).boxed().toList()
                : ColumnMatch.allPositions(
                        to, from.names(), "it", texts.spellings().options());
    }

    private boolean refusesNull() {
        return !column.nullable() && column.defaultValue() == null;
    }

    private static String cause(String value, SkiffException fault) {
        // A cast's message names the value too, but may be about a part of it, or about its rewritten spelling.
        String reason = fault.getMessage();
        return reason.contains(" " + value + " ") ? reason : "cannot load " + value + ": " + reason;
    }
}
