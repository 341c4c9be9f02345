package dev.skiff.storage.row;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BinaryRowTest {
    private static final String H = "0000000000000000";
    private static final String N = "0001000000000000";
    private static final DataType WIDE = new DecimalType(20, 2);
    private static final DataType MICROS = new TimestampType(6, false);

    private record Example(DataType type, Object value, String bytes, int hash) {}

    /** As Paimon 2.0.0 encodes and hashes them. */
    private static final List<Example> EXAMPLES = List.of(
            new Example(SimpleType.INT, 0, H + "0000000000000000", -300363099),
            new Example(SimpleType.INT, 1, H + "0100000000000000", 1465514398),
            new Example(SimpleType.BOOLEAN, true, H + "0100000000000000", 1465514398),
            new Example(SimpleType.INT, -1, H + "ffffffff00000000", 1133687267),
            new Example(SimpleType.BIGINT, -1L, H + "ffffffffffffffff", -821098432),
            new Example(SimpleType.TINYINT, -1, H + "ff00000000000000", 2004758659),
            new Example(SimpleType.SMALLINT, -2, H + "feff000000000000", 557672611),
            new Example(SimpleType.FLOAT, 1.5f, H + "0000c03f00000000", -173842779),
            new Example(SimpleType.DOUBLE, 1.5, H + "000000000000f83f", 1860889473),
            new Example(SimpleType.DOUBLE, -0.0, H + "0000000000000080", 302122119),
            new Example(SimpleType.DATE, LocalDate.of(2024, 1, 15), H + "194d000000000000", -942671814),
            new Example(new TimeType(3), LocalTime.parse("01:02:03.004"), H + "fcce380000000000", -867467144),
            new Example(StringType.STRING, "", H + "0000000000000080", 302122119),
            new Example(StringType.STRING, "abc", H + "6162630000000083", -101922419),
            new Example(StringType.STRING, "abcdefg", H + "6162636465666787", -1431907323),
            new Example(StringType.STRING, "abcdefgh", H + "08000000100000006162636465666768", -843760178),
            new Example(StringType.STRING, "é中", H + "c3a9e4b8ad000085", -1523287501),
            new Example(BinaryType.BYTES, new Bytes(new byte[] {1, -1}), H + "01ff000000000082", -919418502),
            new Example(new DecimalType(10, 2), new BigDecimal("-1.23"), H + "85ffffffffffffff", -1150491729),
            new Example(WIDE, new BigDecimal("123.45"), H + "02000000100000003039000000000000" + H, -118192725),
            new Example(
                    new TimestampType(3, false),
                    LocalDateTime.parse("2024-01-15T10:20:30.123"),
                    H + "2b12a30c8d010000",
                    -636990896),
            new Example(
                    MICROS,
                    LocalDateTime.parse("2024-01-15T10:20:30.123456"),
                    H + "40f50600100000002b12a30c8d010000",
                    341747959),
            new Example(SimpleType.INT, null, N + H, -1748325344),
            new Example(WIDE, null, N + "0000000010000000" + H + H, -1380280760),
            new Example(MICROS, null, N + "0000000010000000" + H, -340882661));

    @Test
    void encodesAndHashesAsPaimonDoes() {
        for (Example example : EXAMPLES) {
            BinaryRow row = BinaryRow.of(List.of(example.type), Collections.singletonList(example.value));
            assertThat(row).hasToString(example.bytes);
            assertThat(row.value(0, example.type)).isEqualTo(example.value);
            Vector flat = Vector.of(example.type, example.value, example.value);
            List<Vector> shapes = List.of(
                    flat, flat.slice(0, 1).view(new int[2], 2), ConstantVector.of(example.type, example.value, 2));
            for (Vector column : shapes) {
                assertThat(RowHasher.hash(List.of(column), 2)).as("%s", example).containsOnly(example.hash);
            }
        }
    }

    @Test
    void aLongValueLeavesNothingBehindInTheNextRow() {
        List<Vector> columns = List.of(
                Vector.of(SimpleType.INT, null, 1), Vector.of(StringType.STRING, "x".repeat(40), "hello world"));
        assertThat(RowHasher.hash(columns, 2)[1]).isEqualTo(639486570);
    }

    @Test
    void manifestsPutTheFieldCountFirst() {
        assertThat(HexFormat.of()
                        .formatHex(BinaryRow.of(List.of(SimpleType.INT), List.of(3))
                                .serialize()))
                .isEqualTo("00000001" + H + "0300000000000000");
        assertThat(BinaryRow.of(List.of(), List.of()).serialize()).hasSize(12).containsOnly(0);
    }

    @Test
    void wideDecimalsTakeTheirShortestBytes() {
        DataType type = new DecimalType(38, 0);
        for (int bit = 0; bit < 126; bit++) {
            for (int step = -1; step <= 1; step++) {
                BigInteger edge = BigInteger.TWO.pow(bit).add(BigInteger.valueOf(step));
                for (BigInteger value : List.of(edge, edge.negate())) {
                    BinaryRow row = BinaryRow.of(List.of(type), List.of(new BigDecimal(value)));
                    assertThat(row.serialize()[12]).isEqualTo((byte) value.toByteArray().length);
                    assertThat(row.value(0, type)).isEqualTo(new BigDecimal(value));
                }
            }
        }
    }

    @Test
    void timestampsKeepTheirNanosecondsInAnyYear() {
        DataType type = new TimestampType(9, true);
        for (String text : List.of(
                "0001-01-01T00:00:00.000000001Z", "1969-12-31T23:59:59.999999999Z", "9999-12-31T23:59:59.123456789Z")) {
            Instant instant = Instant.parse(text);
            assertThat(BinaryRow.of(List.of(type), List.of(instant)).value(0, type))
                    .isEqualTo(instant);
        }
    }

    @Test
    void aDamagedRowGivesValuesOrAClearError() {
        List<DataType> types = new ArrayList<>();
        List<Object> values = new ArrayList<>();
        for (int copy = 0; copy < 3; copy++) {
            EXAMPLES.forEach(example -> types.add(example.type));
            EXAMPLES.forEach(example -> values.add(example.value));
        }
        byte[] valid = BinaryRow.of(types, values).serialize();
        assertThat(BinaryRow.deserialize(valid).values(types)).isEqualTo(values);
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 5000; round++) {
            byte[] damaged = Arrays.copyOf(valid, round % 5 == 0 ? 1 + random.nextInt(valid.length) : valid.length);
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try {
                assertThat(BinaryRow.deserialize(damaged).values(types)).hasSameSizeAs(types);
            } catch (SkiffException e) {
                assertThat(e.code()).isEqualTo(ErrorCode.CORRUPT_FILE);
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }
}
