package dev.skiff.storage.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyCodesTest {
    private static final List<FlatVector> POOLS = List.of(
            Vector.of(SimpleType.BOOLEAN, true, false),
            Vector.of(SimpleType.INT, Integer.MIN_VALUE, -1, 0, 1, Integer.MAX_VALUE),
            Vector.of(SimpleType.BIGINT, Long.MIN_VALUE, Long.MIN_VALUE + 1, -1L, 0L, 1L, Long.MAX_VALUE),
            Vector.of(SimpleType.DOUBLE, Double.NEGATIVE_INFINITY, -1.5, -0.0, 0.0, Double.MIN_VALUE, Double.NaN),
            Vector.of(
                    new DecimalType(38, 0),
                    new BigDecimal("-1e30"),
                    BigDecimal.ONE.negate(),
                    BigDecimal.ONE,
                    new BigDecimal("1e19"),
                    new BigDecimal("11e18")),
            Vector.of(StringType.STRING, "", "a", "a\0", "a\0\0", "ab", "Ａ", "😀"),
            Vector.of(
                    StringType.STRING,
                    "customer-",
                    "customer-1",
                    "customer-12345678",
                    "customer-12345679",
                    "customer-123456789"),
            Vector.of(BinaryType.BYTES, new Bytes(new byte[] {0}), new Bytes(new byte[] {-1}), new Bytes(new byte[] {
                -1, 0, 0, 0, 0, 0, 0, 1
            })));

    @Test
    void codesOrderKeysAsTheirColumnsDo() {
        Random random = new Random(11);
        for (int round = 0; round < 3000; round++) {
            int size = 1 + random.nextInt(6);
            List<FlatVector> columns = Stream.generate(() -> POOLS.get(random.nextInt(POOLS.size())))
                    .limit(1 + random.nextInt(3))
                    .map(pool -> pool.gather(random.ints(size, 0, pool.size()).toArray(), size))
                    .toList();
            KeyCodes codes = KeyCodes.of(columns, size);
            for (int pair = 0; pair < size * size; pair++) {
                int row = pair / size;
                int other = pair % size;
                assertThat(codes.codes()[row]).isNotNegative();
                assertThat(Integer.signum(codes.compare(row, other)))
                        .as("rows %d and %d of %s", row, other, columns)
                        .isEqualTo(Integer.signum(RowSorter.compare(columns, row, columns, other)));
            }
        }
    }

    @Test
    void aCommonPrefixCostsNoBits() {
        List<FlatVector> columns = List.of(
                Vector.of(StringType.STRING, "a-long-shared-prefix-0017", "a-long-shared-prefix-942"),
                Vector.of(SimpleType.BIGINT, 1_790_000_000_000L, 1_790_000_500_000L));

        assertThat(KeyCodes.of(columns, 2).exact()).isTrue();
    }
}
