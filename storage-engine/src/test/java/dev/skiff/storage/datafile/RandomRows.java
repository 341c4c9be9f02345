package dev.skiff.storage.datafile;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.vector.Batch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded rows of every type. Stretches of them differ in how many values are distinct and how many are NULL. */
final class RandomRows {
    static final List<DataType> SCALARS = List.of(
            SimpleType.BOOLEAN,
            SimpleType.TINYINT,
            SimpleType.SMALLINT,
            SimpleType.INT,
            SimpleType.BIGINT,
            SimpleType.FLOAT,
            SimpleType.DOUBLE,
            SimpleType.DATE,
            StringType.STRING,
            BinaryType.BYTES,
            new DecimalType(5, 2),
            new DecimalType(18, 4),
            new DecimalType(19, 0),
            new DecimalType(38, 10),
            new TimeType(3),
            new TimestampType(3, false),
            new TimestampType(6, false),
            new TimestampType(6, true),
            new TimestampType(9, false),
            new TimestampType(9, true));
    static final List<DataType> NESTED = List.of(
            new ArrayType(SimpleType.INT),
            new ArrayType(new ArrayType(StringType.STRING, false)),
            new MapType(StringType.STRING, new ArrayType(SimpleType.DOUBLE)),
            new MapType(SimpleType.INT, new DecimalType(25, 3)),
            new MultisetType(StringType.STRING, true),
            RowType.of(
                    new Field("a", SimpleType.BIGINT, false),
                    new Field("b", RowType.of(new Field("c", SimpleType.BOOLEAN)))),
            new ArrayType(RowType.of(
                    new Field("tags", new ArrayType(StringType.STRING), false),
                    new Field("at", new TimestampType(3, false)))));

    private static final double[] ODD_NUMBERS = {
        0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY
    };
    private static final String[] PIECES = {"", "a", "b", "zz", "é", "漢字", "😀", "\0", "long ".repeat(14)};

    private RandomRows() {}

    /** One nullable column of each type, and some that are not nullable. */
    static RowType columnsOf(List<DataType> types) {
        List<Field> fields = new ArrayList<>();
        for (DataType type : types) {
            fields.add(new Field(fields.size(), "c" + fields.size(), type, true));
            if (fields.size() % 3 == 0) {
                fields.add(new Field(fields.size(), "c" + fields.size(), type, false));
            }
        }
        return new RowType(fields);
    }

    static Batch batch(RowType type, int size, long seed) {
        Random random = new Random(seed);
        List<List<Object>> rows = new ArrayList<>();
        IntStream.range(0, size).forEach(row -> rows.add(new ArrayList<>()));
        for (Field field : type.fields()) {
            for (int row = 0; row < size; ) {
                int distinct = new int[] {1, 5, 300, Integer.MAX_VALUE}[random.nextInt(4)];
                int nullPercent = field.nullable() ? new int[] {0, 0, 3, 50, 100}[random.nextInt(5)] : 0;
                for (int end = Math.min(size, row + 1 + random.nextInt(size / 2 + 1)); row < end; row++) {
                    boolean isNull = random.nextInt(100) < nullPercent;
                    rows.get(row)
                            .add(isNull ? null : value(field.type(), new Random(7919L * random.nextInt(distinct))));
                }
            }
        }
        return Batch.ofRows(type.types(), rows);
    }

    static Object value(DataType type, Random random) {
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> (int) (byte) random.nextInt();
            case SMALLINT -> (int) (short) random.nextInt();
            case INT -> random.nextInt();
            case BIGINT -> random.nextLong();
            case FLOAT -> (float) number(random);
            case DOUBLE -> number(random);
            case DECIMAL -> decimal((DecimalType) type, random);
            case STRING ->
                PIECES[random.nextInt(PIECES.length)]
                        + PIECES[random.nextInt(PIECES.length)]
                        + (random.nextBoolean() ? "" : random.nextInt(1000));
            case BINARY -> bytes(random);
            case DATE -> LocalDate.ofEpochDay(random.nextInt(-700_000, 2_900_000));
            case TIME -> LocalTime.ofNanoOfDay(random.nextInt(86_400_000) * 1_000_000L);
            case TIMESTAMP, TIMESTAMP_LTZ -> timestamp((TimestampType) type, random);
            case ARRAY -> array((ArrayType) type, random);
            case MAP, MULTISET -> map((RowType) ((ListType) type).entryType(), random);
            case ROW ->
                ((RowType) type)
                        .fields().stream()
                                .map(field -> maybe(field.type(), field.nullable(), random))
                                .toList();
            default -> throw new IllegalArgumentException(type.toString());
        };
    }

    private static Object maybe(DataType type, boolean nullable, Random random) {
        return nullable && random.nextInt(5) == 0 ? null : value(type, random);
    }

    private static double number(Random random) {
        return random.nextInt(97) == 0 ? ODD_NUMBERS[random.nextInt(ODD_NUMBERS.length)] : random.nextGaussian() * 1000;
    }

    private static BigDecimal decimal(DecimalType type, Random random) {
        BigInteger digits = new BigInteger(1 + random.nextInt(140), random).mod(BigInteger.TEN.pow(type.precision()));
        return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
    }

    private static Bytes bytes(Random random) {
        byte[] bytes = new byte[random.nextInt(11) == 0 ? 80 : random.nextInt(11)];
        random.nextBytes(bytes);
        return new Bytes(bytes);
    }

    private static Object timestamp(TimestampType type, Random random) {
        int unit = (int) Math.pow(10, 9 - type.precision());
        long seconds = random.nextBoolean()
                ? random.nextLong(-62_000_000_000L, 250_000_000_000L)
                : random.nextLong(-2_000_000_000L, 2_000_000_000L);
        return Timestamps.asScalar(Instant.ofEpochSecond(seconds, random.nextInt(1_000_000_000) / unit * unit), type);
    }

    private static List<Object> array(ArrayType type, Random random) {
        return IntStream.range(0, random.nextInt(5))
                .mapToObj(i -> maybe(type.element(), type.elementNullable(), random))
                .toList();
    }

    private static Map<Object, Object> map(RowType pair, Random random) {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = random.nextInt(5); i > 0; i--) {
            map.put(
                    value(pair.field(0).type(), random),
                    maybe(pair.field(1).type(), pair.field(1).nullable(), random));
        }
        return map;
    }
}
