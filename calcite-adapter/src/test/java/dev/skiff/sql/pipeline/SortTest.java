package dev.skiff.sql.pipeline;

import static dev.skiff.sql.expression.Expressions.literal;
import static dev.skiff.storage.type.SimpleType.BIGINT;
import static dev.skiff.storage.type.SimpleType.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.hash.SortKey;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.StringType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SortTest extends PlanRunning {
    @Test
    void isStableForKeysOfEveryType() {
        Random random = new Random(1);
        for (int round = 0; round < 48; round++) {
            List<DataType> types = new ArrayList<>();
            List<SortKey> keys = new ArrayList<>();
            for (int key = 0; key <= round % 3; key++) {
                types.add(Rows.KEY_TYPES.get(random.nextInt(Rows.KEY_TYPES.size())));
                keys.add(new SortKey(key, random.nextBoolean(), random.nextBoolean()));
            }
            Rows rows = Rows.random(random, random.nextInt(300), 1 + random.nextInt(60), types)
                    .numbered();
            List<List<Object>> sorted =
                    rows.values.stream().sorted(Rows.order(keys)).toList();
            assertOrderedRows(new PlanNode.Sort(rows.scan(), keys, null, null), sorted);

            int offset = random.nextInt(10);
            int limit = random.nextInt(50);
            assertOrderedRows(
                    new PlanNode.Sort(rows.scan(), keys, literal(INT, offset), literal(INT, limit)),
                    sorted.stream().skip(offset).limit(limit).toList());
        }
        assertSpilled();
    }

    @Test
    void sortsManyRowsInParallel() {
        Random random = new Random(2);
        Rows rows = new Rows(
                        List.of(BIGINT, StringType.STRING),
                        Stream.generate(() ->
                                        Rows.row(random.nextLong() >> random.nextInt(64), "k" + random.nextInt(9000)))
                                .limit(70_000)
                                .toList())
                .numbered();
        for (int column = 0; column < 2; column++) {
            List<SortKey> keys = List.of(new SortKey(column, true, false));
            assertThat(run(new PlanNode.Sort(rows.scan(), keys, null, null), ordinary()))
                    .isEqualTo(rows.values.stream().sorted(Rows.order(keys)).toList());
        }
    }

    @Test
    void aMissingTemporaryFolderIsNamed() {
        PlanNode sort = new PlanNode.Sort(
                Rows.random(new Random(3), 500, 50, List.of(INT)).scan(), List.of(SortKey.ascending(0)), null, null);
        assertThatThrownBy(() -> run(
                        sort,
                        context(1, settings -> settings.withBatchSize(4).withTempDirectory(temporary.resolve("gone")))))
                .hasMessageContaining("temporary file")
                .hasMessageContaining("gone");
    }
}
