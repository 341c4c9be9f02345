package dev.skiff.storage.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.type.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.theta.UpdateSketch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SketchUnionTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 5, 100, 1_000_000})
    void eachFormOfASketchIsTakenUnlessItIsCutOff(int values) {
        UpdateSketch theta = UpdateSketch.builder().setNominalEntries(256).build();
        IntStream.range(0, values).forEach(theta::update);
        check(true, theta.compact().toByteArray(), theta.compact().toByteArrayCompressed(), theta.toByteArray());
        for (TgtHllType type : TgtHllType.values()) {
            HllSketch hll = new HllSketch(14, type);
            IntStream.range(0, values).forEach(hll::update);
            check(false, hll.toCompactByteArray(), hll.toUpdatableByteArray());
        }
    }

    /** The first image is the compact one, which has no byte to spare. */
    private static void check(boolean theta, byte[]... images) {
        SketchUnion union = new SketchUnion("c", theta);
        Bytes compact = new Bytes(images[0]);
        for (byte[] image : images) {
            assertThat(union.add(compact, new Bytes(image)).array())
                    .hasSameSizeAs(union.add(compact, compact).array());
        }
        for (int length : List.of(0, 7, images[0].length / 2, images[0].length - 1)) {
            assertThatThrownBy(() -> union.add(compact, new Bytes(Arrays.copyOf(images[0], length))))
                    .hasMessageContaining("do not fit its header");
        }
    }
}
