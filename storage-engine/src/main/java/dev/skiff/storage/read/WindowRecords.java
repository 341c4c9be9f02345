package dev.skiff.storage.read;

import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.merge.MergeInput;
import dev.skiff.storage.read.RunCursor.Slice;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Slices of several runs, numbered as if they lay end to end with the oldest file first. */
final class WindowRecords implements MergeInput {
    /** Of two records with one sequence number, which only racing writers make, that of the later file wins. */
    private static final Comparator<DataFile> OLDEST_FIRST = Comparator.comparingLong(DataFile::minSequenceNumber)
            .thenComparing(DataFile::creationTime, Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(DataFile::fileName);

    private final TableFiles table;
    private final List<Slice> slices;
    private final int[] starts;
    private final Map<Integer, FlatVector> whole = new HashMap<>();

    /** Where some records are: for each slice their rows in its chunk, and for each record its place among all those. */
    record Route(int[][] rowsBySlice, int[] counts, int[] order) {}

    WindowRecords(TableFiles table, List<Slice> unordered) {
        this.table = table;
        slices = new ArrayList<>(unordered);
        slices.sort(Comparator.comparing(WindowRecords::fileOf, OLDEST_FIRST));
        starts = new int[slices.size() + 1];
        for (int i = 0; i < slices.size(); i++) {
            starts[i + 1] = starts[i] + slices.get(i).size();
        }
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
        for (int i = 1; i < slices.size(); i++) {
            if (fileOf(slices.get(i - 1)).maxSequenceNumber()
                    >= fileOf(slices.get(i)).minSequenceNumber()) {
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
    public FlatVector column(int column) {
        FlatVector values = whole.get(column);
        if (values == null) {
            List<Vector> pieces = new ArrayList<>(slices.size());
            for (Slice slice : slices) {
                pieces.add(slice.chunk().read(column, slice.from(), slice.size()));
            }
            values = Vector.concat(pieces.get(0).type(), pieces);
            whole.put(column, values);
        }
        return values;
    }

    @Override
    public int[] kinds() {
        return mayHaveRetractions() ? ((IntVector) column(RecordColumns.KIND)).values() : new int[size()];
    }

    /** Whether {@link #column} has been called for it. After that a column can no longer be read in pieces. */
    boolean isDecoded(int column) {
        return whole.containsKey(column);
    }

    /** A column of the first so many records, which must be in the first slice. */
    Vector leading(int column, int count) {
        return slices.get(0).chunk().read(column, slices.get(0).from(), count);
    }

    /** Finds records that are in key order, and so ascend within each slice. */
    Route route(int[] records, int count) {
        int[] places = new int[size()];
        for (int i = 0; i < count; i++) {
            places[records[i]] = 1;
        }
        int[][] rowsBySlice = new int[slices.size()][];
        int[] counts = new int[slices.size()];
        int before = 0;
        for (int i = 0; i < counts.length; i++) {
            int[] rows = new int[Math.min(count + 1, slices.get(i).size())];
            int toChunkRow = slices.get(i).from() - starts[i];
            int found = 0;
            for (int record = starts[i], end = starts[i + 1]; record < end; record++) {
                int wanted = places[record];
                places[record] = before + found;
                rows[found] = record + toChunkRow;
                found += wanted;
            }
            rowsBySlice[i] = rows;
            counts[i] = found;
            before += found;
        }
        int[] order = new int[count];
        for (int i = 0; i < count; i++) {
            order[i] = places[records[i]];
        }
        return new Route(rowsBySlice, counts, order);
    }

    /** Decodes a column for just the routed records: one piece for each slice that has any. */
    List<Vector> pieces(int column, Route route) {
        List<Vector> pieces = new ArrayList<>(slices.size());
        for (int i = 0; i < slices.size(); i++) {
            if (route.counts()[i] > 0) {
                pieces.add(slices.get(i).chunk().read(column, route.rowsBySlice()[i], route.counts()[i]));
            }
        }
        return pieces;
    }

    private static DataFile fileOf(Slice slice) {
        return slice.chunk().entry().file();
    }
}
