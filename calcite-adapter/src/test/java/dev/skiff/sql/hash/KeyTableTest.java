package dev.skiff.sql.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyTableTest {
    /** The keys spread and thicken, so that the table changes between an array and a hash table. */
    @ParameterizedTest
    @ValueSource(longs = {0, Long.MAX_VALUE - 500, Long.MIN_VALUE + 500})
    void integersKeepTheirIdsAsTheirRangeChanges(long centre) {
        Random random = new Random(centre);
        KeyTable table = KeyTable.of(List.of(SimpleType.BIGINT), TaskContext.standalone());
        Map<Long, Integer> model = new HashMap<>();
        for (long spread : new long[] {10, 400, 3000, 100_000, 100_000, 100_000, 100_000, 130_000, 1L << 50, 10}) {
            List<Long> keys = new ArrayList<>();
            random.longs(5000, -spread, spread).forEach(offset -> keys.add(offset == 7 ? null : centre + offset));
            Batch batch = Batch.of(Vector.ofList(SimpleType.BIGINT, keys));

            assertThat(table.finder().ids(batch))
                    .isEqualTo(keys.stream()
                            .mapToInt(key -> model.getOrDefault(key, KeyTable.ABSENT))
                            .toArray());
            keys.forEach(key -> model.putIfAbsent(key, model.size()));
            assertThat(table.inserter().ids(batch))
                    .isEqualTo(keys.stream().mapToInt(model::get).toArray());
        }
    }
}
