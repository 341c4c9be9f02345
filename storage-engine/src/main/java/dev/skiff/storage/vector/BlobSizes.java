package dev.skiff.storage.vector;

import dev.skiff.storage.type.TypeKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A small batch may refer to gigabytes of BLOBs, so whatever reads them into memory must take a few rows at a time. */
public final class BlobSizes {
    private static final long PIECE_BYTES =
            Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 64);

    private BlobSizes() {}

    /** The length of all BLOBs in a column together. */
    public static long of(FlatVector values) {
        return values.type().contains(TypeKind.BLOB) ? ofRows(values, 0, values.size()) : 0;
    }

    /** The batch in pieces, each of which is one row or has few bytes of BLOBs. */
    public static List<Batch> pieces(Batch batch) {
        List<FlatVector> columns = new ArrayList<>();
        for (Vector column : batch.columns()) {
            if (column.type().contains(TypeKind.BLOB)) {
                columns.add(column.flatten());
            }
        }
        if (columns.isEmpty()) {
            return List.of(batch);
        }
        List<Batch> pieces = new ArrayList<>();
        int first = 0;
        long bytes = 0;
        for (int row = 0; row < batch.size(); row++) {
            long own = 0;
            for (FlatVector column : columns) {
                own += ofRows(column, row, row + 1);
            }
            if (row > first && bytes + own > PIECE_BYTES) {
                pieces.add(batch.slice(first, row - first));
                first = row;
                bytes = 0;
            }
            bytes += own;
        }
        pieces.add(batch.slice(first, batch.size() - first));
        return pieces;
    }

    /** The same rows as {@link #pieces}. Closing it closes the reader. */
    public static BatchReader inPieces(BatchReader batches) {
        Queue<Batch> waiting = new ArrayDeque<>();
        return new BatchReader() {
            @Override
            public @Nullable Batch next() {
                Batch whole = waiting.isEmpty() ? batches.next() : null;
                if (whole != null) {
                    waiting.addAll(pieces(whole));
                }
                return waiting.poll();
            }

            @Override
            public void close() {
                batches.close();
            }
        };
    }

    private static long ofRows(FlatVector values, int from, int to) {
        long bytes = 0;
        for (int row = from; row < to; row++) {
            if (values.isNull(row)) {
                continue;
            }
            if (values instanceof ListVector lists) {
                bytes += ofRows(lists.entries(), lists.start(row), lists.end(row));
            } else if (values instanceof RowVector rows) {
                for (FlatVector field : rows.fields()) {
                    bytes += ofRows(field, row, row + 1);
                }
            } else if (values.type().kind() == TypeKind.BLOB) {
                bytes += ((BytesVector) values).getBlob(row).length();
            }
        }
        return bytes;
    }
}
