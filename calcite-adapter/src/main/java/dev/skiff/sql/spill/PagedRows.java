package dev.skiff.sql.spill;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are first appended, and then read by their number. They lie in a store in pages of equal length, of which
 * the last few read are at hand; so reading is fast at a few places that each move little. For one thread at a time.
 */
public final class PagedRows {
    private static final int PAGES_AT_HAND = 8;
    private static final long PAGE_BYTES = 128 << 10;

    private final List<DataType> types;
    private final BatchStore.Sequence pages;
    private final Queue<Integer> loadOrder = new ArrayDeque<>();
    private @Nullable Batch[] atHand = {};
    private List<VectorBuilder> openPage = List.of();
    private int openRows;

    /** A power of two, which the first rows may lower. */
    private int pageRows;

    private int size;

    public PagedRows(List<DataType> types, BatchStore store, TaskContext context) {
        this.types = types;
        pages = store.newSequence();
        pageRows = Integer.highestOneBit(context.batchSize());
    }

    public List<DataType> types() {
        return types;
    }

    public int size() {
        return size;
    }

    public void add(Batch rows) {
        if (size == 0 && rows.size() > 0) {
            long fitting = Math.max(1, PAGE_BYTES * rows.size() / Footprint.of(rows));
            pageRows = Integer.highestOneBit((int) Math.min(pageRows, fitting));
        }
        for (int from = 0; from < rows.size(); ) {
            int count = Math.min(rows.size() - from, pageRows - openRows);
            if (openRows == 0) {
                openPage = builders(count);
            }
            for (int i = 0; i < openPage.size(); i++) {
                openPage.get(i).appendRange(rows.column(i), from, count);
            }
            from += count;
            openRows += count;
            if (openRows == pageRows) {
                closePage();
            }
        }
        size += rows.size();
    }

    /** The flat vectors that hold a row, at {@link #placeInPage}. */
    public Batch pageOf(int row) {
        return page(pageNumber(row));
    }

    public int placeInPage(int row) {
        return row & (pageRows - 1);
    }

    public BatchReader read(int from, int to) {
        return new BatchReader() {
            private int row = from;

            @Override
            public @Nullable Batch next() {
                if (row >= to) {
                    return null;
                }
                Batch rows = pageOf(row).slice(placeInPage(row), Math.min(to - row, pageRows - placeInPage(row)));
                row += rows.size();
                return rows;
            }
        };
    }

    /** The rows {@code rows[0..count)}, with NULLs for a negative number. Each page is read at most once. */
    public Batch gather(int[] rows, int count) {
        int firstPage = Integer.MAX_VALUE;
        int lastPage = -1;
        for (int i = 0; i < count; i++) {
            if (rows[i] >= 0) {
                firstPage = Math.min(firstPage, pageNumber(rows[i]));
                lastPage = Math.max(lastPage, pageNumber(rows[i]));
            }
        }
        // A counting sort by page, in which the NULLs come first.
        int[] next = new int[lastPage < 0 ? 2 : lastPage - firstPage + 3];
        for (int i = 0; i < count; i++) {
            next[rows[i] < 0 ? 1 : pageNumber(rows[i]) - firstPage + 2]++;
        }
        for (int part = 1; part < next.length; part++) {
            next[part] += next[part - 1];
        }
        int[] sorted = new int[count];
        int[] places = new int[count];
        boolean inOrder = true;
        for (int i = 0; i < count; i++) {
            places[i] = next[rows[i] < 0 ? 0 : pageNumber(rows[i]) - firstPage + 1]++;
            sorted[places[i]] = placeInPage(rows[i]);
            inOrder &= places[i] == i;
        }
        List<VectorBuilder> columns = builders(count);
        for (int i = 0; i < next[0]; i++) {
            columns.forEach(VectorBuilder::appendNull);
        }
        for (int part = 1; part < next.length - 1; part++) {
            for (int i = 0; i < columns.size() && next[part] > next[part - 1]; i++) {
                Vector source = page(firstPage + part - 1).column(i);
                columns.get(i).appendRows(source, sorted, next[part - 1], next[part] - next[part - 1]);
            }
        }
        return inOrder ? build(columns, count) : build(columns, count).gather(places, count);
    }

    private int pageNumber(int row) {
        return row >>> Integer.numberOfTrailingZeros(pageRows);
    }

    private Batch page(int number) {
        Batch page = number < atHand.length ? atHand[number] : null;
        return page != null ? page : load(number);
    }

    private Batch load(int number) {
        if (atHand.length == 0) {
            closePage();
            atHand = new Batch[pages.batchCount()];
        }
        if (loadOrder.size() == PAGES_AT_HAND) {
            atHand[loadOrder.remove()] = null;
        }
        Batch page = pages.get(number);
        atHand[number] = page;
        loadOrder.add(number);
        return page;
    }

    private void closePage() {
        pages.add(build(openPage, openRows));
        openPage = List.of();
        openRows = 0;
    }

    private List<VectorBuilder> builders(int capacity) {
        return types.stream().map(type -> VectorBuilder.of(type, capacity)).toList();
    }

    private static Batch build(List<VectorBuilder> columns, int size) {
        return new Batch(columns.stream().<Vector>map(VectorBuilder::build).toList(), size);
    }
}
