package dev.skiff.storage.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CurveTest {

    @ParameterizedTest
    @CsvSource({"1, 4", "2, 1", "2, 4", "3, 3", "5, 2"})
    void hilbertsCurveVisitsEachCellOnceAndGoesOnlyToNeighbours(int dimensions, int bits) {
        int[][] cells = new int[1 << (dimensions * bits)][];
        for (int number = 0; number < cells.length; number++) {
            int[] cell = new int[dimensions];
            for (int axis = 0; axis < dimensions; axis++) {
                cell[axis] = (number >> (axis * bits)) & ((1 << bits) - 1);
            }
            cells[(int) Curve.hilbertPosition(cell.clone(), bits)] = cell;
        }
        assertThat(Arrays.asList(cells)).doesNotContainNull();
        for (int position = 1; position < cells.length; position++) {
            int[] from = cells[position - 1];
            int[] to = cells[position];
            assertThat(IntStream.range(0, dimensions)
                            .map(axis -> Math.abs(from[axis] - to[axis]))
                            .sum())
                    .isOne();
        }
    }
}
