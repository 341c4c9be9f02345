package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.ArraySizes;
import dev.skiff.sql.hash.RowHashes;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.Arrays;

/** The aggregates that fold values of at most 64 bits into one: MIN, MAX, and those of bits and truth values. */
final class WordFold implements Accumulator {
    private final AggregateFunction function;
    private final DataType type;
    private final long identity;
    private long[] folded = {};
    private boolean[] seen = {};

    WordFold(AggregateFunction function, DataType type) {
        this.function = function;
        this.type = type;
        identity = switch (function) {
            case MIN, BOOL_AND -> Long.MAX_VALUE;
            case MAX, BOOL_OR -> Long.MIN_VALUE;
            case BIT_AND -> -1;
            default -> 0;
        };
    }

    @Override
    public void grow(int groups) {
        int before = folded.length;
        if (groups > before) {
            folded = Arrays.copyOf(folded, ArraySizes.grown(before, groups));
            Arrays.fill(folded, before, folded.length, identity);
            seen = Arrays.copyOf(seen, folded.length);
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        long[] words = words(arguments.column(0).flatten());
        boolean isExtreme = function == AggregateFunction.MIN || function == AggregateFunction.MAX;
        if (folded.length == 1 && isExtreme) {
            folded[0] = function == AggregateFunction.MIN
                    ? least(folded[0], words, arguments.size())
                    : greatest(folded[0], words, arguments.size());
            seen[0] |= arguments.size() > 0;
        } else {
            fold(groups, words, arguments.size());
            see(groups, arguments.size());
        }
    }

    private static long least(long before, long[] words, int size) {
        long least = before;
        for (int row = 0; row < size; row++) {
            least = Math.min(least, words[row]);
        }
        return least;
    }

    private static long greatest(long before, long[] words, int size) {
        long greatest = before;
        for (int row = 0; row < size; row++) {
            greatest = Math.max(greatest, words[row]);
        }
        return greatest;
    }

    private void see(int[] groups, int size) {
        for (int row = 0; row < size; row++) {
            seen[groups[row]] = true;
        }
    }

    private void fold(int[] groups, long[] words, int size) {
        long[] target = folded;
        switch (function) {
            case MIN, BOOL_AND -> {
                for (int row = 0; row < size; row++) {
                    if (words[row] < target[groups[row]]) {
                        target[groups[row]] = words[row];
                    }
                }
            }
            case MAX, BOOL_OR -> {
                for (int row = 0; row < size; row++) {
                    if (words[row] > target[groups[row]]) {
                        target[groups[row]] = words[row];
                    }
                }
            }
            default -> {
                for (int row = 0; row < size; row++) {
                    target[groups[row]] = foldBits(target[groups[row]], words[row]);
                }
            }
        }
    }

    private long foldBits(long left, long right) {
        if (function == AggregateFunction.BIT_AND) {
            return left & right;
        }
        return function == AggregateFunction.BIT_OR ? left | right : left ^ right;
    }

    /** Longs in the order of the values, from which {@link #append} makes them again. */
    static long[] words(FlatVector column) {
        if (column instanceof LongVector || column instanceof IntVector) {
            return RowHashes.widen(column);
        }
        long[] words = new long[column.size()];
        if (column instanceof DoubleVector doubles) {
            for (int row = 0; row < words.length; row++) {
                words[row] = flipNegative(Double.doubleToLongBits(doubles.get(row)));
            }
        } else {
            Arrays.setAll(words, row -> ((BooleanVector) column).get(row) ? 1 : 0);
        }
        return words;
    }

    static void append(VectorBuilder out, long word) {
        if (out instanceof LongVector.Builder longs) {
            longs.append(word);
        } else if (out instanceof IntVector.Builder ints) {
            ints.append((int) word);
        } else if (out instanceof DoubleVector.Builder doubles) {
            doubles.append(asDouble(word));
        } else {
            ((BooleanVector.Builder) out).append(word != 0);
        }
    }

    static double asDouble(long word) {
        return Double.longBitsToDouble(flipNegative(word));
    }

    /** Turns a double's bits into a long of the same order, and back. */
    private static long flipNegative(long bits) {
        return bits ^ (bits >> 63 >>> 1);
    }

    @Override
    public Batch state(int from, int count) {
        long[] any = Bits.none(count);
        for (int i = 0; i < count; i++) {
            any[i >>> 6] |= (seen[from + i] ? 1L : 0L) << i;
        }
        return Batch.of(
                OutputColumns.ofLongs(Arrays.copyOfRange(folded, from, from + count)),
                new BooleanVector(any, null, count));
    }

    @Override
    public void merge(int[] groups, Batch states) {
        fold(groups, OutputColumns.longs(states.column(0)), states.size());
        BooleanVector any = (BooleanVector) states.column(1).flatten();
        for (int row = 0; row < states.size(); row++) {
            seen[groups[row]] |= any.get(row);
        }
    }

    @Override
    public FlatVector result(int from, int count) {
        VectorBuilder out = VectorBuilder.of(type, count);
        for (int group = from; group < from + count; group++) {
            if (seen[group]) {
                append(out, folded[group]);
            } else {
                out.appendNull();
            }
        }
        return out.build();
    }

    @Override
    public long retainedBytes() {
        return 9L * folded.length;
    }
}
