package dev.skiff.storage.read.merge;

import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.merge.KeyCodes;
import dev.skiff.storage.merge.MergeInput;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.read.merge.RunCursor.Slice;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Slices of several runs, numbered as if they lay end to end with the oldest file first. */
final class WindowRecords implements MergeInput {
    /** Of two records with one sequence number, which only racing writers make, that of the later file wins. */
    private static final Comparator<DataFile> OLDEST_FIRST = Comparator.comparingLong(DataFile::minSequenceNumber)
            .thenComparing(DataFile::creationTime, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(DataFile::fileName);

    private final TableFiles table;
    private final List<Slice> slices;
    private final MergeBuffers buffers;
    private final int[] starts;
    private final Map<Integer, Vector> whole = new HashMap<>();

    /** Where so many records are: for each slice, their rows in its chunk. */
    record Route(int[][] rowsBySlice, int count) {}

    WindowRecords(TableFiles table, List<Slice> unordered, MergeBuffers buffers) {
        this.buffers = buffers;
        this.table = table;
        slices = new ArrayList<>(unordered);
        slices.sort(Comparator.comparing(WindowRecords::fileOf, OLDEST_FIRST));
        starts = new int[slices.size() + 1];
        for (int i = 0; i < slices.size(); i++) {
            starts[i + 1] = starts[i] + slices.get(i).size();
        }
        buffers.reserve(size());
    }

    int size() {
        return starts[slices.size()];
    }

    int sliceCount() {
        return slices.size();
    }

    /** The first record of each slice, and then the number of records. */
    int[] starts() {
        return starts;
    }

    /** Whether every record of a slice has a higher sequence number than all those of the slices before. */
    boolean isInSequence() {
        return areInSequence(slices, WindowRecords::fileOf);
    }

    /** The same for any parts of files, with the oldest file first. */
    static <T> boolean areInSequence(List<T> parts, Function<T, DataFile> fileOf) {
        for (int i = 1; i < parts.size(); i++) {
            if (fileOf.apply(parts.get(i - 1)).maxSequenceNumber()
                    >= fileOf.apply(parts.get(i)).minSequenceNumber()) {
                return false;
            }
        }
        return true;
    }

    boolean mayHaveRetractions() {
        return slices.stream()
                .anyMatch(slice -> table.mayHaveRetractions(slice.chunk().entry()));
    }

    boolean spansLevelsAboveZero() {
        return slices.stream().filter(slice -> fileOf(slice).level() > 0).count() > 1;
    }

    /** The level of every record. */
    int[] levels() {
        int[] levels = new int[size()];
        for (int i = 0; i < slices.size(); i++) {
            Arrays.fill(levels, starts[i], starts[i + 1], fileOf(slices.get(i)).level());
        }
        return levels;
    }

    @Override
    public Vector column(int column) {
        Vector values = whole.get(column);
        if (values == null) {
            List<Vector> pieces = new ArrayList<>(slices.size());
            for (Slice slice : slices) {
                pieces.add(slice.chunk().read(column, slice.from(), slice.size()));
            }
            values = buffers.interleaver(column).concat(pieces, size());
            whole.put(column, values);
        }
        return values;
    }

    @Override
    public int[] kinds() {
        return mayHaveRetractions() ? ((IntVector) column(RecordColumns.KIND).flatten()).values() : new int[size()];
    }

    /** Whether {@link #column} has been called for it. After that a column can no longer be read in pieces. */
    boolean isDecoded(int column) {
        return whole.containsKey(column);
    }

    /** A column of the first so many records, which must be in the first slice. */
    Vector leading(int column, int count) {
        return slices.get(0).chunk().read(column, slices.get(0).from(), count);
    }

    /** Finds records that are in key order, and so ascend within each slice. An earlier route becomes invalid. */
    Route route(int[] records, int count) {
        int[] sliceOfRecord = buffers.sliceOfRecord();
        for (int slice = 0; slice < slices.size(); slice++) {
            Arrays.fill(sliceOfRecord, starts[slice], starts[slice + 1], slice);
        }
        int[] ends = starts.clone();
        int[] places = buffers.routedPlaces();
        distribute(records, count, sliceOfRecord, ends, places);
        int[][] rowsBySlice = new int[slices.size()][];
        for (int slice = 0; slice < rowsBySlice.length; slice++) {
            rowsBySlice[slice] = pick(
                    records,
                    places,
                    starts[slice],
                    ends[slice],
                    slices.get(slice).from() - starts[slice]);
        }
        return new Route(rowsBySlice, count);
    }

    // Each hot loop has a small method to itself, which the JIT compiles once and soon.
    private static void distribute(int[] records, int count, int[] sliceOfRecord, int[] ends, int[] places) {
        for (int i = 0; i < count; i++) {
            places[ends[sliceOfRecord[records[i]]]++] = i;
        }
    }

    private static int[] pick(int[] records, int[] places, int from, int to, int added) {
        int[] rows = new int[to - from];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = records[places[from + i]] + added;
        }
        return rows;
    }

    /** Decodes a column for just the routed records, in their order. */
    Vector read(int column, Route route) {
        List<Interleaver.Piece> pieces = new ArrayList<>(slices.size());
        for (int slice = 0; slice < slices.size(); slice++) {
            int[] rows = route.rowsBySlice()[slice];
            if (rows.length > 0) {
                Vector values = slices.get(slice).chunk().read(column, rows, rows.length);
                pieces.add(new Interleaver.Piece(values, buffers.routedPlaces(), starts[slice]));
            }
        }
        return pieces.size() == 1
                ? pieces.get(0).values()
                : buffers.interleaver(column).interleave(pieces, route.count());
    }

    /** The keys as codes. A single integer, the usual key, goes straight from the sorted slices to its codes. */
    KeyCodes keyCodes() {
        Layout layout = table.keyType().field(0).type().layout();
        if (table.keyType().size() > 1 || (layout != Layout.LONG && layout != Layout.INT)) {
            return KeyCodes.of(keyColumns(), size());
        }
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (Slice slice : slices) {
            min = Math.min(min, integerKey(slice, 0));
            max = Math.max(max, integerKey(slice, slice.size() - 1));
        }
        if (max - min < 0) {
            return KeyCodes.of(keyColumns(), size());
        }
        for (int slice = 0; slice < slices.size(); slice++) {
            subtract(slices.get(slice), min, buffers.codes(), starts[slice]);
        }
        return KeyCodes.ofDistances(buffers.codes());
    }

    List<FlatVector> keyColumns() {
        return table.keyPositions().stream()
                .map(position -> column(position).flatten())
                .toList();
    }

    private static long integerKey(Slice slice, int row) {
        FlatVector keys = slice.chunk().keys().get(0);
        return keys instanceof LongVector longs
                ? longs.get(slice.from() + row)
                : ((IntVector) keys).get(slice.from() + row);
    }

    private static void subtract(Slice slice, long min, long[] codes, int start) {
        FlatVector keys = slice.chunk().keys().get(0);
        int from = slice.from();
        int size = slice.size();
        if (keys instanceof LongVector longs) {
            long[] values = longs.values();
            for (int row = 0; row < size; row++) {
                codes[start + row] = values[from + row] - min;
            }
        } else {
            int[] values = ((IntVector) keys).values();
            for (int row = 0; row < size; row++) {
                codes[start + row] = values[from + row] - min;
            }
        }
    }

    private static DataFile fileOf(Slice slice) {
        return slice.chunk().entry().file();
    }
}
