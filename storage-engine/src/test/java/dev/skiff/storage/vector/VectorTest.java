package dev.skiff.storage.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.Scalars;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VectorTest {
    /** Some values of a type, in ascending order. */
    record Sample(DataType type, Object... values) {
        List<Object> draw(Random random, int count) {
            return IntStream.range(0, count)
                    .mapToObj(i -> random.nextInt(4) == 0 ? null : values[random.nextInt(values.length)])
                    .toList();
        }
    }

    static List<Sample> samples() {
        RowType pair = RowType.of(new Field("n", SimpleType.INT), new Field("s", new ArrayType(StringType.STRING)));
        return List.of(
                new Sample(SimpleType.BOOLEAN, false, true),
                new Sample(SimpleType.INT, Integer.MIN_VALUE, 0, 7),
                new Sample(SimpleType.BIGINT, Long.MIN_VALUE, 0L, Long.MAX_VALUE),
                new Sample(SimpleType.FLOAT, -0.1f, 0.1f),
                new Sample(SimpleType.DOUBLE, -0.0, 0.0, Double.POSITIVE_INFINITY, Double.NaN),
                new Sample(SimpleType.DATE, LocalDate.of(1, 1, 1), LocalDate.of(9999, 12, 31)),
                new Sample(new TimeType(9), LocalTime.MIN, LocalTime.MAX),
                new Sample(new DecimalType(5, 2), new BigDecimal("-1.23"), new BigDecimal("999.90")),
                new Sample(
                        new DecimalType(38, 0),
                        new BigDecimal("-" + "9".repeat(38)),
                        BigDecimal.ONE,
                        new BigDecimal("9223372036854775808")),
                new Sample(new TimestampType(6, true), Instant.parse("1969-12-31T23:59:59.999999Z"), Instant.EPOCH),
                new Sample(
                        new TimestampType(9, false),
                        LocalDateTime.parse("0001-01-01T00:00:00.000000001"),
                        LocalDateTime.parse("9999-12-31T23:59:59.999999999")),
                new Sample(StringType.STRING, "", "a", "～", "😀"),
                new Sample(BinaryType.BYTES, new Bytes(new byte[0]), new Bytes(new byte[] {1}), new Bytes(new byte[] {-1
                })),
                new Sample(new ArrayType(SimpleType.INT), List.of(), List.of(1), List.of(1, 2), Arrays.asList(1, null)),
                new Sample(new MapType(StringType.STRING, SimpleType.INT), Map.of(), Map.of("a", 1), Map.of("b", 0)),
                new Sample(pair, List.of(1, List.of("x")), Arrays.asList(1, null), Arrays.asList(null, List.of())));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void gatheringSlicingAndAppendingKeepTheValuesInEveryShape(Sample sample) {
        Random random = new Random(1);
        List<Object> values = sample.draw(random, 200);
        FlatVector flat = Vector.ofList(sample.type(), values);
        assertThat(flat.toList()).isEqualTo(values);

        VectorBuilder builder = VectorBuilder.of(sample.type(), 0);
        List<Object> appended = new ArrayList<>();
        Vector dictionary = flat.view(random.ints(200, 0, 200).toArray(), 200);
        for (Vector source : List.of(
                flat,
                dictionary,
                ConstantVector.of(sample.type(), sample.values()[1], 200),
                ConstantVector.of(sample.type(), null, 200))) {
            List<Object> all = source.toList();
            int[] rows = random.ints(90, 0, 200).toArray();
            List<Object> picked = Arrays.stream(rows).mapToObj(all::get).toList();
            assertThat(source.flatten().toList()).isEqualTo(all);
            assertThat(source.gather(rows, 90).toList()).isEqualTo(picked);
            assertThat(source.slice(61, 139).toList()).isEqualTo(all.subList(61, 200));

            builder.append(source.slice(61, 70));
            builder.appendRows(source, rows, 5, 80);
            builder.appendRow(source, 199);
            appended.addAll(all.subList(61, 131));
            appended.addAll(picked.subList(5, 85));
            appended.add(all.get(199));
            assertThat(builder.build().toList()).isEqualTo(appended);
        }
    }

    @ParameterizedTest
    @MethodSource("samples")
    void rowsAndScalarsCompareInKeyOrder(Sample sample) {
        FlatVector vector = Vector.of(sample.type(), sample.values());
        for (int left = 0; left < vector.size(); left++) {
            for (int right = 0; right < vector.size(); right++) {
                int expected = Integer.compare(left, right);
                assertThat(Integer.signum(vector.compare(left, vector, right))).isEqualTo(expected);
                if (!sample.type().kind().isNested()) {
                    assertThat(Integer.signum(Scalars.compare(sample.values()[left], sample.values()[right])))
                            .isEqualTo(expected);
                }
            }
        }
    }
}
