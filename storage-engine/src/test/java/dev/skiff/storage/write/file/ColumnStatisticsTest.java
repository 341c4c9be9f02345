package dev.skiff.storage.write.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Vector;
import java.util.List;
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
