package dev.skiff.storage.format;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Picks rows out of a column that its format can only decode in whole pieces. */
public final class PiecewiseReader implements RowsReader {
    private final DataType type;
    private final LongFunction<Piece> pieceWithRow;
    private Piece piece;

    /** Some consecutive rows of the column. */
    public record Piece(long firstRow, FlatVector values) {
        long endRow() {
            return firstRow + values.size();
        }
    }

    /** The function is called with ascending rows, each beyond the piece before. */
    public PiecewiseReader(DataType type, LongFunction<Piece> pieceWithRow) {
        this.type = type;
        this.pieceWithRow = pieceWithRow;
        piece = new Piece(0, Vector.of(type));
    }

    @Override
    public Vector read(long firstRow, int @Nullable [] offsets, int count) {
        List<FlatVector> parts = new ArrayList<>();
        for (int done = 0; done < count; ) {
            long row = firstRow + (offsets == null ? done : offsets[done]);
            if (row >= piece.endRow()) {
                piece = pieceWithRow.apply(row);
                Corruption.check(piece.firstRow() <= row && row < piece.endRow(), "some of its rows are missing");
            }
            int most = (int) Math.min(count - done, piece.endRow() - row);
            FlatVector part = offsets == null
                    ? piece.values().slice((int) (row - piece.firstRow()), most)
                    : select(firstRow, offsets, done, most);
            parts.add(part);
            done += part.size();
        }
        return Vector.concat(type, parts);
    }

    private FlatVector select(long firstRow, int[] offsets, int from, int most) {
        int[] rows = new int[most];
        int count = 0;
        for (; count < most && firstRow + offsets[from + count] < piece.endRow(); count++) {
            rows[count] = (int) (firstRow + offsets[from + count] - piece.firstRow());
        }
        return piece.values().gather(rows, count);
    }
}
