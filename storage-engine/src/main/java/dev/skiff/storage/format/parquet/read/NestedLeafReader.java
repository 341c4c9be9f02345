package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.parquet.encoding.HybridDecoder;
import dev.skiff.storage.format.parquet.encoding.ValueBuffer;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.FlatVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a leaf inside a nested column, with the levels that tell the shape around it. A row may span pages. */
final class NestedLeafReader {
    /** The most entries whose levels are decoded at a time. */
    private static final int STEP = 1024;

    private final LeafInput input;
    private final DataType type;
    private final int[] repetitions = new int[STEP];
    private final int[] definitions = new int[STEP];

    private @Nullable ChunkReader chunk;
    private @Nullable DataPage page;
    private int undecodedEntries;
    private int rowsInPage;
    private int decoded;
    private int next;
    private long nextRow;

    /** The levels of some rows' entries, and a value or NULL for each entry that is a slot of the leaf. */
    record Entries(ValueBuffer.Ints repetitions, ValueBuffer.Ints definitions, FlatVector values) {}

    private record Output(ValueBuffer.Ints repetitions, ValueBuffer.Ints definitions, VectorCollector values) {}

    NestedLeafReader(LeafInput input, DataType type) {
        this.input = input;
        this.type = type;
    }

    Entries read(long firstRow, int @Nullable [] offsets, int count) {
        Output out = new Output(
                new ValueBuffer.Ints(count, 0),
                new ValueBuffer.Ints(count, 0),
                new VectorCollector(input, type, count));
        for (int done = 0; done < count; ) {
            ChunkReader current = moveTo(firstRow + (offsets == null ? done : offsets[done]));
            int rows = offsets == null ? count - done : 1;
            while (offsets != null && done + rows < count && offsets[done + rows] == offsets[done] + rows) {
                rows++;
            }
            rows = (int) Math.min(rows, current.chunk().endRow - nextRow);
            consume(current, rows, out);
            done += rows;
        }
        return new Entries(
                out.repetitions(), out.definitions(), out.values().finish().flatten());
    }

    private ChunkReader moveTo(long row) {
        if (chunk == null || row >= chunk.chunk().endRow) {
            chunk = input.openChunkWith(row);
            nextRow = chunk.chunk().firstRow;
            dropPage();
        }
        ChunkReader current = chunk;
        if (row > nextRow && current.isKnownBeyondLoadedPages(row)) {
            nextRow = current.seek(row);
            dropPage();
        }
        if (row > nextRow) {
            consume(current, row - nextRow, null);
        }
        return current;
    }

    /** Takes the entries of that many rows, which stay inside the chunk. Without an output it skips them. */
    private void consume(ChunkReader current, long rows, @Nullable Output out) {
        long rowsToStart = rows;
        while (true) {
            boolean pageIsDone = next == decoded && undecodedEntries == 0;
            if ((pageIsDone && rowsToStart == 0 && current.pagesEndWithRows())
                    || (next == decoded && !decode(current))) {
                break;
            }
            Corruption.check(rowsToStart < rows || repetitions[next] == 0, "a row starts in the middle of a list");
            int end = next;
            for (; end < decoded && (repetitions[end] != 0 || rowsToStart > 0); end++) {
                rowsToStart -= repetitions[end] == 0 ? 1 : 0;
            }
            take(end, out);
            if (end < decoded) {
                break;
            }
        }
        nextRow += rows;
        Corruption.check(
                rowsToStart == 0 && (nextRow < current.chunk().endRow || next == decoded),
                "a column and its row group differ in their number of rows");
    }

    private void take(int end, @Nullable Output out) {
        if (page == null || end == next) {
            return;
        }
        if (out == null) {
            int valueLevel = input.leaf().levels().definition();
            int values = 0;
            for (int i = next; i < end; i++) {
                values += definitions[i] == valueLevel ? 1 : 0;
            }
            page.values().skip(values);
        } else {
            out.repetitions().append(repetitions, next, end - next);
            out.definitions().append(definitions, next, end - next);
            ValueBuffer values = out.values().bufferFor(page);
            page.values().read(values, out.values().addSlots(definitions, next, end));
        }
        next = end;
    }

    /** Decodes more levels, and returns false at the end of the chunk. */
    private boolean decode(ChunkReader current) {
        DataPage source = page;
        while (source == null || undecodedEntries == 0) {
            source = current.next();
            if (source == null) {
                return false;
            }
            undecodedEntries = source.entries();
            rowsInPage = 0;
        }
        page = source;
        next = 0;
        decoded = Math.min(STEP, undecodedEntries);
        undecodedEntries -= decoded;
        fill(repetitions, source.repetitions(), 0);
        fill(definitions, source.definitions(), input.leaf().levels().definition());
        for (int i = 0; i < decoded; i++) {
            rowsInPage += (repetitions[i] - 1) >>> 31;
        }
        if (undecodedEntries == 0) {
            current.checkRows(rowsInPage);
        }
        return true;
    }

    private void fill(int[] levels, @Nullable HybridDecoder decoder, int implied) {
        if (decoder == null) {
            Arrays.fill(levels, 0, decoded, implied);
        } else {
            decoder.read(levels, 0, decoded);
        }
    }

    private void dropPage() {
        page = null;
        undecodedEntries = 0;
        decoded = 0;
        next = 0;
    }
}
