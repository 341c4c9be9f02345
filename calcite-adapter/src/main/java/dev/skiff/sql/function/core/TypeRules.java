package dev.skiff.sql.function.core;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.cast.TextValues;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.json.JsonShapes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Chars;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which types go together, and what type their combination has. */
public final class TypeRules {
    public static final TimestampType TIMESTAMP = new TimestampType(6, false);
    public static final TimestampType INSTANT = new TimestampType(6, true);

    /** What strings are compared as where one is a CHAR: a cast to it drops trailing spaces, and adds none. */
    public static final StringType UNPADDED_CHAR = new StringType(Integer.MAX_VALUE, true);

    private static final int MAX_DIGITS = DecimalType.MAX_PRECISION;
    private static final int MIN_QUOTIENT_SCALE = 6;

    // When a result could need more than 38 digits, these many places are kept, and large values overflow.
    private static final int WIDE_QUOTIENT_SCALE = 12;
    private static final int WIDE_PRODUCT_SCALE = 18;

    private static final Argument ANY_TEXT = new Argument(StringType.STRING);

    private TypeRules() {}

    /** The narrowest type that stands for the values of both, as in a UNION; null if they are of unlike kinds. */
    public static @Nullable DataType commonType(DataType left, DataType right) {
        TypeKind a = left.kind();
        TypeKind b = right.kind();
        if (left.equals(right) || b == TypeKind.NULL) {
            return left;
        }
        if (a == TypeKind.NULL) {
            return right;
        }
        if (a.isNumeric() && b.isNumeric()) {
            return commonNumber(left, right);
        }
        if (isDateTime(a) && isDateTime(b)) {
            return new TimestampType(
                    Math.max(precision(left), precision(right)),
                    a == TypeKind.TIMESTAMP_LTZ || b == TypeKind.TIMESTAMP_LTZ);
        }
        if (a != b) {
            return a.isBytes() && b.isBytes() ? SimpleType.BLOB : null;
        }
        return switch (a) {
            case STRING -> new StringType(Math.max(((StringType) left).length(), ((StringType) right).length()), false);
            case BINARY -> new BinaryType(Math.max(((BinaryType) left).length(), ((BinaryType) right).length()), false);
            case TIME -> new TimeType(Math.max(precision(left), precision(right)));
            case INTERVAL_MICROS -> SimpleType.INTERVAL_MICROS;
            case ARRAY, MAP, MULTISET -> commonList((ListType) left, (ListType) right);
            case ROW -> commonRow((RowType) left, (RowType) right);
            default -> null;
        };
    }

    /**
     * The type of a choice among values, as in CASE. String literals take the type of the others if they spell values
     * of it; otherwise strings turn the others into text.
     *
     * @param construct what to name in the error if there is no such type
     */
    public static DataType unify(List<Argument> values, String construct) {
        List<Argument> strings = new ArrayList<>();
        DataType others = SimpleType.NULL;
        DataType text = SimpleType.NULL;
        for (Argument value : values) {
            if (value.type().kind() == TypeKind.STRING) {
                strings.add(value);
                text = require(text, value.type(), construct);
            } else {
                others = require(others, value.type(), construct);
            }
        }
        if (strings.isEmpty()
                || others.kind() == TypeKind.NULL
                || !others.kind().hasStatistics()) {
            return require(others, text, construct);
        }
        DataType type = others;
        for (Argument string : strings) {
            DataType spelled = string.constant() instanceof String literal ? spelledType(literal, others) : null;
            if (spelled == null) {
                return StringType.STRING;
            }
            type = require(type, spelled, construct);
        }
        return type;
    }

    /** The type in which two values are compared, or null if they cannot be. A string is read as the other's kind. */
    public static @Nullable DataType comparisonType(Argument left, Argument right) {
        TypeKind a = left.type().kind();
        TypeKind b = right.type().kind();
        if (a == TypeKind.BLOB || b == TypeKind.BLOB) {
            Argument bytes = new Argument(BinaryType.BYTES);
            return comparisonType(a == TypeKind.BLOB ? bytes : left, b == TypeKind.BLOB ? bytes : right);
        }
        requireComparable(left.type(), "compared");
        requireComparable(right.type(), "compared");
        if (b == TypeKind.STRING && a != TypeKind.STRING) {
            return comparisonType(right, left);
        }
        if (a == TypeKind.STRING && b != TypeKind.STRING && b != TypeKind.NULL) {
            return b.isNested() ? readAsJson(left, right.type()) : commonType(readAs(left, right.type()), right.type());
        }
        if (a == b && (Chars.isChar(left.type()) || Chars.isChar(right.type()))) {
            return UNPADDED_CHAR;
        }
        // The float nearest to 0.1 is what someone means who compares a FLOAT with 0.1.
        boolean floatAndDecimal =
                (a == TypeKind.FLOAT && b == TypeKind.DECIMAL) || (a == TypeKind.DECIMAL && b == TypeKind.FLOAT);
        return floatAndDecimal ? SimpleType.FLOAT : commonType(left.type(), right.type());
    }

    /** Refuses a type with a VARIANT or a BLOB in it, where values are to be "sorted", "grouped" or the like. */
    public static void requireComparable(DataType type, String participle) {
        boolean isVariant = type.contains(TypeKind.VARIANT);
        if (isVariant || type.contains(TypeKind.BLOB)) {
            throw new SkiffException(
                    ErrorCode.TYPE_MISMATCH,
                    "Values of the type " + type + " cannot be " + participle + ": cast "
                            + (isVariant ? "the VARIANT to the type of what it holds" : "the BLOB to BYTES")
                            + " first");
        }
    }

    /** Whether CAST accepts the pair of types. It may still fail for a value. */
    public static boolean canCast(DataType from, DataType to) {
        TypeKind source = from.kind();
        TypeKind target = to.kind();
        if (source == TypeKind.NULL || from.equals(to)) {
            return true;
        }
        if (source == TypeKind.OPAQUE || target == TypeKind.OPAQUE || target == TypeKind.NULL) {
            return false;
        }
        if (source == TypeKind.BLOB || target == TypeKind.BLOB) {
            return source.isBytes() == target.isBytes() || source == TypeKind.STRING || target == TypeKind.STRING;
        }
        if (source == TypeKind.VARIANT || target == TypeKind.VARIANT) {
            return (source == TypeKind.VARIANT ? to : from)
                    .find(part -> part.kind().isInterval() || part.kind() == TypeKind.BLOB)
                    .isEmpty();
        }
        if (from instanceof RowType row && to instanceof RowType other) {
            return row.size() == other.size()
                    && IntStream.range(0, row.size())
                            .allMatch(i ->
                                    canCast(row.field(i).type(), other.field(i).type()));
        }
        if (from instanceof ListType list && to instanceof ListType other) {
            return (source == TypeKind.ARRAY) == (target == TypeKind.ARRAY)
                    && canCast(list.entryType(), other.entryType());
        }
        if (target == TypeKind.STRING || source == target) {
            return true;
        }
        return switch (source) {
            case STRING -> true;
            case BOOLEAN -> target.isNumeric();
            case DATE -> target.isTimestamp();
            case TIME -> target.isTimestamp();
            case TIMESTAMP, TIMESTAMP_LTZ -> isDateTime(target) || target == TypeKind.TIME;
            default -> source.isNumeric() && (target.isNumeric() || target == TypeKind.BOOLEAN);
        };
    }

    /** Whether the cast keeps every value exactly, and so also their order. */
    public static boolean isLossless(DataType from, DataType to) {
        TypeKind source = from.kind();
        TypeKind target = to.kind();
        if (isExact(source) && isExact(target)) {
            DecimalType a = asDecimal(from);
            DecimalType b = asDecimal(to);
            boolean room = (target.isInteger() && !source.isInteger())
                    ? wholeDigits(a) < wholeDigits(b)
                    : wholeDigits(a) <= wholeDigits(b);
            return room && a.scale() <= b.scale();
        }
        return switch (target) {
            case DOUBLE -> source.isApproximate() || (source.isInteger() && source != TypeKind.BIGINT);
            case STRING ->
                from.equals(to)
                        || (from instanceof StringType text
                                && to instanceof StringType other
                                && !text.fixed()
                                && !other.fixed()
                                && text.length() <= other.length());
            case BINARY -> from instanceof BinaryType data && data.length() <= ((BinaryType) to).length();
            case INTERVAL_MICROS -> source == target;
            case TIME, TIMESTAMP_LTZ -> source == target && precision(from) <= precision(to);
            case TIMESTAMP -> (source == target || source == TypeKind.DATE) && precision(from) <= precision(to);
            default -> from.equals(to);
        };
    }

    /** The type of {@code left operator right} for numbers, where the operator is one of {@code + - * / %}. */
    public static DataType arithmeticType(char operator, DataType left, DataType right) {
        DataType common = commonNumber(left, right);
        if (common.kind() != TypeKind.DECIMAL) {
            return common;
        }
        DecimalType a = asDecimal(left);
        DecimalType b = asDecimal(right);
        int scale = Math.max(a.scale(), b.scale());
        return switch (operator) {
            case '+', '-' -> decimal(Math.max(wholeDigits(a), wholeDigits(b)) + 1, scale, scale);
            case '*' ->
                decimal(wholeDigits(a) + wholeDigits(b), a.scale() + b.scale(), Math.max(scale, WIDE_PRODUCT_SCALE));
            case '/' ->
                decimal(
                        wholeDigits(a) + b.scale(),
                        Math.max(MIN_QUOTIENT_SCALE, a.scale() + b.precision() + 1),
                        Math.max(a.scale(), WIDE_QUOTIENT_SCALE));
            default -> decimal(Math.min(wholeDigits(a), wholeDigits(b)), scale, scale);
        };
    }

    /** An integer or decimal type as the decimal type that holds its values. */
    public static DecimalType asDecimal(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> new DecimalType(3, 0);
            case SMALLINT -> new DecimalType(5, 0);
            case INT -> new DecimalType(10, 0);
            case BIGINT -> new DecimalType(19, 0);
            default -> (DecimalType) type;
        };
    }

    /** The narrowest type of a decimal literal; DOUBLE if it has more than 38 digits. */
    public static DataType literalType(BigDecimal value) {
        long scale = Math.max(0, value.scale());
        long digits = Math.max(0, (long) value.precision() - value.scale()) + scale;
        return digits > MAX_DIGITS ? SimpleType.DOUBLE : new DecimalType((int) Math.max(1, digits), (int) scale);
    }

    /** Whether values of the type hold an instant, whose text and fields depend on the session's zone. */
    public static boolean hasInstants(DataType type) {
        return type.contains(TypeKind.TIMESTAMP_LTZ) || type.contains(TypeKind.VARIANT);
    }

    public static boolean isExact(TypeKind kind) {
        return kind.isInteger() || kind == TypeKind.DECIMAL;
    }

    public static boolean isDateTime(TypeKind kind) {
        return kind == TypeKind.DATE || kind.isTimestamp();
    }

    /** The digits after the second; none for a date. */
    public static int precision(DataType type) {
        if (type instanceof TimeType time) {
            return time.precision();
        }
        return type instanceof TimestampType timestamp ? timestamp.precision() : 0;
    }

    public static int wholeDigits(DecimalType type) {
        return type.precision() - type.scale();
    }

    /** A decimal type of at most 38 digits, which gives up places for whole digits, but not below {@code keptScale}. */
    public static DecimalType decimal(int wholeDigits, int scale, int keptScale) {
        int places = Math.min(scale, Math.max(MAX_DIGITS - wholeDigits, keptScale));
        return new DecimalType(Math.max(1, Math.min(MAX_DIGITS, wholeDigits + places)), places);
    }

    private static DataType require(DataType left, DataType right, String construct) {
        DataType common = commonType(left, right);
        if (common == null) {
            throw new SkiffException(
                    ErrorCode.TYPE_MISMATCH, construct + " cannot mix values of the types " + left + " and " + right);
        }
        return common;
    }

    /** The type that a string is read as beside a value of another type: wide enough that nothing is rounded away. */
    public static DataType readAs(Argument string, DataType other) {
        DataType spelled = string.constant() instanceof String literal ? spelledType(literal, other) : null;
        if (spelled != null) {
            return spelled;
        }
        return switch (other.kind()) {
            case TINYINT, SMALLINT, INT -> SimpleType.BIGINT;
            case DECIMAL -> decimal(wholeDigits((DecimalType) other), MAX_DIGITS, ((DecimalType) other).scale());
            case TIME -> new TimeType(9);
            case TIMESTAMP, TIMESTAMP_LTZ ->
                new TimestampType(Math.max(6, precision(other)), ((TimestampType) other).localZone());
            case BINARY -> BinaryType.BYTES;
            case STRING -> Chars.isChar(other) ? UNPADDED_CHAR : StringType.STRING;
            case ARRAY -> new ArrayType(readAs(ANY_TEXT, ((ArrayType) other).element()));
            case MULTISET -> new MultisetType(readAs(ANY_TEXT, ((MultisetType) other).element()), true);
            case MAP ->
                new MapType(readAs(ANY_TEXT, ((MapType) other).key()), readAs(ANY_TEXT, ((MapType) other).value()));
            case ROW ->
                new RowType(((RowType) other)
                        .fields().stream()
                                .map(field -> new Field(field.name(), readAs(ANY_TEXT, field.type())))
                                .toList());
            case BOOLEAN, BIGINT, FLOAT, DOUBLE, DATE, INTERVAL_MONTHS, INTERVAL_MICROS, VARIANT, BLOB, NULL, OPAQUE ->
                other;
        };
    }

    /** A cast would pass over a literal's misspelled field, and the comparison would find rows without it. */
    private static DataType readAsJson(Argument string, DataType nested) {
        if (string.constant() instanceof String literal) {
            try {
                JsonShapes.read(literal, nested, true);
            } catch (IllegalArgumentException e) {
                throw new SkiffException(
                        ErrorCode.INVALID_CAST,
                        "Cannot compare " + ValueText.quoted(literal, string.type(), ZoneOffset.UTC) + " with " + nested
                                + ": " + e.getMessage(),
                        e);
            }
        }
        return readAs(ANY_TEXT, nested);
    }

    /** A type like the other that holds the literal's value exactly; null if the literal spells no such value. */
    private static @Nullable DataType spelledType(String literal, DataType other) {
        List<DataType> candidates = switch (other.kind()) {
            case DATE -> List.of(other, TIMESTAMP, new TimestampType(9, false));
            case TIME -> List.of(other, new TimeType(9));
            case TIMESTAMP, TIMESTAMP_LTZ -> List.of(other, new TimestampType(9, ((TimestampType) other).localZone()));
            case BINARY -> List.of(BinaryType.BYTES);
            default -> List.of(other);
        };
        if (isExact(other.kind())) {
            BigDecimal number = TextValues.decimal(literal);
            if (number == null) {
                return null;
            }
            return Casts.exactly(number, literalType(number), other) == null ? literalType(number) : other;
        }
        DataType widest = candidates.get(candidates.size() - 1);
        Object value = TextValues.parse(literal, widest, ZoneOffset.UTC);
        return value == null
                ? null
                : candidates.stream()
                        .filter(type -> Casts.exactly(value, widest, type) != null)
                        .findFirst()
                        .orElse(widest);
    }

    private static DataType commonNumber(DataType left, DataType right) {
        if (left.kind().isApproximate() || right.kind().isApproximate()) {
            return fitsFloat(left.kind()) && fitsFloat(right.kind()) ? SimpleType.FLOAT : SimpleType.DOUBLE;
        }
        DecimalType a = asDecimal(left);
        DecimalType b = asDecimal(right);
        if (left.kind().isInteger() && right.kind().isInteger()) {
            return a.precision() >= b.precision() ? left : right;
        }
        int scale = Math.max(a.scale(), b.scale());
        return decimal(Math.max(wholeDigits(a), wholeDigits(b)), scale, scale);
    }

    private static boolean fitsFloat(TypeKind kind) {
        return kind == TypeKind.FLOAT || kind == TypeKind.TINYINT || kind == TypeKind.SMALLINT;
    }

    private static @Nullable DataType commonList(ListType left, ListType right) {
        DataType entry = commonType(left.entryType(), right.entryType());
        if (entry == null) {
            return null;
        }
        return switch (left.kind()) {
            case MAP ->
                new MapType(
                        ((RowType) entry).field(0).type(),
                        ((RowType) entry).field(1).type());
            case MULTISET -> new MultisetType(((RowType) entry).field(0).type(), true);
            default -> new ArrayType(entry);
        };
    }

    private static @Nullable DataType commonRow(RowType left, RowType right) {
        if (left.size() != right.size()) {
            return null;
        }
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < left.size(); i++) {
            DataType type = commonType(left.field(i).type(), right.field(i).type());
            if (type == null) {
                return null;
            }
            fields.add(new Field(left.field(i).name(), type));
        }
        return new RowType(fields);
    }
}
