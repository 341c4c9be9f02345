package dev.skiff.storage.index.file;

import dev.skiff.storage.predicate.Predicate;
import java.nio.ByteBuffer;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/** The file indexes that Skiff writes and reads. Paimon's deprecated {@code bsi} is not among them. */
enum IndexKind {
    BLOOM_FILTER("bloom-filter"),
    BITMAP("bitmap"),
    RANGE_BITMAP("range-bitmap");

    /** The name in options and in files. */
    final String label;

    IndexKind(String label) {
        this.label = label;
    }

    /** Whether it could rule out rows for the condition. */
    boolean serves(Predicate.Leaf leaf, IndexKeys keys) {
        boolean onNulls = leaf instanceof Predicate.IsNull || leaf instanceof Predicate.IsNotNull;
        return leaf.values() != null
                || switch (this) {
                    case BLOOM_FILTER -> false;
                    case BITMAP ->
                        onNulls
                                || (keys.areExact()
                                        && leaf instanceof Predicate.Comparison comparison
                                        && comparison.operator() == Predicate.Operator.NOT_EQUAL);
                    case RANGE_BITMAP -> onNulls || (keys.areExact() && leaf instanceof Predicate.Comparison);
                };
    }

    /** Those of the rows that may meet a condition which this kind serves. */
    MutableRoaringBitmap match(ByteBuffer body, IndexKeys keys, Predicate.Leaf leaf, MutableRoaringBitmap rows) {
        return switch (this) {
            case BLOOM_FILTER -> BloomIndex.mayHaveAny(body, keys, leaf) ? rows : new MutableRoaringBitmap();
            case BITMAP -> BitmapIndex.match(body, keys, leaf, rows);
            case RANGE_BITMAP -> RangeBitmapIndex.match(body, keys, leaf, rows);
        };
    }
}
