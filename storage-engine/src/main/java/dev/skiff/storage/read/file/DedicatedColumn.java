package dev.skiff.storage.read.file;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.format.blob.BlobFileReader;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column of a source from its files of BLOBs or vectors, each of which covers some of the rows. A row's value is in the
 * newest file that has one for it. A file is open only from the first row that needs it to its last.
 */
final class DedicatedColumn implements ColumnReader, AutoCloseable {
    private final TableFiles table;
    private final Field column;
    private final TaskContext context;
    private final List<Piece> pieces = new ArrayList<>();

    /** @param holders from the newest down */
    DedicatedColumn(
            TableFiles table, RowSource source, Field column, List<ManifestEntry> holders, TaskContext context) {
        this.table = table;
        this.column = column;
        this.context = context;
        long firstId = source.anchor().file().rowIds().start();
        holders.forEach(
                entry -> pieces.add(new Piece(entry, entry.file().rowIds().start() - firstId)));
    }

    @Override
    public Vector read(long firstRow, int count) {
        return read(firstRow, IntStream.range(0, count).toArray(), count);
    }

    @Override
    public Vector read(long firstRow, int[] offsets, int count) {
        List<Vector> parts = new ArrayList<>(List.of(ConstantVector.of(column.type(), null, 1)));
        // A row keeps the pick 0, which is NULL, until a file gives it a value.
        int[] picks = new int[count];
        int taken = 1;
        for (Piece piece : pieces) {
            int from = firstAtOrAfter(piece.start - firstRow, offsets, count);
            int to = firstAtOrAfter(piece.start + piece.entry.file().rowCount() - firstRow, offsets, count);
            int[] rows = new int[to - from];
            int found = 0;
            for (int i = from; i < to; i++) {
                int row = Math.toIntExact(firstRow + offsets[i] - piece.start);
                if (picks[i] == 0 && piece.has(row)) {
                    rows[found++] = row;
                    picks[i] = taken++;
                }
            }
            if (found > 0) {
                parts.add(piece.read(rows, found));
            }
            if (to < count) {
                piece.close();
            }
        }
        return parts.size() == 2 && taken == count + 1
                ? parts.get(1)
                : Vector.concat(column.type(), parts).gather(picks, count);
    }

    @Override
    public void close() {
        pieces.forEach(Piece::close);
    }

    private static int firstAtOrAfter(long offset, int[] offsets, int count) {
        int found = Arrays.binarySearch(offsets, 0, count, (int) Math.max(0, Math.min(Integer.MAX_VALUE, offset)));
        return found < 0 ? -1 - found : found;
    }

    /** One file, whose first row is the source's at {@code start}. */
    private final class Piece {
        private final ManifestEntry entry;
        private final long start;
        private @Nullable BlobFileReader blobs;
        private @Nullable DataFileReader file;
        private @Nullable ColumnReader vectors;

        Piece(ManifestEntry entry, long start) {
            this.entry = entry;
            this.start = start;
        }

        boolean has(int row) {
            return !entry.file().isBlobs() || !blobs().isUnchanged(row);
        }

        Vector read(int[] rows, int count) {
            if (entry.file().isBlobs()) {
                return table.blobs().shown(blobs().read(column.type(), rows, count));
            }
            if (vectors == null) {
                RowType stored = table.state().schemaOf(entry).rowType();
                file = table.open(entry, context);
                vectors = file.columns(
                                List.of(stored.field(stored.indexOfId(column.id()))),
                                RowRanges.between(rows[0], entry.file().rowCount()))
                        .get(0);
            }
            return vectors.read(0, rows, count);
        }

        void close() {
            if (blobs != null) {
                blobs.close();
            }
            if (file != null) {
                file.close();
            }
            blobs = null;
            file = null;
            vectors = null;
        }

        private BlobFileReader blobs() {
            if (blobs == null) {
                DataFile data = entry.file();
                blobs = new BlobFileReader(
                        table.state().store().io(), table.location(entry), data.fileSize(), data.rowCount(), context);
            }
            return blobs;
        }
    }
}
