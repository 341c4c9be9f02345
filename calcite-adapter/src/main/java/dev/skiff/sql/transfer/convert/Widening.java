package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the types that hold the values of files whose columns differ, and gives values those types. */
public final class Widening {
    private Widening() {}

    /** The columns so far, with those of one more file. Columns, and the fields of a ROW, are matched by name. */
    public static RowType union(RowType known, RowType added, UserFile file) {
        return union(known, added, file, "");
    }

    /** Fails for a number that the column could only round. */
    public static Vector apply(Vector values, Field column, UserFile file, FileOptions options, TaskContext context) {
        if (values.type().equals(column.type())) {
            return values;
        }
        ZoneId zone = context.settings().zone();
        Vector widened = new ColumnConversion(column, new Spellings(options), zone)
                .convert(values, (row, cause, fault) -> {
                    throw Destination.refusal(file.toString(), column.name(), cause, fault);
                });
        if (mayRound(values.type(), column.type())) {
            int row = ExactCasts.firstDifference(
                    values.flatten(),
                    Casts.tryCast(widened, values.type(), zone).flatten());
            if (row >= 0) {
                throw new SkiffException(
                        ErrorCode.TYPE_MISMATCH,
                        file + ", column '" + column.name() + "': other files make it a DOUBLE, which cannot hold "
                                + ValueText.quoted(values.getObject(row), values.type(), zone)
                                + "; read them apart, and convert it");
            }
        }
        return widened;
    }

    private static RowType union(RowType known, RowType added, UserFile file, String path) {
        List<Field> fields = new ArrayList<>(
                known.fields().stream().map(field -> field.withNullable(true)).toList());
        for (Field field : added.fields()) {
            int position = ColumnMatch.find(known, field.name());
            if (position < 0) {
                fields.add(new Field(field.name(), field.type()));
            } else {
                Field before = fields.get(position);
                fields.set(
                        position,
                        before.withType(
                                wider(before.type(), field.type(), file, path + before.name(), path.isEmpty())));
            }
        }
        return new RowType(fields);
    }

    /** @param isColumn whether {@link #apply} will check the values */
    private static DataType wider(DataType known, DataType added, UserFile file, String path, boolean isColumn) {
        if (known.equals(added) || added.kind() == TypeKind.NULL) {
            return known;
        } else if (known.kind() == TypeKind.NULL) {
            return added;
        } else if (known instanceof RowType left && added instanceof RowType right) {
            return union(left, right, file, path + ".");
        } else if (known instanceof ArrayType left && added instanceof ArrayType right) {
            return new ArrayType(wider(left.element(), right.element(), file, path, false));
        } else if (known instanceof MapType left && added instanceof MapType right) {
            return new MapType(
                    wider(left.key(), right.key(), file, path, false),
                    wider(left.value(), right.value(), file, path, false));
        }
        DataType common = commonScalar(known, added);
        if (common == null || (!isColumn && (mayRound(known, common) || mayRound(added, common)))) {
            throw new SkiffException(
                    ErrorCode.TYPE_MISMATCH,
                    file + ", column '" + path + "': it is " + added + " here and " + known
                            + " in the files before, and no type holds both; read them apart, and convert it");
        }
        return common;
    }

    private static @Nullable DataType commonScalar(DataType left, DataType right) {
        TypeKind a = left.kind();
        TypeKind b = right.kind();
        if (a.isNumeric() && b.isNumeric()) {
            return a.isApproximate() || b.isApproximate() ? SimpleType.DOUBLE : commonExact(left, right);
        } else if (a.isNested()
                || b.isNested()
                || (a != b
                        && (a == TypeKind.TIMESTAMP_LTZ || b == TypeKind.TIMESTAMP_LTZ)
                        && a != TypeKind.STRING
                        && b != TypeKind.STRING)) {
            // An instant and a time on the clock would meet only by way of a zone that the files do not name.
            return null;
        }
        DataType common = TypeRules.commonType(left, right);
        return common == null && a.hasStatistics() && b.hasStatistics() ? StringType.STRING : common;
    }

    private static @Nullable DataType commonExact(DataType left, DataType right) {
        DecimalType a = TypeRules.asDecimal(left);
        DecimalType b = TypeRules.asDecimal(right);
        int digits = Math.max(a.precision() - a.scale(), b.precision() - b.scale()) + Math.max(a.scale(), b.scale());
        return digits > DecimalType.MAX_PRECISION ? StringType.STRING : TypeRules.commonType(left, right);
    }

    private static boolean mayRound(DataType from, DataType to) {
        return to.kind().isApproximate() && (from.kind() == TypeKind.BIGINT || from.kind() == TypeKind.DECIMAL);
    }
}
