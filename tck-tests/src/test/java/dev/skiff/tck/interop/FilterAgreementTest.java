package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.type.Scalars;
import dev.skiff.tck.InTimeZone;
import dev.skiff.tck.Skiff;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A filter finds the rows that a plain scan shows, whatever the statistics of files and manifests make of edge values.
 * The files are tiny, so that most values are bounds. {@code -Dseed=N} deals them out differently.
 */
@ExtendWith(InTimeZone.class)
class FilterAgreementTest extends SharedWarehouse {
    private static final long SEED = Long.getLong("seed", 1);
    private static final String FIFTEEN = "abcdefghijklmno";
    private static final List<Map.Entry<String, IntPredicate>> OPERATORS = List.of(
            Map.entry("=", order -> order == 0),
            Map.entry("<>", order -> order != 0),
            Map.entry("<", order -> order < 0),
            Map.entry("<=", order -> order <= 0),
            Map.entry(">", order -> order > 0),
            Map.entry(">=", order -> order >= 0));
    private static final List<?> MOMENTS = moments(
            "0001-01-01T00:00",
            "1500-01-01T00:00",
            "1582-10-04T23:59:59",
            "1883-11-18T12:01",
            "1969-12-31T23:59:58.250",
            "1970-01-01T00:00",
            "2024-03-10T02:30",
            "2024-07-01T10:00:00.123",
            "2024-11-03T01:30",
            "9999-12-31T23:59:59.999");
    private static final List<Column> COLUMNS = List.of(
            new Column("flag", DataTypes.BOOLEAN(), Boolean.class, List.of(true, false)),
            new Column("tiny", DataTypes.TINYINT(), Integer.class, List.of(Byte.MIN_VALUE, (byte) 0, Byte.MAX_VALUE)),
            new Column("small", DataTypes.SMALLINT(), Integer.class, List.of(Short.MIN_VALUE, Short.MAX_VALUE)),
            new Column("whole", DataTypes.INT(), Integer.class, List.of(Integer.MIN_VALUE, -1, Integer.MAX_VALUE)),
            new Column("big", DataTypes.BIGINT(), Long.class, List.of(Long.MIN_VALUE, 0L, Long.MAX_VALUE)),
            new Column(
                    "single",
                    DataTypes.FLOAT(),
                    Float.class,
                    List.of(Float.NaN, 3f, -0f, 0f, 0.1f, Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY)),
            new Column(
                    "twice",
                    DataTypes.DOUBLE(),
                    Double.class,
                    List.of(Double.NaN, 3d, -0d, 0d, -Double.MAX_VALUE, Double.MIN_VALUE, Double.POSITIVE_INFINITY)),
            decimals("price", 9, 2, "-9999999.99", "0.00", "0.10", "9999999.99"),
            decimals("cents", 18, 0, "-999999999999999999", "100", "999999999999999999"),
            decimals("vast", 38, 10, "-" + "9".repeat(28), "-0.0000000001", "0", "9".repeat(28)),
            new Column(
                    "words",
                    DataTypes.STRING(),
                    String.class,
                    texts(
                            "",
                            "?",
                            FIFTEEN + (char) 0xD7FF + "tail",
                            FIFTEEN + "z",
                            FIFTEEN + "p and more",
                            Character.toString(Character.MAX_CODE_POINT).repeat(17),
                            Character.toString(0xFF5E),
                            Character.toString(0x1F600),
                            "x".repeat(5000))),
            new Column("code", DataTypes.CHAR(4), String.class, texts("", "ab", "ab  ", "ab\t", "ab c", "数据  ")),
            new Column(
                    "raw",
                    DataTypes.BYTES(),
                    byte[].class,
                    Stream.of("", "00", "7f", "80", "ff".repeat(17), "01" + "ff".repeat(17))
                            .map(HexFormat.of()::parseHex)
                            .toList()),
            new Column("dated", DataTypes.DATE(), LocalDate.class, List.of(-719162, -141430, -31456, -1, 0, 2932896)),
            new Column("clock", DataTypes.TIME(0), LocalTime.class, List.of(0, 1500, 86_399_000, 86_399_999)),
            new Column("seconds", DataTypes.TIMESTAMP(0), LocalDateTime.class, MOMENTS),
            new Column("millis", DataTypes.TIMESTAMP(3), LocalDateTime.class, MOMENTS),
            new Column(
                    "micros",
                    DataTypes.TIMESTAMP(6),
                    LocalDateTime.class,
                    moments(
                            "1500-01-01T00:00:00.000001",
                            "1969-12-31T23:59:59.5",
                            "1970-01-01T00:00:00.2",
                            "2024-01-01T00:00:00.000999")),
            new Column("moment", DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(3), Instant.class, MOMENTS));
    private static final Column NANOS = new Column(
            "nanos",
            DataTypes.TIMESTAMP(9),
            LocalDateTime.class,
            moments("1500-01-01T00:00:00.000000001", "1960-01-01T00:00:00.000000001", "9999-12-31T23:59:59.999999999"));

    private final Random random = new Random(SEED);

    private record Column(String name, DataType type, Class<?> shown, List<?> values) {}

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void onValues(String format) throws Exception {
        List<Column> columns = new ArrayList<>(COLUMNS);
        if (!format.equals("avro")) {
            columns.add(NANOS);
        }
        Schema.Builder schema =
                Schema.newBuilder().column("id", DataTypes.INT()).option("file.format", format);
        columns.forEach(column -> schema.column(column.name(), column.type()));
        Table theirs = paimon.create("theirs", schema.option("write-only", "true"));
        paimon.create("ours", schema);
        for (int id = 0; id < 24; ) {
            List<GenericRow> rows = new ArrayList<>();
            int first = id;
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                Stream<Object> values =
                        columns.stream().map(column -> random.nextInt(8) == 0 ? null : any(column.values()));
                rows.add(GenericRow.of(Stream.concat(Stream.of(id++), values).toArray()));
            }
            paimon.write(theirs, rows);
            skiff.execute("INSERT INTO ours SELECT * FROM theirs WHERE id >= " + first);
        }
        for (String table : List.of("theirs", "ours")) {
            for (Column column : columns) {
                assertFiltersAgree(table, column);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void onKeys(String format) throws Exception {
        for (Column column : COLUMNS) {
            if (!List.of("twice", "words", "seconds", "moment").contains(column.name())) {
                continue;
            }
            Table table = paimon.create(
                    column.name(),
                    Schema.newBuilder()
                            .column("id", DataTypes.INT())
                            .column(column.name(), column.type())
                            .primaryKey(column.name())
                            .options(Map.of("file.format", format, "bucket", "3", "write-only", "true")));
            for (int id = 0; id < 12; ) {
                List<GenericRow> rows = new ArrayList<>();
                for (int left = 4; left > 0; left--) {
                    rows.add(GenericRow.of(id++, any(column.values())));
                }
                paimon.write(table, rows);
            }
            assertFiltersAgree(column.name(), column);
        }
    }

    private void assertFiltersAgree(String table, Column column) throws SQLException {
        Map<Integer, Object> scanned = new TreeMap<>();
        try (Statement statement = skiff.connection().createStatement();
                ResultSet rows = statement.executeQuery("SELECT id, `" + column.name() + "` FROM `" + table + "`")) {
            while (rows.next()) {
                scanned.put(rows.getInt(1), rows.getObject(2, column.shown()));
            }
        }
        String select = "SELECT id FROM `" + table + "` WHERE `" + column.name() + "` ";
        assertThat(skiff.query(select + "IS NULL"))
                .hasSize((int) scanned.values().stream().filter(Objects::isNull).count());
        for (Object value :
                scanned.values().stream().filter(Objects::nonNull).distinct().toList()) {
            for (Map.Entry<String, IntPredicate> operator : List.of(OPERATORS.get(0), any(OPERATORS.subList(1, 6)))) {
                List<String> expected = scanned.entrySet().stream()
                        .filter(row -> row.getValue() != null
                                && operator.getValue().test(compare(column, row.getValue(), value)))
                        .map(row -> row.getKey().toString())
                        .toList();
                try (PreparedStatement query = skiff.connection().prepareStatement(select + operator.getKey() + " ?")) {
                    query.setObject(1, value);
                    assertThat(Skiff.rows(query.executeQuery()))
                            .as("%s%s %.60s, with the seed %d", select, operator.getKey(), value, SEED)
                            .containsExactlyInAnyOrderElementsOf(expected);
                }
            }
        }
    }

    private static int compare(Column column, Object left, Object right) {
        if (left instanceof Double || left instanceof Float) {
            return Double.compare(((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
        }
        if (column.name().equals("code")) {
            return ((String) left).replaceAll(" +$", "").compareTo(((String) right).replaceAll(" +$", ""));
        }
        return left instanceof byte[] bytes
                ? Arrays.compareUnsigned(bytes, (byte[]) right)
                : Scalars.compare(left, right);
    }

    private <T> T any(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }

    private static List<?> moments(String... texts) {
        return Stream.of(texts)
                .map(LocalDateTime::parse)
                .map(Timestamp::fromLocalDateTime)
                .toList();
    }

    private static List<?> texts(String... texts) {
        return Stream.of(texts).map(BinaryString::fromString).toList();
    }

    private static Column decimals(String name, int precision, int scale, String... texts) {
        return new Column(
                name,
                DataTypes.DECIMAL(precision, scale),
                BigDecimal.class,
                Stream.of(texts)
                        .map(text -> Decimal.fromBigDecimal(new BigDecimal(text), precision, scale))
                        .toList());
    }
}
