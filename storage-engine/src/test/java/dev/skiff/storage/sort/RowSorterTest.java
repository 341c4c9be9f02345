package dev.skiff.storage.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RowSorterTest {
    private final TaskContext fast = TaskContext.standalone();
    private final TaskContext plain =
            TaskContext.standalone(TaskContext.Settings.defaults().withDisabled(Set.of(FastPath.SPECIALIZED_KEYS)));
    private final Random random = new Random(7);

    @Test
    void keepsEqualRowsInTheirOrderAndPutsNullLast() {
        SortedRows sorted = RowSorter.sort(List.of(Vector.of(SimpleType.INT, 2, null, -1, 2)), 4, fast);

        assertThat(sorted.order()).containsExactly(2, 0, 3, 1);
        assertThat(sorted.groupEnd(1)).isEqualTo(3);
    }

    @Test
    void radixOrderEqualsComparedOrderForAnyMixOfTypes() {
        for (int round = 0; round < 120; round++) {
            int size = round % 20 == 0 ? 6000 : random.nextInt(600);
            List<Vector> columns = new ArrayList<>();
            for (int count = 1 + random.nextInt(3); count > 0; count--) {
                columns.add(randomColumn(size));
            }

            SortedRows actual = RowSorter.sort(columns, size, fast);
            SortedRows expected = RowSorter.sort(columns, size, plain);

            assertThat(actual.order()).as("round %d", round).isEqualTo(expected.order());
            assertThat(actual.repeats()).as("round %d", round).isEqualTo(expected.repeats());
        }
    }

    private Vector randomColumn(int size) {
        return switch (random.nextInt(6)) {
            case 0 -> column(SimpleType.INT, size, () -> random.nextInt(9) - 4);
            case 1 -> column(SimpleType.BIGINT, size, () -> random.nextLong() >> random.nextInt(64));
            case 2 -> column(SimpleType.BOOLEAN, size, random::nextBoolean);
            case 3 -> column(SimpleType.DOUBLE, size, () -> pick(0.0, -0.0, Double.NaN, -1.5, 2.5, -1e300));
            case 4 ->
                column(
                        new DecimalType(30, 0),
                        size,
                        () -> new BigDecimal(pick("", "-") + pick("1", "9223372036854775808", "18446744073709551616")));
            default ->
                column(
                        StringType.STRING,
                        size,
                        () -> pick("", "seven77", "fourteen bytes")
                                + pick("", "\0", "a", "Ａ", "😀").repeat(random.nextInt(3)));
        };
    }

    private Vector column(DataType type, int size, Supplier<Object> values) {
        boolean withNulls = random.nextBoolean();
        List<Object> rows = new ArrayList<>();
        for (int row = 0; row < size; row++) {
            rows.add(withNulls && random.nextInt(5) == 0 ? null : values.get());
        }
        return Vector.ofList(type, rows);
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
