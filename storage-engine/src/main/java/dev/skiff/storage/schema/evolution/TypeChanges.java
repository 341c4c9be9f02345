package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.schema.rules.ColumnRules;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import java.util.Map;
import java.util.Optional;

/** Which types a column can change between, and which of those changes no value can suffer from. */
public final class TypeChanges {
    /** The most characters that a value has as text, where its type has no parameter to say so. */
    private static final Map<TypeKind, Integer> TEXT_LENGTHS = Map.of(
            TypeKind.BOOLEAN, 5, TypeKind.TINYINT, 4, TypeKind.SMALLINT, 6, TypeKind.INT, 11, TypeKind.BIGINT, 20);

    private TypeChanges() {}

    /** Refuses a field that Paimon could not read from files with the first columns. */
    static void checkReadableAs(RowType stored, RowType wanted) {
        Map<FieldPath, Field> old = FieldPath.all(stored);
        FieldPath.all(wanted).forEach((path, field) -> {
            Field was = old.get(path);
            if (was != null && !paimonCasts(was.type(), field)) {
                throw ColumnRules.invalid(
                        "The column '" + field.name() + "' cannot change: " + noCast(was.type(), field));
            }
        });
    }

    /** A field whose values, as they were with the first columns, may be others with the second. */
    public static Optional<Field> withOtherValues(RowType stored, RowType wanted) {
        Map<FieldPath, Field> old = FieldPath.all(stored);
        return FieldPath.all(wanted).entrySet().stream()
                .filter(field -> old.containsKey(field.getKey())
                        && !isExact(
                                old.get(field.getKey()).type(), field.getValue().type()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static boolean isExact(DataType stored, DataType wanted) {
        return keepsEveryValue(stored, wanted)
                && (widens(stored, wanted) || wanted instanceof StringType || stored.kind() == TypeKind.DATE);
    }

    /** Whether Paimon's reader has a cast to the field's type. The parts of a nested type are not looked at. */
    public static boolean paimonCasts(DataType stored, Field wanted) {
        TypeKind from = stored.kind();
        if (stored.equals(wanted.type())
                || (from.isNested() && from == wanted.type().kind())) {
            return true;
        }
        if (from.isTemporal() && wanted.type() instanceof StringType text) {
            return text.equals(StringType.STRING) && wanted.nullable();
        }
        return canCast(stored, wanted.type())
                && !(from == TypeKind.TIME && from == wanted.type().kind());
    }

    /** The reason for a refusal where {@link #paimonCasts} is false. */
    public static String noCast(DataType stored, Field wanted) {
        boolean toText = stored.kind().isTemporal() && wanted.type().kind() == TypeKind.STRING;
        return "files may hold it as " + stored + ", and Paimon has no cast from that to " + wanted.type()
                + (wanted.nullable() ? "" : " NOT NULL") + (toText ? ", only to a STRING that allows NULL" : "");
    }

    /** Whether Skiff's reader has a cast. It has a few more than Paimon's. */
    public static boolean canCast(DataType stored, DataType wanted) {
        TypeKind from = stored.kind();
        TypeKind to = wanted.kind();
        if (from.isNested() || to.isNested() || !from.isComparable() || !to.isComparable()) {
            return stored.equals(wanted);
        }
        if (from == to || from == TypeKind.STRING) {
            return true;
        }
        if (wanted instanceof StringType text) {
            return !text.fixed() || from.isNumeric() || from == TypeKind.BOOLEAN || from == TypeKind.BINARY;
        }
        return switch (from) {
            case BOOLEAN -> to.isNumeric();
            case TINYINT, SMALLINT -> to.isNumeric() || to == TypeKind.BOOLEAN;
            case INT, BIGINT -> to.isNumeric() || to == TypeKind.BOOLEAN || to.isTimestamp();
            case FLOAT, DOUBLE, DECIMAL -> to.isNumeric();
            case DATE, TIME -> to.isTimestamp();
            case TIMESTAMP, TIMESTAMP_LTZ ->
                to.isTimestamp()
                        || to == TypeKind.DATE
                        || to == TypeKind.TIME
                        || to == TypeKind.INT
                        || to == TypeKind.BIGINT;
            default -> false;
        };
    }

    /** Whether there is no value of the first type that the second would wrap, cut or fail on. */
    public static boolean keepsEveryValue(DataType stored, DataType wanted) {
        TypeKind from = stored.kind();
        TypeKind to = wanted.kind();
        if (stored.equals(wanted) || (from.isNested() && from == to)) {
            return true;
        }
        if (wanted instanceof StringType text && from != TypeKind.BINARY) {
            return text.length()
                    >= (stored instanceof StringType old
                            ? old.length()
                            : TEXT_LENGTHS.getOrDefault(from, StringType.STRING.length()));
        }
        if (from.isApproximate() || (from.isInteger() && to.isInteger()) || from == TypeKind.BINARY) {
            return widens(stored, wanted) && to != TypeKind.DECIMAL;
        }
        if (from.isNumeric() && to.isNumeric()) {
            // Rounding a fraction can carry into a further digit.
            boolean rounds = stored instanceof DecimalType old
                    && wanted instanceof DecimalType decimal
                    && decimal.scale() < old.scale();
            return wholeDigits(stored) + (rounds || to.isInteger() ? 1 : 0) <= wholeDigits(wanted);
        }
        return from.isTemporal() && to.isTemporal();
    }

    /** Whether values that differ stay different, and in their order. */
    static boolean keepsOrder(DataType stored, DataType wanted) {
        return widens(stored, wanted) && keepsEveryValue(stored, wanted);
    }

    /** The digits before the point; for a floating-point type, those that it holds exactly. */
    private static int wholeDigits(DataType number) {
        if (number instanceof DecimalType decimal) {
            return decimal.precision() - decimal.scale();
        }
        return switch (number.kind()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case FLOAT -> 7;
            case INT -> 10;
            case DOUBLE -> 15;
            default -> 19;
        };
    }

    /** Whether the new type is a wider one of the same family. */
    static boolean widens(DataType stored, DataType wanted) {
        if (stored instanceof StringType from && wanted instanceof StringType to) {
            return from.length() <= to.length();
        }
        if (stored instanceof BinaryType from && wanted instanceof BinaryType to) {
            return from.length() <= to.length();
        }
        if (stored instanceof DecimalType from && wanted instanceof DecimalType to) {
            return from.scale() <= to.scale() && from.precision() - from.scale() <= to.precision() - to.scale();
        }
        if (stored instanceof TimestampType from && wanted instanceof TimestampType to) {
            return from.precision() <= to.precision();
        }
        if (stored instanceof TimeType from && wanted instanceof TimeType to) {
            return from.precision() <= to.precision();
        }
        TypeKind from = stored.kind();
        TypeKind to = wanted.kind();
        return from == to
                || (from.isNumeric()
                        && to.isNumeric()
                        && (from.compareTo(to) < 0 || from == TypeKind.DECIMAL)
                        && (from != TypeKind.DECIMAL || to.isApproximate()));
    }
}
