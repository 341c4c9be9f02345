package dev.skiff.storage.merge;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.Bytes;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.theta.SetOperation;
import org.jspecify.annotations.Nullable;

/** The functions hll_sketch and theta_sketch, over the images of Apache DataSketches. */
final class SketchUnion extends Combiner<Bytes> {
    private final String column;
    private final boolean theta;

    SketchUnion(String column, boolean theta) {
        this.column = column;
        this.theta = theta;
    }

    @Override
    Bytes add(@Nullable Bytes older, Bytes newer) {
        if (older == null) {
            return newer;
        }
        try {
            return new Bytes(theta ? uniteTheta(older.array(), newer.array()) : uniteHll(older.array(), newer.array()));
        } catch (RuntimeException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "A value in column " + column + " is not " + (theta ? "a theta" : "an HLL")
                            + " sketch of Apache DataSketches: " + e.getMessage(),
                    e);
        }
    }

    /** The order shows in the bytes, and the newer sketch limits the union's size. */
    private static byte[] uniteHll(byte[] older, byte[] newer) {
        org.apache.datasketches.hll.Union union =
                org.apache.datasketches.hll.Union.heapify(SketchSizes.wholeHll(newer));
        union.update(HllSketch.heapify(SketchSizes.wholeHll(older)));
        return union.getResult(TgtHllType.HLL_4).toCompactByteArray();
    }

    private static byte[] uniteTheta(byte[] older, byte[] newer) {
        org.apache.datasketches.theta.Union union = SetOperation.builder().buildUnion();
        union.union(Memory.wrap(SketchSizes.wholeTheta(older)));
        union.union(Memory.wrap(SketchSizes.wholeTheta(newer)));
        return union.getResult().toByteArray();
    }
}
