package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.RowsReader;
import dev.skiff.storage.format.parquet.encoding.HybridDecoder;
import dev.skiff.storage.format.parquet.encoding.ValueBuffer;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a top-level column that is not nested, where each entry of a page is one row. */
final class FlatReader implements RowsReader {
    /** The most rows whose levels are decoded at a time. */
    private static final int STEP = 4096;

    private final LeafInput input;
    private final DataType type;
    private @Nullable ChunkReader chunk;
    private @Nullable DataPage page;
    private long nextRow;
    private long pageEndRow;
    /** A bit for each row of a step that has a value: the levels of such a column are 0 and 1. */
    private final long[] present = Bits.none(STEP);

    private int[] valuePositions = new int[0];

    FlatReader(LeafInput input, DataType type) {
        this.input = input;
        this.type = type;
    }

    @Override
    public Vector read(long firstRow, int @Nullable [] offsets, int count) {
        VectorCollector out = new VectorCollector(input, type, count);
        for (int done = 0; done < count; ) {
            DataPage current = moveTo(firstRow + (offsets == null ? done : offsets[done]));
            int reach = (int) Math.min(pageEndRow - nextRow, current.definitions() == null ? Integer.MAX_VALUE : STEP);
            if (offsets == null) {
                int rows = Math.min(reach, count - done);
                readRange(current, rows, out);
                nextRow += rows;
                done += rows;
            } else {
                int end = endOfOffsetsBelow((long) offsets[done] + reach, offsets, done, count);
                readSelected(current, offsets, done, end, out);
                nextRow = firstRow + offsets[end - 1] + 1;
                done = end;
            }
        }
        return out.finish();
    }

    private void readRange(DataPage current, int rows, VectorCollector out) {
        ValueBuffer values = out.bufferFor(current);
        HybridDecoder definitions = current.definitions();
        if (definitions == null) {
            out.addSlots(rows);
            current.values().read(values, rows);
        } else {
            definitions.readBits(present, rows);
            current.values().read(values, out.addSlots(present, rows));
        }
    }

    private void readSelected(DataPage current, int[] offsets, int from, int to, VectorCollector out) {
        int base = offsets[from];
        int span = offsets[to - 1] - base + 1;
        if (span == to - from) {
            readRange(current, span, out);
            return;
        }
        ValueBuffer values = out.bufferFor(current);
        HybridDecoder definitions = current.definitions();
        if (definitions == null) {
            out.addSlots(to - from);
            current.values().select(values, offsets, from, to, base);
            return;
        }
        definitions.readBits(present, span);
        if (valuePositions.length < to - from) {
            valuePositions = new int[Math.min(STEP, 2 * (to - from))];
        }
        long[] selected = Bits.none(to - from);
        int valuesPassed = 0;
        int valuesWanted = 0;
        for (int word = 0, next = from; word < Bits.words(span); word++) {
            long bits = present[word];
            for (int end = base + Math.min(span, (word + 1) * Long.SIZE); next < to && offsets[next] < end; next++) {
                int row = offsets[next] - base;
                long isValue = bits >>> row & 1;
                selected[(next - from) >>> 6] |= isValue << (next - from);
                valuePositions[valuesWanted] = valuesPassed + Long.bitCount(bits & ((1L << row) - 1));
                valuesWanted += (int) isValue;
            }
            valuesPassed += Long.bitCount(bits);
        }
        out.addSlots(selected, to - from);
        if (valuesWanted > 0) {
            current.values().select(values, valuePositions, 0, valuesWanted, 0);
            valuesPassed -= valuePositions[valuesWanted - 1] + 1;
        }
        current.values().skip(valuesPassed);
    }

    private DataPage moveTo(long row) {
        DataPage current = page == null || row >= pageEndRow ? loadPageWith(row) : page;
        int rows = (int) (row - nextRow);
        int values = rows;
        HybridDecoder definitions = current.definitions();
        if (definitions != null) {
            values = 0;
            for (int rest = rows; rest > 0; rest -= STEP) {
                int step = Math.min(rest, STEP);
                definitions.readBits(present, step);
                values += Bits.count(present, step);
            }
        }
        current.values().skip(values);
        nextRow = row;
        return current;
    }

    private DataPage loadPageWith(long row) {
        if (chunk == null || row >= chunk.chunk().endRow) {
            chunk = input.openChunkWith(row);
        }
        nextRow = chunk.seek(row);
        DataPage loaded = chunk.next();
        if (loaded == null) {
            throw new Corruption("a column has fewer rows than its row group");
        }
        chunk.checkRows(loaded.entries());
        pageEndRow = nextRow + loaded.entries();
        page = loaded;
        return loaded;
    }

    private static int endOfOffsetsBelow(long limit, int[] offsets, int from, int to) {
        if (offsets[to - 1] < limit) {
            return to;
        }
        int found = Arrays.binarySearch(offsets, from, to, (int) limit);
        return found >= 0 ? found : -found - 1;
    }
}
