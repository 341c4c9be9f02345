package dev.skiff.sql.expression;

import dev.skiff.sql.function.core.Environment;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded random values, rich in the ones at which code goes wrong, in every shape of vector. */
final class Samples {
    static final Environment UTC = environment(ZoneOffset.UTC);

    static final List<DataType> EXACT_TYPES = List.of(
            SimpleType.TINYINT,
            SimpleType.SMALLINT,
            SimpleType.INT,
            SimpleType.BIGINT,
            new DecimalType(3, 1),
            new DecimalType(9, 2),
            new DecimalType(15, 2),
            new DecimalType(18, 0),
            new DecimalType(18, 18),
            new DecimalType(19, 0),
            new DecimalType(27, 4),
            new DecimalType(38, 0),
            new DecimalType(38, 6),
            new DecimalType(38, 18),
            new DecimalType(38, 38));

    static final List<DataType> OTHER_TYPES = List.of(
            SimpleType.BOOLEAN,
            SimpleType.FLOAT,
            SimpleType.DOUBLE,
            StringType.STRING,
            new StringType(3, false),
            BinaryType.BYTES,
            SimpleType.DATE,
            new TimeType(3),
            new TimestampType(0, false),
            new TimestampType(6, false),
            new TimestampType(9, false),
            new TimestampType(3, true),
            new TimestampType(9, true),
            SimpleType.INTERVAL_MONTHS,
            SimpleType.INTERVAL_MICROS);

    static final List<DataType> FLAT_TYPES =
            Stream.concat(EXACT_TYPES.stream(), OTHER_TYPES.stream()).toList();

    private static final List<Double> DOUBLES = List.of(
            0.0,
            -0.0,
            1.0,
            -1.0,
            0.5,
            2.5,
            -2.5,
            0.1,
            1e10,
            9.3e18,
            1e300,
            -1e300,
            Double.NaN,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY);
    private static final List<String> PIECES =
            List.of("a", "b", "ab", "A", " ", "é", "数", "🚢", "%", "_", "1", ",", "abababab");

    final Random random;

    /** Whether values keep to small magnitudes, where the quick paths apply to a whole batch. */
    private boolean tame;

    Samples(long seed) {
        random = new Random(seed);
    }

    static Environment environment(ZoneId zone) {
        return Environment.of(
                TaskContext.standalone(TaskContext.Settings.defaults().withZone(zone)));
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    Vector vector(DataType type, int size) {
        tame = random.nextBoolean();
        return switch (random.nextInt(5)) {
            case 0 -> new ConstantVector(flat(type, 1), size);
            case 1, 2 -> {
                FlatVector entries = flat(type, 1 + random.nextInt(6));
                yield new DictionaryVector(
                        entries, random.ints(size, 0, entries.size()).toArray(), size);
            }
            default -> flat(type, size + 3).slice(3, size);
        };
    }

    /** The NULL rows hold values like any other. */
    private FlatVector flat(DataType type, int size) {
        FlatVector values = Vector.ofList(
                type, Stream.generate(() -> value(type)).limit(size).toList());
        long[] validity = Bits.all(size);
        IntStream.range(0, size).filter(row -> random.nextInt(5) == 0).forEach(row -> Bits.clear(validity, row));
        return random.nextBoolean() ? values : values.withValidity(validity);
    }

    Object value(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> (int) integer(8);
            case SMALLINT -> (int) integer(16);
            case INT -> (int) integer(32);
            case BIGINT -> integer(64);
            case FLOAT -> pick(DOUBLES).floatValue();
            case DOUBLE -> random.nextBoolean() ? pick(DOUBLES) : random.nextInt(-40, 40) / 4.0;
            case DECIMAL -> decimal((DecimalType) type);
            case STRING -> text(Math.min(12, ((StringType) type).length()));
            case BINARY -> new Bytes(text(4).getBytes(StandardCharsets.UTF_8));
            case DATE -> LocalDate.ofEpochDay(tame ? random.nextInt(-3, 3) : random.nextInt(-800_000, 3_000_000));
            case TIME -> LocalTime.ofNanoOfDay(random.nextLong(86_400_000) * 1_000_000);
            case TIMESTAMP, TIMESTAMP_LTZ -> timestamp((TimestampType) type);
            case INTERVAL_MONTHS -> Period.ofMonths((int) integer(32)).normalized();
            case INTERVAL_MICROS -> Duration.of(integer(63), ChronoUnit.MICROS);
            case ARRAY ->
                Stream.generate(() -> random.nextInt(5) == 0 ? null : value(((ArrayType) type).element()))
                        .limit(random.nextInt(4))
                        .toList();
            case ROW -> ((RowType) type).types().stream().map(this::value).toList();
            case MAP, MULTISET -> {
                List<?> entry = (List<?>) value(((ListType) type).entryType());
                yield random.nextInt(4) == 0 ? Map.of() : Map.of(entry.get(0), entry.get(1));
            }
            default -> throw new IllegalArgumentException(type.toString());
        };
    }

    String text(int maxLength) {
        String text = Stream.generate(() -> pick(PIECES))
                .limit(random.nextInt(maxLength + 1))
                .collect(Collectors.joining());
        return text.substring(
                0, text.offsetByCodePoints(0, Math.min(maxLength, text.codePointCount(0, text.length()))));
    }

    private long integer(int bits) {
        long least = Long.MIN_VALUE >> (64 - bits);
        return switch (tame ? 0 : random.nextInt(4)) {
            case 0 -> random.nextInt(-4, 9);
            case 1 -> random.nextBoolean() ? least : ~least;
            default -> random.nextLong() >> (63 - random.nextInt(bits));
        };
    }

    private BigDecimal decimal(DecimalType type) {
        BigInteger limit = BigInteger.TEN.pow(type.precision());
        BigInteger unscaled = switch (tame ? 0 : random.nextInt(5)) {
            case 0 -> BigInteger.valueOf(5L * random.nextInt(60));
            case 1 -> limit.subtract(BigInteger.ONE);
            case 2 ->
                BigInteger.ONE
                        .shiftLeft(pick(List.of(31, 62, 63, 64, 125, 126)))
                        .subtract(BigInteger.valueOf(random.nextInt(2)));
            default -> new BigInteger(random.nextInt(limit.bitLength() + 1), random);
        };
        return new BigDecimal(
                random.nextBoolean() ? unscaled.mod(limit) : unscaled.mod(limit).negate(), type.scale());
    }

    private Object timestamp(TimestampType type) {
        long seconds = tame ? 43_200L * random.nextInt(-5, 5) : random.nextLong(-60_000_000_000L, 250_000_000_000L);
        int unit = (int) Math.pow(10, 9 - type.precision());
        return Timestamps.asScalar(
                Instant.ofEpochSecond(seconds, random.nextBoolean() ? 0 : random.nextInt(1_000_000_000) / unit * unit),
                type);
    }
}
