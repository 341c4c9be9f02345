package dev.skiff.storage.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.LongVector;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ManyRowsTest {
    private static final int ROWS = 70_000;
    private static final List<DataType> KEY_AND_RUN = List.of(SimpleType.INT, SimpleType.INT);

    private final TaskContext context =
            TaskContext.standalone(TaskContext.Settings.defaults().withThreads(4));

    @Test
    void denseAndSparseKeysKeepTiesInOrderOnOneThreadAndOnMany() {
        for (long bound : new long[] {3, 4096, 1 << 24, 1 << 25, Long.MAX_VALUE}) {
            for (long least : new long[] {0, -bound}) {
                long[] keys = new Random(bound).longs(ROWS, least, bound).toArray();
                int[] expected = IntStream.range(0, ROWS)
                        .boxed()
                        .sorted(Comparator.comparingLong(row -> keys[row]))
                        .mapToInt(Integer::intValue)
                        .toArray();
                Batch rows = Batch.of(new LongVector(SimpleType.BIGINT, keys, null, ROWS));

                assertThat(RowSorter.order(rows, context)).isEqualTo(expected);
                assertThat(RowSorter.sort(rows.columns(), ROWS, context).order())
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void aMergeGivesTiesToTheEarlierRun() {
        BatchReader first = BatchReader.of(List.of(batch(0, 1, 2), batch(0, 2, 5)));
        BatchReader second = BatchReader.of(List.of(batch(1, 0, 2), batch(1, 3)));
        BatchReader merged = new BatchMerger(
                List.of(first, BatchReader.of(List.of()), second), rows -> rows.project(List.of(0)), context);

        assertThat(Batch.concat(KEY_AND_RUN, merged.readAll()).rows())
                .hasToString("[[0, 1], [1, 0], [2, 0], [2, 0], [2, 1], [3, 1], [5, 0]]");
    }

    private static Batch batch(int run, int... keys) {
        return Batch.ofRows(
                KEY_AND_RUN,
                IntStream.of(keys).mapToObj(key -> List.of(key, run)).toList());
    }
}
