package dev.skiff.sql.operator.sort;

import dev.skiff.sql.hash.NormalizedKeys;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of rows in memory. It divides them by the highest bits in which eight bytes of their keys differ, and
 * fetches the next eight bytes only for rows that tie.
 */
public final class RadixSort {
    /** The memory that sorting takes for each row, besides its key. */
    public static final int BYTES_PER_ROW = 28;

    private static final int INSERTION_SORT_ROWS = 32;
    private static final int MAX_DIGIT_BITS = 11;
    private static final int PARALLEL_ROWS = 1 << 16;

    /** Places in the order whose rows have the same key up to {@code offset}; {@link #words} has what follows. */
    private record Span(int from, int to, int offset) {
        int size() {
            return to - from;
        }
    }

    /** Null if the words are the whole key. */
    private final @Nullable BytesVector keys;

    private final TaskContext context;
    private final int[] order;
    private final long[] words;
    private final int[] spareOrder;
    private final long[] spareWords;

    private RadixSort(@Nullable BytesVector keys, int size, TaskContext context) {
        this.keys = keys;
        this.context = context;
        order = new int[size];
        Arrays.setAll(order, row -> row);
        words = new long[size];
        spareOrder = new int[size];
        spareWords = new long[size];
    }

    /** The numbers of the rows, in sorted order. */
    public static int[] order(Batch rows, List<SortKey> by, TaskContext context) {
        if (by.size() == 1 && context.allows(FastPath.SPECIALIZED_KEYS)) {
            Vector column = rows.column(by.get(0).column());
            Layout layout = column.type().layout();
            if (!column.mayHaveNulls() && (layout == Layout.INT || layout == Layout.LONG || layout == Layout.DOUBLE)) {
                long[] values = NormalizedKeys.orderedWords(column.flatten());
                long flip = by.get(0).descending() ? Long.MAX_VALUE : Long.MIN_VALUE;
                RadixSort sort = new RadixSort(null, rows.size(), context);
                Arrays.setAll(sort.words, row -> values[row] ^ flip);
                return sort.run();
            }
        }
        return order(NormalizedKeys.encode(rows, by, context::checkCancelled), context);
    }

    static int[] order(BytesVector keys, TaskContext context) {
        RadixSort sort = new RadixSort(keys, keys.size(), context);
        Arrays.setAll(sort.words, row -> NormalizedKeys.word(keys, row, 0));
        return sort.run();
    }

    private int[] run() {
        Span all = new Span(0, order.length, 0);
        if (order.length < PARALLEL_ROWS || context.threads() == 1) {
            sort(all);
            return order;
        }
        PriorityQueue<Span> largestFirst =
                new PriorityQueue<>(Comparator.comparingInt(Span::size).reversed());
        largestFirst.add(all);
        while (!largestFirst.isEmpty() && largestFirst.element().size() > order.length / (2 * context.threads())) {
            divide(largestFirst.remove(), largestFirst::add);
        }
        List<Span> spans = new ArrayList<>(largestFirst);
        context.workers().forEach(spans.size(), context.threads(), i -> sort(spans.get(i)));
        return order;
    }

    private void sort(Span span) {
        Deque<Span> open = new ArrayDeque<>();
        Consumer<Span> later = open::push;
        open.push(span);
        while (!open.isEmpty()) {
            divide(open.pop(), later);
        }
    }

    private void divide(Span span, Consumer<Span> later) {
        if (span.size() <= INSERTION_SORT_ROWS) {
            insertionSort(span, later);
            return;
        }
        context.checkCancelled();
        long differing = 0;
        for (int i = span.from() + 1; i < span.to(); i++) {
            differing |= words[i] ^ words[span.from()];
        }
        if (differing == 0) {
            breakTie(span.from(), span.to(), span.offset(), later);
            return;
        }
        int bits = Math.min(MAX_DIGIT_BITS, 30 - Integer.numberOfLeadingZeros(span.size()));
        int shift = Math.max(0, 64 - Long.numberOfLeadingZeros(differing) - bits);
        int start = span.from();
        for (int end : distribute(span, shift, (1 << bits) - 1)) {
            if (end - start > INSERTION_SORT_ROWS) {
                later.accept(new Span(start, end, span.offset()));
            } else if (end - start > 1) {
                insertionSort(new Span(start, end, span.offset()), later);
            }
            start = end;
        }
    }

    /** A counting sort by one digit. Returns where each digit's rows end. */
    private int[] distribute(Span span, int shift, int mask) {
        int[] next = new int[mask + 1];
        for (int i = span.from(); i < span.to(); i++) {
            next[(int) (words[i] >>> shift) & mask]++;
        }
        int start = span.from();
        for (int digit = 0; digit <= mask; digit++) {
            int count = next[digit];
            next[digit] = start;
            start += count;
        }
        for (int i = span.from(); i < span.to(); i++) {
            int place = next[(int) (words[i] >>> shift) & mask]++;
            spareWords[place] = words[i];
            spareOrder[place] = order[i];
        }
        System.arraycopy(spareWords, span.from(), words, span.from(), span.size());
        System.arraycopy(spareOrder, span.from(), order, span.from(), span.size());
        return next;
    }

    private void insertionSort(Span span, Consumer<Span> later) {
        for (int i = span.from() + 1; i < span.to(); i++) {
            long word = words[i];
            int row = order[i];
            int place = i;
            for (; place > span.from() && words[place - 1] + Long.MIN_VALUE > word + Long.MIN_VALUE; place--) {
                words[place] = words[place - 1];
                order[place] = order[place - 1];
            }
            words[place] = word;
            order[place] = row;
        }
        int start = span.from();
        for (int i = start + 1; i <= span.to(); i++) {
            if (i == span.to() || words[i] != words[start]) {
                if (i - start > 1) {
                    breakTie(start, i, span.offset(), later);
                }
                start = i;
            }
        }
    }

    /** No key is a prefix of another, so if one of the tied keys has ended, they are all equal. */
    private void breakTie(int from, int to, int offset, Consumer<Span> later) {
        int nextOffset = offset + Long.BYTES;
        if (keys != null && keys.length(order[from]) > nextOffset) {
            for (int i = from; i < to; i++) {
                words[i] = NormalizedKeys.word(keys, order[i], nextOffset);
            }
            later.accept(new Span(from, to, nextOffset));
        }
    }
}
