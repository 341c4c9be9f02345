package dev.skiff.storage.sort;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.FlatVector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * A stable sort of rows by the {@link SortWords} of their columns. It divides them by the highest bits in which one word
 * differs, and fetches the next word only for rows that tie, so a single integer key takes one round.
 */
final class RadixSort {

    private static final int INSERTION_SORT_ROWS = 32;
    private static final int MAX_DIGIT_BITS = 11;
    private static final int DENSE_DIGIT_BITS = 12;
    private static final int PARALLEL_ROWS = 1 << 16;

    /** The word before the first of a column that may have NULLs: 1 for a NULL, and else 0. */
    private static final int NULL_FLAG = -1;

    /** Places in the order whose rows are equal before the given word of the given column; {@link #words} has that word. */
    private record Span(int from, int to, int column, int word) {
        int size() {
            return to - from;
        }

        Span part(int start, int end) {
            return new Span(start, end, column, word);
        }
    }

    private final List<FlatVector> columns;
    private final TaskContext context;
    private final int[] order;
    private final boolean[] repeats;
    private final long[] words;
    private final int[] spareOrder;
    private final long[] spareWords;

    private RadixSort(List<FlatVector> columns, int size, TaskContext context) {
        this.columns = columns;
        this.context = context;
        order = new int[size];
        Arrays.setAll(order, row -> row);
        repeats = new boolean[size];
        words = new long[size];
        spareOrder = new int[size];
        spareWords = new long[size];
    }

    static SortedRows sort(List<FlatVector> columns, int size, int threads, TaskContext context) {
        RadixSort radix = new RadixSort(columns, size, context);
        if (size > 1) {
            radix.startColumn(
                    0,
                    size,
                    0,
                    size < PARALLEL_ROWS || threads == 1 ? radix::sort : all -> radix.sortInParallel(all, threads));
        }
        return new SortedRows(radix.order, radix.repeats);
    }

    private void sortInParallel(Span all, int threads) {
        PriorityQueue<Span> largestFirst =
                new PriorityQueue<>(Comparator.comparingInt(Span::size).reversed());
        largestFirst.add(all);
        while (!largestFirst.isEmpty() && largestFirst.element().size() > order.length / (2 * threads)) {
            divide(largestFirst.remove(), false, largestFirst::add);
        }
        List<Span> spans = new ArrayList<>(largestFirst);
        context.workers().forEach(spans.size(), threads, i -> sort(spans.get(i)));
    }

    private void sort(Span span) {
        Deque<Span> open = new ArrayDeque<>();
        Consumer<Span> later = open::push;
        open.push(span);
        while (!open.isEmpty()) {
            divide(open.pop(), true, later);
        }
    }

    /** @param mayFinish false if the span is divided for other threads to share, so that it must not be sorted at once */
    private void divide(Span span, boolean mayFinish, Consumer<Span> later) {
        if (span.size() <= INSERTION_SORT_ROWS) {
            insertionSort(span, later);
            return;
        }
        context.checkCancelled();
        long differing = 0;
        boolean ascending = true;
        for (int i = span.from() + 1; i < span.to(); i++) {
            differing |= words[i] ^ words[span.from()];
            ascending &= words[i - 1] <= words[i];
        }
        int top = Long.SIZE - Long.numberOfLeadingZeros(differing);
        int bottom = Long.numberOfTrailingZeros(differing);
        if (differing == 0) {
            breakTie(span, later);
        } else if (ascending) {
            breakTies(span, later);
        } else if (mayFinish && span.size() >= 1 << DENSE_DIGIT_BITS && top - bottom <= 2 * DENSE_DIGIT_BITS) {
            // Dense keys, such as ids, are done in two passes if the lower digit goes first.
            for (int shift = bottom; shift < top; shift += DENSE_DIGIT_BITS) {
                distribute(span, shift, (1 << DENSE_DIGIT_BITS) - 1);
            }
            breakTies(span, later);
        } else {
            divideByDigitBelow(top, span, later);
        }
    }

    private void divideByDigitBelow(int top, Span span, Consumer<Span> later) {
        int bits = Math.min(MAX_DIGIT_BITS, 30 - Integer.numberOfLeadingZeros(span.size()));
        int shift = Math.max(0, top - bits);
        int start = span.from();
        for (int end : distribute(span, shift, (1 << bits) - 1)) {
            if (end - start > INSERTION_SORT_ROWS) {
                later.accept(span.part(start, end));
            } else if (end - start > 1) {
                insertionSort(span.part(start, end), later);
            }
            start = end;
        }
    }

    /** A counting sort by one digit. Returns where each digit's rows end. */
    private int[] distribute(Span span, int shift, int mask) {
        int[] next = new int[mask + 1];
        for (int i = span.from(); i < span.to(); i++) {
            next[digit(words[i], shift, mask)]++;
        }
        int start = span.from();
        for (int digit = 0; digit <= mask; digit++) {
            int count = next[digit];
            next[digit] = start;
            start += count;
        }
        for (int i = span.from(); i < span.to(); i++) {
            int place = next[digit(words[i], shift, mask)]++;
            spareWords[place] = words[i];
            spareOrder[place] = order[i];
        }
        System.arraycopy(spareWords, span.from(), words, span.from(), span.size());
        System.arraycopy(spareOrder, span.from(), order, span.from(), span.size());
        return next;
    }

    private static int digit(long word, int shift, int mask) {
        return (int) ((word ^ Long.MIN_VALUE) >>> shift) & mask;
    }

    private void insertionSort(Span span, Consumer<Span> later) {
        for (int i = span.from() + 1; i < span.to(); i++) {
            long word = words[i];
            int row = order[i];
            int place = i;
            for (; place > span.from() && words[place - 1] > word; place--) {
                words[place] = words[place - 1];
                order[place] = order[place - 1];
            }
            words[place] = word;
            order[place] = row;
        }
        breakTies(span, later);
    }

    /** Passes on each group of equal words in a span that is sorted by them. */
    private void breakTies(Span span, Consumer<Span> later) {
        int start = span.from();
        for (int i = start + 1; i <= span.to(); i++) {
            if (i == span.to() || words[i] != words[start]) {
                if (i - start > 1) {
                    breakTie(span.part(start, i), later);
                }
                start = i;
            }
        }
    }

    private void breakTie(Span tie, Consumer<Span> later) {
        long content = words[tie.from()];
        boolean columnEnds = tie.word() == NULL_FLAG
                ? content == 1
                : SortWords.isLast(columns.get(tie.column()), tie.word(), content);
        if (columnEnds) {
            startColumn(tie.from(), tie.to(), tie.column() + 1, later);
        } else {
            later.accept(fetch(new Span(tie.from(), tie.to(), tie.column(), tie.word() + 1)));
        }
    }

    private void startColumn(int from, int to, int column, Consumer<Span> later) {
        if (column == columns.size()) {
            Arrays.fill(repeats, from + 1, to, true);
        } else {
            later.accept(fetch(new Span(from, to, column, columns.get(column).mayHaveNulls() ? NULL_FLAG : 0)));
        }
    }

    private Span fetch(Span span) {
        FlatVector column = columns.get(span.column());
        if (span.word() == NULL_FLAG) {
            for (int i = span.from(); i < span.to(); i++) {
                words[i] = column.isNull(order[i]) ? 1 : 0;
            }
        } else {
            SortWords.fill(column, span.word(), order, span.from(), span.to(), words);
        }
        return span;
    }
}
