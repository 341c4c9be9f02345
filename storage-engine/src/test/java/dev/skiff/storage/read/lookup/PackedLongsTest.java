package dev.skiff.storage.read.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackedLongsTest {
    @Test
    void givesBackValuesOfEveryWidth() {
        Random random = new Random(1);
        for (int width = 0; width <= Long.SIZE; width++) {
            int shift = Long.SIZE - width;
            long base = random.nextLong();
            long[] values = random.longs(1 + random.nextInt(200))
                    .map(value -> shift == Long.SIZE ? base : base + (value >>> shift))
                    .toArray();

            PackedLongs packed = new PackedLongs(values, values.length);

            assertThat(IntStream.range(0, values.length).mapToLong(packed::get).toArray())
                    .isEqualTo(values);
        }
    }
}
