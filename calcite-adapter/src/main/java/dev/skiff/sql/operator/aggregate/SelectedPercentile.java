package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.ArraySizes;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.Arrays;

/** MEDIAN or a percentile of values of at most 64 bits. Each group keeps its values in no order, as words that sort as they do. */
final class SelectedPercentile implements Accumulator {
    /** A group's bag, and its places in the arrays. */
    private static final int GROUP_BYTES = 80;

    /** A word, and the room that its bag has to spare. */
    private static final int WORD_BYTES = 12;

    private final DataType type;
    private final boolean median;
    private final boolean interpolates;
    private final TaskContext context;

    /** All ones if the order is descending. */
    private final long flip;

    private WordBag[] bags = {};
    private int groupCount;

    /** For each group its first word in the order, and that row's fraction, which is the one that counts. */
    private long[] least = {};

    private double[] fractions = {};
    private long wordCount;

    SelectedPercentile(GroupFunction.Bound function, boolean descending, TaskContext context) {
        this.context = context;
        type = function.resultType();
        median = function.function() == AggregateFunction.MEDIAN;
        interpolates = function.function() != AggregateFunction.PERCENTILE_DISC && type.layout() == Layout.DOUBLE;
        flip = descending ? -1 : 0;
    }

    @Override
    public void grow(int groups) {
        if (groups > bags.length) {
            bags = Arrays.copyOf(bags, ArraySizes.grown(bags.length, groups));
            least = Arrays.copyOf(least, bags.length);
            fractions = Arrays.copyOf(fractions, bags.length);
        }
        for (; groupCount < groups; groupCount++) {
            bags[groupCount] = new WordBag();
            least[groupCount] = Long.MAX_VALUE;
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        long[] words = WordFold.words(arguments.column(0).flatten());
        for (int row = 0; row < arguments.size(); row++) {
            int group = groups[row];
            long word = words[row] ^ flip;
            if (comesFirst(group, word)) {
                least[group] = word;
                fractions[group] = median ? 0.5 : fraction(arguments.column(1), row);
            }
            bags[group].add(word);
        }
        wordCount += arguments.size();
    }

    private boolean comesFirst(int group, long word) {
        return word < least[group] || (word == Long.MAX_VALUE && bags[group].size() == 0);
    }

    private static double fraction(Vector fractions, int row) {
        return ((DoubleVector) FlatSize.values(fractions)).get(FlatSize.placeOf(fractions, row));
    }

    @Override
    public Batch state(int from, int count) {
        int[] offsets = new int[count + 1];
        for (int i = 0; i < count; i++) {
            offsets[i + 1] = ArraySizes.checked((long) offsets[i] + bags[from + i].size());
        }
        long[] all = new long[offsets[count]];
        for (int i = 0; i < count; i++) {
            bags[from + i].copyTo(all, offsets[i]);
        }
        return Batch.of(
                new ListVector(new ArrayType(SimpleType.BIGINT), OutputColumns.ofLongs(all), offsets, null, count),
                OutputColumns.ofLongs(Arrays.copyOfRange(least, from, from + count)),
                new DoubleVector(SimpleType.DOUBLE, Arrays.copyOfRange(fractions, from, from + count), null, count));
    }

    @Override
    public void merge(int[] groups, Batch states) {
        ListVector lists = (ListVector) states.column(0).flatten();
        long[] all = OutputColumns.longs(lists.entries());
        long[] theirLeast = OutputColumns.longs(states.column(1));
        DoubleVector theirFractions = (DoubleVector) states.column(2).flatten();
        for (int row = 0; row < states.size(); row++) {
            int group = groups[row];
            if (lists.length(row) > 0 && comesFirst(group, theirLeast[row])) {
                least[group] = theirLeast[row];
                fractions[group] = theirFractions.get(row);
            }
            bags[group].addAll(all, lists.start(row), lists.end(row));
            wordCount += lists.length(row);
        }
    }

    @Override
    public FlatVector result(int from, int count) {
        VectorBuilder out = VectorBuilder.of(type, count);
        for (int group = from; group < from + count; group++) {
            WordBag bag = bags[group];
            if (bag.size() == 0) {
                out.appendNull();
                continue;
            }
            context.checkCancelled();
            double place = Percentiles.place(bag.size(), fractions[group], interpolates);
            long below = bag.at((int) place);
            if (place % 1 == 0) {
                WordFold.append(out, below ^ flip);
            } else {
                long above = bag.after((int) place, below);
                ((DoubleVector.Builder) out)
                        .append(Percentiles.between(
                                WordFold.asDouble(below ^ flip), WordFold.asDouble(above ^ flip), place % 1));
            }
        }
        return out.build();
    }

    @Override
    public long retainedBytes() {
        return WORD_BYTES * wordCount + (long) GROUP_BYTES * groupCount;
    }
}
