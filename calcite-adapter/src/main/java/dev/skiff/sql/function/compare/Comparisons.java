package dev.skiff.sql.function.compare;

import dev.skiff.sql.function.cast.QuickCasts;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Kernel;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.sql.function.number.Decimals;
import dev.skiff.sql.function.text.Utf8;
import dev.skiff.sql.function.time.MixedInterval;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.Scalars;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** SQL's order of values: that of Paimon's keys, except that -0.0 equals 0.0. NaN equals itself and is above all else. */
public final class Comparisons {
    private Comparisons() {}

    /** Compares two scalars of one type that is not nested. */
    public static int compareScalars(Object left, Object right) {
        if (left instanceof Double || left instanceof Float) {
            return Long.compare(key(((Number) left).doubleValue()), key(((Number) right).doubleValue()));
        }
        return Scalars.compare(left, right);
    }

    /** The comparison that a function makes, or null if it is none. */
    public static @Nullable Operator operatorOf(BoundFunction function) {
        return operatorOf(function.name());
    }

    public static @Nullable Operator operatorOf(String symbol) {
        for (Operator operator : Operator.values()) {
            if (operator.symbol().equals(symbol)) {
                return operator;
            }
        }
        return null;
    }

    /** The operator that gives the same answer with its operands exchanged. */
    public static Operator mirror(Operator operator) {
        return switch (operator) {
            case LESS -> Operator.GREATER;
            case LESS_OR_EQUAL -> Operator.GREATER_OR_EQUAL;
            case GREATER -> Operator.LESS;
            case GREATER_OR_EQUAL -> Operator.LESS_OR_EQUAL;
            case EQUAL, NOT_EQUAL -> operator;
        };
    }

    /** The operator that gives the opposite answer. */
    public static Operator negate(Operator operator) {
        return switch (operator) {
            case LESS -> Operator.GREATER_OR_EQUAL;
            case LESS_OR_EQUAL -> Operator.GREATER;
            case GREATER -> Operator.LESS_OR_EQUAL;
            case GREATER_OR_EQUAL -> Operator.LESS;
            case EQUAL -> Operator.NOT_EQUAL;
            case NOT_EQUAL -> Operator.EQUAL;
        };
    }

    /**
     * Two comparisons of one value with constants as a single pass over it; null if the type has no such kernel. The
     * arguments are the value and the two constants, which may not be NULL.
     */
    public static @Nullable BoundFunction both(Operator first, Operator second, DataType type) {
        Layout layout = type.layout();
        if ((layout != Layout.INT && layout != Layout.LONG && layout != Layout.DOUBLE)
                || first == Operator.NOT_EQUAL
                || second == Operator.NOT_EQUAL) {
            return null;
        }
        Kernel kernel = call -> call.truth(KeyRange.of(first, firstKey(call.argument(1)))
                .intersect(KeyRange.of(second, firstKey(call.argument(2))))
                .test(call.expanded(0), call.size(), false));
        return new BoundFunction(
                "both " + first.symbol() + " " + second.symbol(),
                List.of(type, type, type),
                SimpleType.BOOLEAN,
                true,
                Volatility.NEVER_CHANGES,
                kernel);
    }

    public static BoundFunction bind(Operator operator, Binding call) {
        return alignTypes(call).kernel(invocation -> invocation.truth(compare(operator, invocation)));
    }

    public static BoundFunction bindDistinct(boolean distinct, Binding call) {
        return alignTypes(call).seesNulls().kernel(invocation -> {
            long[] bits = compare(Operator.EQUAL, invocation);
            long[] left = invocation.expanded(0).validity();
            long[] right = invocation.expanded(1).validity();
            for (int word = 0; word < bits.length; word++) {
                long a = left == null ? -1 : left[word];
                long b = right == null ? -1 : right[word];
                long same = (bits[word] & a & b) | ~(a | b);
                bits[word] = distinct ? ~same : same;
            }
            return invocation.truth(bits);
        });
    }

    /** Compares rows of two vectors of one type, neither row NULL. A NULL inside a value is above all else. */
    public static int compareRows(FlatVector left, int leftRow, FlatVector right, int rightRow) {
        if (left instanceof DoubleVector doubles) {
            return Long.compare(key(doubles.get(leftRow)), key(((DoubleVector) right).get(rightRow)));
        }
        int order = 0;
        if (left instanceof ListVector lists && right instanceof ListVector others) {
            int common = Math.min(lists.length(leftRow), others.length(rightRow));
            IntUnaryOperator entry = entriesInOrder(lists, leftRow);
            IntUnaryOperator otherEntry = entriesInOrder(others, rightRow);
            for (int i = 0; i < common && order == 0; i++) {
                order = compareParts(lists.entries(), entry.applyAsInt(i), others.entries(), otherEntry.applyAsInt(i));
            }
            return order != 0 ? order : Integer.compare(lists.length(leftRow), others.length(rightRow));
        }
        if (left instanceof RowVector rows && right instanceof RowVector others) {
            if (rows.type().equals(MixedInterval.TYPE)) {
                return Arrays.compare(MixedInterval.length(rows, leftRow), MixedInterval.length(others, rightRow));
            }
            for (int i = 0; i < rows.fields().size() && order == 0; i++) {
                order = compareParts(rows.field(i), leftRow, others.field(i), rightRow);
            }
            return order;
        }
        if (left instanceof BytesVector text && right instanceof BytesVector other && Chars.isChar(left.type())) {
            return Scalars.compare(Chars.trim(text.getString(leftRow)), Chars.trim(other.getString(rightRow)));
        }
        return left.compare(leftRow, right, rightRow);
    }

    /** Which entry is a value's first, second and so on. Those of a map or multiset count in the order of their keys. */
    public static IntUnaryOperator entriesInOrder(ListVector lists, int row) {
        int start = lists.start(row);
        if (lists.type().kind() == TypeKind.ARRAY) {
            return place -> start + place;
        }
        Integer[] entries = new Integer[lists.length(row)];
        Arrays.setAll(entries, place -> start + place);
        Arrays.sort(entries, (a, b) -> compareParts(lists.entries(), a, lists.entries(), b));
        return place -> entries[place];
    }

    private static int compareParts(FlatVector left, int leftRow, FlatVector right, int rightRow) {
        return left.isNull(leftRow) || right.isNull(rightRow)
                ? Boolean.compare(left.isNull(leftRow), right.isNull(rightRow))
                : compareRows(left, leftRow, right, rightRow);
    }

    /** A long that has the double's place in the order. Adding zero turns -0.0 into 0.0. */
    public static long key(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits ^ ((bits >> 63) & Long.MAX_VALUE);
    }

    /** The first values of a vector of numbers or times as longs in the same order; null if they do not fit. */
    static long @Nullable [] keys(FlatVector values, int size) {
        if (values instanceof DoubleVector vector) {
            double[] doubles = vector.values();
            long[] keys = new long[size];
            for (int i = 0; i < size; i++) {
                keys[i] = key(doubles[i]);
            }
            return keys;
        }
        return Decimals.narrow(values, size);
    }

    private static long firstKey(FlatVector values) {
        return Objects.requireNonNull(keys(values, 1))[0];
    }

    /** Strings need no cast, but beside a CHAR. Nor do decimals get one that could overflow: they are compared at their own scales. */
    static Binding alignTypes(Binding call) {
        DataType common = TypeRules.comparisonType(call.argument(0), call.argument(1));
        if (common == null) {
            throw call.mismatch();
        }
        for (int side = 0; side < 2; side++) {
            boolean cramped = common.kind() == TypeKind.DECIMAL
                    && call.kind(side).isNumeric()
                    && !TypeRules.isLossless(call.type(side), common);
            if (cramped) {
                call.cast(
                        side,
                        TypeRules.decimal(
                                DecimalType.MAX_PRECISION,
                                Decimals.scale(call.type(side)),
                                Decimals.scale(call.type(side))));
            } else if (common.layout() != Layout.BYTES || call.kind(side) != common.kind() || Chars.isChar(common)) {
                call.cast(side, common);
            }
        }
        return call;
    }

    static long[] compare(Operator operator, Invocation call) {
        boolean mirrored = call.isConstant(0) && !call.isConstant(1);
        int left = mirrored ? 1 : 0;
        int right = 1 - left;
        Operator actual = mirrored ? mirror(operator) : operator;
        long[] bits = switch (call.argument(0).type().layout()) {
            case INT, LONG, DOUBLE, INT128 -> compareKeys(actual, call, left, right);
            case BYTES ->
                call.isConstant(right) && (actual == Operator.EQUAL || actual == Operator.NOT_EQUAL)
                        ? equalBytes(actual, (BytesVector) call.expanded(left), call.bytes(right), call.size())
                        : null;
            case BOOLEAN, LIST, ROW -> null;
        };
        return bits != null ? bits : compareEachRow(operator, call);
    }

    private static long @Nullable [] compareKeys(Operator operator, Invocation call, int left, int right) {
        int size = call.size();
        FlatVector values = call.expanded(left);

        if (call.isConstant(right) && !(values instanceof Int128Vector)) {
            boolean negated = operator == Operator.NOT_EQUAL;
            return KeyRange.of(negated ? Operator.EQUAL : operator, firstKey(call.argument(right)))
                    .test(values, size, negated);
        }
        FlatVector others = call.expanded(right);
        boolean exchanged = operator == Operator.GREATER || operator == Operator.LESS_OR_EQUAL;
        boolean ordering = operator != Operator.EQUAL && operator != Operator.NOT_EQUAL;
        long flip = operator.holds(0) ? -1 : 0;
        int scale = Math.max(Decimals.scale(values.type()), Decimals.scale(others.type()));
        FlatVector first = QuickCasts.withScale(exchanged ? others : values, scale);
        FlatVector second = QuickCasts.withScale(exchanged ? values : others, scale);
        if (first == null || second == null) {
            return null;
        }
        if (ordering && first instanceof IntVector ints) {
            return less(ints.values(), ((IntVector) second).values(), size, flip);
        }
        long[] a = keys(first, size);
        long[] b = keys(second, size);
        if (a == null || b == null) {
            return null;
        }
        return ordering ? less(a, b, size, flip) : differ(a, b, size, flip);
    }

    // These loops take the answer from a sign bit: a branch on data that has no pattern would cost ten times as much.

    private static long[] less(int[] left, int[] right, int size, long flip) {
        long[] bits = Bits.none(size);
        for (int first = 0; first < size; first += 64) {
            long word = 0;
            for (int i = Math.min(size, first + 64) - 1; i >= first; i--) {
                word = word + word + (((long) left[i] - right[i]) >>> 63);
            }
            bits[first >>> 6] = word ^ flip;
        }
        return bits;
    }

    private static long[] less(long[] left, long[] right, int size, long flip) {
        long[] bits = Bits.none(size);
        for (int first = 0; first < size; first += 64) {
            long word = 0;
            for (int i = Math.min(size, first + 64) - 1; i >= first; i--) {
                long difference = left[i] - right[i];
                long overflow = (left[i] ^ right[i]) & (difference ^ left[i]);
                word = word + word + ((difference ^ overflow) >>> 63);
            }
            bits[first >>> 6] = word ^ flip;
        }
        return bits;
    }

    private static long[] differ(long[] left, long[] right, int size, long flip) {
        long[] bits = Bits.none(size);
        for (int first = 0; first < size; first += 64) {
            long word = 0;
            for (int i = Math.min(size, first + 64) - 1; i >= first; i--) {
                long different = left[i] ^ right[i];
                word = word + word + ((different | -different) >>> 63);
            }
            bits[first >>> 6] = word ^ flip;
        }
        return bits;
    }

    /** Judges every row by its length and first bytes, without a branch, and then looks closer at those that pass. */
    private static long[] equalBytes(Operator operator, BytesVector values, BytesVector constant, int size) {
        byte[] wanted = constant.getBytes(0);
        byte[] data = values.data();
        int[] offsets = values.offsets();
        int headLength = Math.min(wanted.length, Math.min(Long.BYTES - 1, data.length));
        long head = Utf8.shortWord(wanted, 0, headLength);
        int lastStart = data.length - headLength;
        long[] bits = Bits.none(size);
        for (int first = 0; first < size; first += 64) {
            long word = 0;
            for (int i = Math.min(size, first + 64) - 1; i >= first; i--) {
                long different = (Utf8.shortWord(data, Math.min(offsets[i], lastStart), headLength) ^ head)
                        | ((offsets[i + 1] - offsets[i]) ^ wanted.length);
                word = word + word + ((different - 1) >>> 63);
            }
            for (long rest = wanted.length > headLength ? word : 0; rest != 0; rest &= rest - 1) {
                if (!Utf8.matchesAt(data, offsets[first + Long.numberOfTrailingZeros(rest)], wanted)) {
                    word ^= Long.lowestOneBit(rest);
                }
            }
            bits[first >>> 6] = operator == Operator.EQUAL ? word : ~word;
        }
        return bits;
    }

    private static long[] compareEachRow(Operator operator, Invocation call) {
        FlatVector left = call.argument(0);
        FlatVector right = call.argument(1);
        boolean unaligned = Decimals.scale(left.type()) != Decimals.scale(right.type());

        long[] bits = Bits.none(call.size());
        for (int row = 0; row < call.size(); row++) {
            int a = call.index(0, row);
            int b = call.index(1, row);
            if (left.isNull(a) || right.isNull(b)) {
                continue;
            }
            int order;
            if (unaligned) {
                order = Scalars.compare(
                        Objects.requireNonNull(left.getObject(a)), Objects.requireNonNull(right.getObject(b)));
            } else {
                order = compareRows(left, a, right, b);
            }
            bits[row >>> 6] |= (operator.holds(order) ? 1L : 0L) << row;
        }
        return bits;
    }
}
