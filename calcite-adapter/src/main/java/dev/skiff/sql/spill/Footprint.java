package dev.skiff.sql.spill;

import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The size of a batch's own rows, which can be far below what it keeps alive through dictionaries and slices. */
public final class Footprint {
    private static final int VECTOR_OVERHEAD = 64;

    /** A dictionary or a sliced array that is larger than this belongs to an operator, which accounts for it. */
    private static final int MAX_SOURCE_BYTES = 2 << 20;

    private Footprint() {}

    /** The bytes that the rows take in flat vectors of their own. */
    public static long of(Batch batch) {
        long bytes = VECTOR_OVERHEAD;
        for (Vector column : batch.columns()) {
            bytes += of(column);
        }
        return bytes;
    }

    /**
     * About what a batch keeps alive beyond the one before it in its stream. This takes no time for each row, so it
     * suits batches that are only passing through.
     */
    public static long added(@Nullable Batch previous, Batch batch) {
        long bytes = VECTOR_OVERHEAD;
        for (int i = 0; i < batch.columnCount(); i++) {
            Vector column = batch.column(i);
            boolean shared =
                    previous != null && isSameSource(FlatSize.values(previous.column(i)), FlatSize.values(column));
            long own = column instanceof FlatVector ? of(column) : VECTOR_OVERHEAD + 4L * batch.size();
            bytes += shared ? own : Math.max(own, Math.min(column.retainedBytes(), MAX_SOURCE_BYTES));
        }
        return bytes;
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSameSource(FlatVector left, FlatVector right) {
        return left == right || (left instanceof BytesVector bytes && bytes.data() == ((BytesVector) right).data());
    }

    /** The same rows, in vectors that keep little more alive than {@link #of} tells. */
    public static Batch compact(Batch batch) {
        List<Vector> columns = new ArrayList<>(batch.columnCount());
        for (Vector column : batch.columns()) {
            if (isCompact(column)) {
                columns.add(column);
            } else {
                columns.add(concat(List.of(column), column.size()));
            }
        }
        return new Batch(columns, batch.size());
    }

    private static boolean isCompact(Vector column) {
        // Any row of a dictionary of strings takes four bytes, which mostly settles it without a look at each.
        long least = column.type().layout() == Layout.BYTES ? 4L * column.size() : 0;
        long retained = column.retainedBytes();
        return retained <= least + least / 4 || retained <= of(column) * 5 / 4;
    }

    /** As {@link Batch#concat}, but it always copies, into arrays without spare room. There is at least one part. */
    public static Batch concat(List<Batch> parts) {
        int size = parts.stream().mapToInt(Batch::size).sum();
        List<Vector> columns = new ArrayList<>();
        for (int i = 0; i < parts.get(0).columnCount(); i++) {
            List<Vector> pieces = new ArrayList<>(parts.size());
            for (Batch part : parts) {
                pieces.add(part.column(i));
            }
            columns.add(concat(pieces, size));
        }
        return new Batch(columns, size);
    }

    static FlatVector concat(List<Vector> pieces, int size) {
        Vector first = pieces.get(0);
        VectorBuilder builder;
        if (FlatSize.values(first) instanceof BytesVector) {
            long bytes =
                    pieces.stream().mapToLong(Footprint::of).sum() - 4L * size - (long) VECTOR_OVERHEAD * pieces.size();
            builder = new BytesVector.Builder(first.type(), size, (int) Math.min(bytes, Integer.MAX_VALUE - 8));
        } else {
            builder = VectorBuilder.of(first.type(), size);
        }
        pieces.forEach(builder::append);
        return builder.build();
    }

    private static long of(Vector column) {
        return VECTOR_OVERHEAD + FlatSize.of(column);
    }
}
