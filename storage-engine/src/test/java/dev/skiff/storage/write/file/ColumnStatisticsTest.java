package dev.skiff.storage.write.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Vector;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ColumnStatisticsTest {
    private final ColumnStatistics statistics = new ColumnStatistics(StatsMode.parse("mode", "truncate(2)"));

    @Test
    void aCutMaximumIsRaisedAboveTheValue() {
        statistics.add(Vector.of(StringType.STRING, "mmm", null, "😀😀😀"));
        statistics.add(Vector.of(StringType.STRING, "abc"));

        assertThat(List.of(statistics.min(), statistics.max(), statistics.nullCount()))
                .containsExactly("ab", "😀😁", 1L);
    }

    @Test
    void stringsThatBeginAlikeHaveTheirTrueBounds() {
        Random random = new Random(3);
        for (int round = 0; round < 2000; round++) {
            String start = "x".repeat(round % 20);
            List<String> values = Stream.generate(
                            () -> start + "\0".repeat(random.nextInt(3)) + "ab".substring(random.nextInt(3)))
                    .limit(6)
                    .toList();
            ColumnStatistics full = new ColumnStatistics(StatsMode.parse("mode", "full"));
            full.add(Vector.ofList(StringType.STRING, values));
            assertThat(List.of(full.min(), full.max()))
                    .containsExactly(Collections.min(values), Collections.max(values));
        }
    }

    @Test
    void raisingStepsOverTheSurrogates() {
        statistics.add(Vector.of(StringType.STRING, "a" + Character.toString(0xD7FF) + "z"));

        assertThat(statistics.max()).isEqualTo("a" + Character.toString(0xE000));
    }

    @Test
    void bytesThatCannotBeRaisedHaveNoBounds() {
        statistics.add(Vector.of(new BinaryType(9, false), new Bytes(new byte[] {-1, -1, 0})));

        assertThat(statistics.min()).isNull();
        assertThat(statistics.max()).isNull();
    }

    @Test
    void notANumberIsTheMaximum() {
        statistics.add(Vector.of(SimpleType.DOUBLE, 0.0, Double.NaN, -0.0, 7.0));

        assertThat(List.of(statistics.min(), statistics.max())).containsExactly(-0.0, Double.NaN);
    }
}
