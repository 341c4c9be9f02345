package dev.skiff.sql.spill;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Deals the rows of some batches out to parts. It takes one column at a time, reads it in order and writes each value
 * straight to its place, so that only the end of each part has to be in the processor's cache.
 */
final class RowScatter {
    private final List<Batch> batches;
    private final byte[] parts;
    private final int[] sizes;

    /**
     * @param parts the part of each row, through all the batches
     * @param sizes the number of rows of each part
     */
    RowScatter(List<Batch> batches, byte[] parts, int[] sizes) {
        this.batches = batches;
        this.parts = parts;
        this.sizes = sizes;
    }

    /** A batch for each part, with its rows in their order. */
    List<Batch> divide() {
        List<List<Vector>> columns = new ArrayList<>();
        for (int i = 0; i < batches.get(0).columnCount(); i++) {
            columns.add(divide(i));
        }
        List<Batch> divided = new ArrayList<>();
        for (int part = 0; part < sizes.length; part++) {
            List<Vector> own = new ArrayList<>();
            for (List<Vector> column : columns) {
                own.add(column.get(part));
            }
            divided.add(new Batch(own, sizes[part]));
        }
        return divided;
    }

    private List<Vector> divide(int column) {
        List<Vector> pieces =
                batches.stream().map(batch -> batch.column(column)).toList();
        Vector joined = Concatenation.encoded(pieces);
        if (joined instanceof ConstantVector constant) {
            return forEachPart(part -> constant.withSize(sizes[part]));
        }
        if (joined instanceof DictionaryVector encoded) {
            int[][] ids = newInts(0);
            scatter(encoded.ids(), encoded.size(), 0, ids, new int[sizes.length]);
            return forEachPart(part -> new DictionaryVector(encoded.dictionary(), ids[part], sizes[part]));
        }
        List<FlatVector> flat = pieces.stream().map(Vector::flatten).toList();
        DataType type = flat.get(0).type();
        return switch (type.layout()) {
            case INT -> withNulls(divideInts(type, flat), flat);
            case LONG -> withNulls(divideLongs(type, flat), flat);
            case BYTES -> withNulls(divideBytes(type, flat), flat);
            default -> gather(Vector.concat(type, flat));
        };
    }

    private List<Vector> divideInts(DataType type, List<FlatVector> pieces) {
        int[][] values = newInts(0);
        forEachPiece(
                pieces,
                (piece, first, next) -> scatter(((IntVector) piece).values(), piece.size(), first, values, next));
        return forEachPart(part -> new IntVector(type, values[part], null, sizes[part]));
    }

    private void scatter(int[] values, int count, int first, int[][] out, int[] next) {
        for (int row = 0; row < count; row++) {
            int part = parts[first + row];
            out[part][next[part]++] = values[row];
        }
    }

    private List<Vector> divideLongs(DataType type, List<FlatVector> pieces) {
        long[][] values = new long[sizes.length][];
        Arrays.setAll(values, part -> new long[sizes[part]]);
        forEachPiece(pieces, (piece, first, next) -> {
            long[] source = ((LongVector) piece).values();
            for (int row = 0; row < piece.size(); row++) {
                int part = parts[first + row];
                values[part][next[part]++] = source[row];
            }
        });
        return forEachPart(part -> new LongVector(type, values[part], null, sizes[part]));
    }

    private List<Vector> divideBytes(DataType type, List<FlatVector> pieces) {
        int[] lengths = new int[sizes.length];
        forEachPiece(pieces, (piece, first, next) -> {
            for (int row = 0; row < piece.size(); row++) {
                lengths[parts[first + row]] += ((BytesVector) piece).length(row);
            }
        });
        byte[][] data = new byte[sizes.length][];
        Arrays.setAll(data, part -> new byte[lengths[part]]);
        int[][] offsets = newInts(1);
        forEachPiece(pieces, (piece, first, next) -> {
            BytesVector source = (BytesVector) piece;
            for (int row = 0; row < source.size(); row++) {
                int part = parts[first + row];
                int start = offsets[part][next[part]++];
                System.arraycopy(source.data(), source.start(row), data[part], start, source.length(row));
                offsets[part][next[part]] = start + source.length(row);
            }
        });
        return forEachPart(part -> new BytesVector(type, data[part], offsets[part], null, sizes[part]));
    }

    private List<Vector> withNulls(List<Vector> divided, List<FlatVector> pieces) {
        if (pieces.stream().noneMatch(Vector::mayHaveNulls)) {
            return divided;
        }
        long[][] validity = new long[sizes.length][];
        Arrays.setAll(validity, part -> Bits.none(sizes[part]));
        forEachPiece(pieces, (piece, first, next) -> {
            for (int row = 0; row < piece.size(); row++) {
                int part = parts[first + row];
                int place = next[part]++;
                validity[part][place >>> 6] |= (piece.isNull(row) ? 0L : 1L) << place;
            }
        });
        return forEachPart(part -> divided.get(part).flatten().withValidity(validity[part]));
    }

    private List<Vector> gather(FlatVector column) {
        int[] numbers = new int[column.size()];
        Arrays.setAll(numbers, row -> row);
        int[][] rows = newInts(0);
        scatter(numbers, numbers.length, 0, rows, new int[sizes.length]);
        return forEachPart(part -> column.gather(rows[part], sizes[part]));
    }

    private int[][] newInts(int spare) {
        int[][] arrays = new int[sizes.length][];
        Arrays.setAll(arrays, part -> new int[sizes[part] + spare]);
        return arrays;
    }

    private List<Vector> forEachPart(IntFunction<Vector> make) {
        return IntStream.range(0, sizes.length).mapToObj(make).toList();
    }

    private void forEachPiece(List<FlatVector> pieces, PieceAction action) {
        int[] next = new int[sizes.length];
        int first = 0;
        for (FlatVector piece : pieces) {
            action.accept(piece, first, next);
            first += piece.size();
        }
    }

    private interface PieceAction {
        /**
         * @param first the number of the piece's first row among all rows
         * @param next for each part, the place of its next row
         */
        void accept(FlatVector piece, int first, int[] next);
    }
}
