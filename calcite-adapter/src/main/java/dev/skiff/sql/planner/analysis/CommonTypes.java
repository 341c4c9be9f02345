package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides the column types of VALUES and of set operations. */
final class CommonTypes {
    private CommonTypes() {}

    /**
     * A type for each column of rows that are equally long.
     *
     * @param targetTypes those of the columns that the rows will be inserted into, or none
     */
    static List<DataType> of(
            List<? extends List<? extends Expression>> rows, List<DataType> targetTypes, String construct) {
        List<DataType> types = new ArrayList<>();
        for (int i = 0; i < rows.get(0).size(); i++) {
            int column = i;
            List<Expression> values = Plans.each(rows, row -> row.get(column));
            DataType type = column < targetTypes.size() ? forTarget(values, targetTypes.get(column)) : null;
            types.add(type != null ? type : TypeRules.unify(Plans.each(values, Expressions::describe), construct));
        }
        return types;
    }

    /**
     * Each value must arrive as it would alone. If no type holds them all exactly, they go straight to the target's
     * type, but without its limits on length: a cast would cut what the INSERT has to refuse.
     */
    private static @Nullable DataType forTarget(List<Expression> values, DataType target) {
        boolean hasVariants = target.contains(TypeKind.VARIANT);
        List<DataType> given = values.stream()
                .filter(value ->
                        !(hasVariants && value instanceof Expression.Literal literal && literal.value() == null))
                .map(Expression::type)
                .filter(type -> type != SimpleType.NULL)
                .distinct()
                .toList();
        if (given.isEmpty()) {
            return target;
        }
        for (DataType candidate : given) {
            boolean keepsText = given.size() == 1 || !(target instanceof StringType);
            if (keepsText && given.stream().allMatch(type -> TypeRules.isLossless(type, candidate))) {
                return candidate;
            }
        }
        if (hasVariants && given.stream().anyMatch(type -> hasTextForVariant(type, target))) {
            return stillText(given, target);
        }
        return given.stream().allMatch(type -> TypeRules.canCast(type, target)) ? unbounded(target) : null;
    }

    private static boolean hasTextForVariant(DataType type, DataType target) {
        if (type instanceof ListType list && target instanceof ListType wanted) {
            return hasTextForVariant(list.entryType(), wanted.entryType());
        }
        if (type instanceof RowType row && target instanceof RowType wanted) {
            return IntStream.range(0, Math.min(row.size(), wanted.size()))
                    .anyMatch(i -> hasTextForVariant(
                            row.field(i).type(), wanted.field(i).type()));
        }
        return type.kind() == TypeKind.STRING && target.kind() == TypeKind.VARIANT;
    }

    /** A column reads text as JSON, where a cast would make it a string. So the text must get to the column as it is. */
    private static DataType stillText(List<DataType> given, DataType target) {
        DataType common = given.get(0);
        for (DataType type : given) {
            DataType both = TypeRules.commonType(common, type);
            if (both == null) {
                throw new SkiffException(
                        ErrorCode.TYPE_MISMATCH,
                        "The values for a column of type " + target
                                + " mix text with other types: give the text to parse_json");
            }
            common = both;
        }
        return common;
    }

    /** The type without limits on the length of its strings. */
    static DataType unbounded(DataType type) {
        if (type instanceof ArrayType array) {
            return new ArrayType(unbounded(array.element()));
        }
        if (type instanceof MultisetType multiset) {
            return new MultisetType(unbounded(multiset.element()), true);
        }
        if (type instanceof MapType map) {
            return new MapType(unbounded(map.key()), unbounded(map.value()));
        }
        if (type instanceof RowType row) {
            return new RowType(Plans.each(row.fields(), field -> new Field(field.name(), unbounded(field.type()))));
        }
        if (type instanceof BinaryType) {
            return BinaryType.BYTES;
        }
        return type instanceof StringType ? StringType.STRING : type;
    }
}
