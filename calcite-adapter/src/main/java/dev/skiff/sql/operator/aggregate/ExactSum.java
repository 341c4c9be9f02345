package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.ArraySizes;
import dev.skiff.sql.hash.RowHashes;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;

/**
 * SUM and AVG of integers, decimals and intervals. A total is a long that wraps around, plus a number of carries of 2^64,
 * so the common row costs one addition and one test.
 */
final class ExactSum implements Accumulator {
    /** In place of the carries, says that they too have overflowed. */
    private static final long LOST = Long.MIN_VALUE;

    private final DataType resultType;
    private final boolean average;

    /** Whether an overflow gives NULL. */
    private final boolean lenient;

    /** Ten to the power of the places that the result has more than the input. */
    private final long scaleFactor;

    /** For each group, the wrapped total and then the number of values. */
    private long[] totals = {};

    /** Grows only as far as the last group that has a carry. */
    private long[] carries = {};

    ExactSum(DataType inputType, DataType resultType, AggregateFunction function) {
        this.resultType = resultType;
        average = function.averages();
        lenient = function == AggregateFunction.TRY_SUM || function == AggregateFunction.TRY_AVG;
        scaleFactor = resultType instanceof DecimalType result
                ? BigInteger.TEN
                        .pow(result.scale() - ((DecimalType) inputType).scale())
                        .longValueExact()
                : 1;
    }

    @Override
    public void grow(int groups) {
        if (2L * groups > totals.length) {
            totals = Arrays.copyOf(totals, ArraySizes.grown(totals.length, 2L * groups));
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        FlatVector column = arguments.column(0).flatten();
        if (column instanceof Int128Vector wide) {
            addWide(groups, wide.words(), column.size());
        } else if (totals.length == 2) {
            addToOnlyGroup(RowHashes.widen(column), column.size());
        } else {
            addLongs(groups, RowHashes.widen(column), column.size());
        }
    }

    private void addLongs(int[] groups, long[] values, int size) {
        long[] target = totals;
        for (int row = 0; row < size; row++) {
            add(target, groups[row], values[row], 1);
        }
    }

    private void addWide(int[] groups, long[] words, int size) {
        long[] target = totals;
        for (int row = 0; row < size; row++) {
            long low = words[2 * row];
            add(target, groups[row], low, 1);
            if (words[2 * row + 1] != low >> 63) {
                carry(groups[row], words[2 * row + 1] - (low >> 63));
            }
        }
    }

    /** The halves of up to 2^31 values add up without overflow, so this loop has no test. */
    private void addToOnlyGroup(long[] values, int size) {
        long lows = 0;
        long highs = 0;
        for (int row = 0; row < size; row++) {
            lows += values[row] & 0xFFFFFFFFL;
            highs += values[row] >> 32;
        }
        add(totals, 0, lows, size);
        add(totals, 0, highs << 32, 0);
        carry(0, (highs >> 32) - (highs << 32 >> 63));
    }

    private void add(long[] target, int group, long value, long count) {
        long before = target[2 * group];
        long after = before + value;
        target[2 * group] = after;
        target[2 * group + 1] += count;
        if (((before ^ after) & (value ^ after)) < 0) {
            carry(group, value < 0 ? -1 : 1);
        }
    }

    private void carry(int group, long amount) {
        if (amount == 0) {
            return;
        }
        if (group >= carries.length) {
            carries = Arrays.copyOf(carries, ArraySizes.grown(carries.length, group + 1L));
        }
        long after = carries[group] + amount;
        boolean lost = carries[group] == LOST || amount == LOST || ((carries[group] ^ after) & (amount ^ after)) < 0;
        carries[group] = lost ? LOST : after;
    }

    private long carriesOf(int group) {
        return group < carries.length ? carries[group] : 0;
    }

    @Override
    public Batch state(int from, int count) {
        long[] sums = new long[count];
        long[] counts = new long[count];
        long[] carried = new long[count];
        for (int i = 0; i < count; i++) {
            sums[i] = totals[2 * (from + i)];
            counts[i] = totals[2 * (from + i) + 1];
            carried[i] = carriesOf(from + i);
        }
        return Batch.of(OutputColumns.ofLongs(sums), OutputColumns.ofLongs(counts), OutputColumns.ofLongs(carried));
    }

    @Override
    public void merge(int[] groups, Batch states) {
        long[] sums = OutputColumns.longs(states.column(0));
        long[] counts = OutputColumns.longs(states.column(1));
        long[] carried = OutputColumns.longs(states.column(2));
        for (int row = 0; row < states.size(); row++) {
            add(totals, groups[row], sums[row], counts[row]);
            carry(groups[row], carried[row]);
        }
    }

    @Override
    public FlatVector result(int from, int count) {
        VectorBuilder out = VectorBuilder.of(resultType, count);
        for (int group = from; group < from + count; group++) {
            long total = totals[2 * group];
            long values = totals[2 * group + 1];
            long scaled = total * scaleFactor;
            if (values == 0) {
                out.appendNull();
            } else if (carriesOf(group) == LOST
                    || (lenient && resultType == SimpleType.INTERVAL_MONTHS && total != (int) total)) {
                overflow(out);
            } else if (out instanceof DoubleVector.Builder doubles) {
                doubles.append(((double) carriesOf(group) * 0x1p64 + (double) total) / (double) values);
            } else if (average && resultType == SimpleType.INTERVAL_MONTHS && total % values != 0) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The average is not a whole number of months; count in days instead");
            } else if (carriesOf(group) == 0 && Math.multiplyHigh(total, scaleFactor) == scaled >> 63) {
                append(out, average ? divideHalfUp(scaled, values) : scaled);
            } else {
                appendLarge(out, group);
            }
        }
        return out.build();
    }

    private static long divideHalfUp(long dividend, long divisor) {
        long remainder = Math.abs(dividend % divisor);
        return dividend / divisor + (remainder >= divisor - remainder ? Long.signum(dividend) : 0);
    }

    private void append(VectorBuilder out, long value) {
        if (out instanceof Int128Vector.Builder wide) {
            wide.append(value >> 63, value);
        } else if (out instanceof LongVector.Builder longs) {
            longs.append(value);
        } else if (value == (int) value) {
            ((IntVector.Builder) out).append((int) value);
        } else {
            overflow(out);
        }
    }

    private void appendLarge(VectorBuilder out, int group) {
        BigInteger total = BigInteger.valueOf(carriesOf(group))
                .shiftLeft(64)
                .add(BigInteger.valueOf(totals[2 * group]))
                .multiply(BigInteger.valueOf(scaleFactor));
        BigDecimal value = new BigDecimal(total)
                .divide(BigDecimal.valueOf(average ? totals[2 * group + 1] : 1), 0, RoundingMode.HALF_UP);
        if (value.toBigInteger().bitLength() < Long.SIZE) {
            append(out, value.longValue());
        } else if (resultType.layout() == Layout.INT128 && value.precision() <= DecimalType.MAX_PRECISION) {
            ((Int128Vector.Builder) out).append(value.toBigInteger());
        } else {
            overflow(out);
        }
    }

    private void overflow(VectorBuilder out) {
        if (!lenient) {
            throw new SkiffException(
                    ErrorCode.NUMERIC_OVERFLOW,
                    "Overflow: the " + (average ? "average" : "sum") + " is out of range for " + resultType);
        }
        out.appendNull();
    }

    @Override
    public long retainedBytes() {
        return 8L * totals.length + 8L * carries.length;
    }
}
