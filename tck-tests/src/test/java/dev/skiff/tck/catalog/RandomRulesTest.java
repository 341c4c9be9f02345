package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.predicate.And;
import org.apache.paimon.predicate.CastTransform;
import org.apache.paimon.predicate.CompoundPredicate;
import org.apache.paimon.predicate.ConcatTransform;
import org.apache.paimon.predicate.ConcatWsTransform;
import org.apache.paimon.predicate.FieldRef;
import org.apache.paimon.predicate.FieldTransform;
import org.apache.paimon.predicate.LeafFunction;
import org.apache.paimon.predicate.LeafPredicate;
import org.apache.paimon.predicate.LowerTransform;
import org.apache.paimon.predicate.NullTransform;
import org.apache.paimon.predicate.Or;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.Transform;
import org.apache.paimon.predicate.UpperTransform;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.utils.JsonSerdeUtil;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded filters and masks, which Paimon's server spells and Paimon's reader judges. */
class RandomRulesTest {
    private static final Identifier T = Identifier.create("default", "t");
    private static final int ROUNDS = Integer.getInteger("rounds", 60);
    private static final List<String> WORDS =
            List.of("", "a", "ab", "ab ", "Ab", "a_b", "a%", "a\nb", "a\\b", "straße", "İ", "\uFFFD", "😀", "null");
    private static final List<String> PATTERNS =
            List.of("%", "a%", "%b", "%b%", "a_b", "_", "a\\_b", "a\\%", "%a%e", "a\\\\b", "a.b", "%\\_%", "");

    private record Column(String name, DataType type, List<?> values) {}

    /** Paimon's client cannot read back the literals of those after the first nine, though its server sends them. */
    private static final List<Column> COLUMNS = List.of(
            new Column("k", DataTypes.INT(), IntStream.range(0, 60).boxed().toList()),
            new Column("i", DataTypes.INT(), List.of(Integer.MIN_VALUE, -1, 0, 7, 300)),
            new Column("l", DataTypes.BIGINT(), List.of(Long.MIN_VALUE, 0L, 7L, (1L << 53) + 1, 1L << 53)),
            new Column("b", DataTypes.BOOLEAN(), List.of(true, false)),
            new Column("f", DataTypes.FLOAT(), List.of(-0f, 0f, 0.1f, 3e9f)),
            new Column("d", DataTypes.DOUBLE(), List.of(-0d, 0d, 0.1, -2.5, 1e300)),
            new Column("s", DataTypes.STRING(), strings(WORDS)),
            new Column("c", DataTypes.CHAR(3), strings(List.of("a  ", "ab ", "ab", "abc"))),
            new Column("digits", DataTypes.STRING(), strings(List.of("1", "-20", "007"))),
            new Column("odd", DataTypes.DOUBLE(), List.of(Double.NaN, Double.NEGATIVE_INFINITY, 1d)),
            new Column(
                    "m",
                    DataTypes.DECIMAL(30, 2),
                    Stream.of("-1.5", "0", "100", "1234567890123456789012345678.91")
                            .map(text -> Decimal.fromBigDecimal(new BigDecimal(text), 30, 2))
                            .toList()),
            new Column("dt", DataTypes.DATE(), List.of(-1, 0, 20_000)),
            new Column("tm", DataTypes.TIME(3), List.of(0, 61_000, 3_600_005)),
            new Column("ts", DataTypes.TIMESTAMP(6), times()),
            new Column("tz", DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(6), times()));

    private static final int READ_BY_PAIMON = 9;

    private final Random random = new Random();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void skiffShowsWhatPaimonDoes(boolean keyed, @TempDir Path folder) throws Exception {
        random.setSeed(keyed ? 1 : 2);
        try (RestServer server = new RestServer(folder);
                Paimon paimon = new Paimon(server.paimon(), folder);
                Skiff skiff = new Skiff(Skiff.driver().connect(server.url() + "&timeZone=UTC", null))) {
            Table table = filled(paimon, keyed);
            List<InternalRow> stored = new ArrayList<>();
            InternalRowSerializer copier = new InternalRowSerializer(table.rowType());
            ReadBuilder read = table.newReadBuilder();
            read.newRead().createReader(read.newScan().plan()).forEachRemaining(row -> stored.add(copier.copy(row)));
            int partly = 0;
            for (int round = 0; round < ROUNDS; round++) {
                boolean readable = round % 2 == 0;
                Predicate filter =
                        predicate(2, readable ? 0 : READ_BY_PAIMON, readable ? READ_BY_PAIMON : COLUMNS.size());
                Map<String, Transform> masks = readable ? masks() : Map.of();
                server.paimonServer().setRowFilterAuth(T, List.of(filter));
                server.paimonServer().setColumnMaskingAuth(T, masks);
                List<String> expected = readable
                        ? Paimon.rows(table)
                        : stored.stream()
                                .filter(filter::test)
                                .map(row -> Paimon.text(row, table.rowType()))
                                .toList();
                assertThat(skiff.query("SELECT * FROM t"))
                        .as(() -> JsonSerdeUtil.toFlatJson(filter) + JsonSerdeUtil.toFlatJson(masks))
                        .containsExactlyInAnyOrderElementsOf(expected);
                assertThat(skiff.query("SELECT COUNT(*) FROM t")).containsExactly(String.valueOf(expected.size()));
                partly += expected.isEmpty() || expected.size() == stored.size() ? 0 : 1;
            }
            assertThat(partly).isGreaterThan(ROUNDS / 2);
        }
    }

    private Table filled(Paimon paimon, boolean keyed) throws Exception {
        Schema.Builder schema = Schema.newBuilder();
        COLUMNS.forEach(column -> schema.column(column.name(), column.type()));
        schema.option("query-auth.enabled", "true");
        Table table =
                paimon.create("t", keyed ? schema.primaryKey("k").option("bucket", "2") : schema.partitionKeys("b"));
        for (int commit = 0; commit < 3; commit++) {
            paimon.write(table, Stream.generate(this::row).limit(40).toList());
        }
        return table;
    }

    /** Paimon's casts fail on NULL, so the columns that are cast have none. */
    private GenericRow row() {
        return GenericRow.of(COLUMNS.stream()
                .map(column ->
                        column.name().matches("k|l|d|digits") || random.nextInt(5) > 0 ? any(column.values()) : null)
                .toArray());
    }

    /** A predicate on a range of the columns. */
    private Predicate predicate(int depth, int from, int to) {
        if (depth > 0 && random.nextInt(3) == 0) {
            return new CompoundPredicate(
                    random.nextBoolean() ? And.INSTANCE : Or.INSTANCE,
                    List.of(predicate(depth - 1, from, to), predicate(depth - 1, from, to)));
        }
        Column column = COLUMNS.get(random.nextInt(from, to));
        Transform term = column.name().matches("s|i") && random.nextBoolean()
                ? transform(column.name())
                : new FieldTransform(reference(column.name()));
        if (column.type().is(DataTypeFamily.CHARACTER_STRING) && random.nextBoolean()) {
            String name = any(List.of("STARTS_WITH", "ENDS_WITH", "CONTAINS", "LIKE", "LIKE"));
            return leaf(term, name, List.of(any(strings(name.equals("LIKE") ? PATTERNS : WORDS))));
        }
        Supplier<Object> literal = () -> random.nextInt(15) == 0 ? null : any(column.values());
        IntFunction<List<Object>> literals =
                count -> Stream.generate(literal).limit(count).toList();
        return switch (random.nextInt(12)) {
            case 0 -> leaf(NullTransform.INSTANCE, any(List.of("TRUE", "FALSE")), List.of());
            case 1, 2 -> leaf(term, any(List.of("IS_NULL", "IS_NOT_NULL")), List.of());
            case 3, 4 -> leaf(term, any(List.of("BETWEEN", "NOT_BETWEEN")), literals.apply(2));
            case 5, 6 -> leaf(term, any(List.of("IN", "NOT_IN")), literals.apply(random.nextInt(4)));
            default ->
                leaf(
                        term,
                        any(List.of(
                                "EQUAL",
                                "NOT_EQUAL",
                                "LESS_THAN",
                                "LESS_OR_EQUAL",
                                "GREATER_THAN",
                                "GREATER_OR_EQUAL")),
                        literals.apply(1));
        };
    }

    private Map<String, Transform> masks() {
        Map<String, Transform> masks = new HashMap<>();
        Stream.of("s", "i").filter(name -> random.nextBoolean()).forEach(name -> masks.put(name, transform(name)));
        masks.put(any(COLUMNS.subList(1, COLUMNS.size())).name(), NullTransform.INSTANCE);
        return masks;
    }

    /** Something of the type of the column {@code s} or {@code i}. */
    private Transform transform(String column) {
        if (column.equals("i")) {
            return new CastTransform(reference(any(List.of("l", "d", "digits"))), DataTypes.INT());
        }
        Supplier<Object> input = () -> switch (random.nextInt(8)) {
            case 0 -> null;
            case 1, 2 -> any(strings(WORDS));
            default -> reference(any(List.of("s", "s", "c", "digits")));
        };
        IntFunction<List<Object>> inputs =
                count -> Stream.generate(input).limit(count).toList();
        return switch (random.nextInt(5)) {
            case 0 -> new UpperTransform(inputs.apply(1));
            case 1 -> new LowerTransform(inputs.apply(1));
            case 2 -> new ConcatTransform(inputs.apply(2));
            case 3 -> new ConcatWsTransform(inputs.apply(3));
            default ->
                new CastTransform(
                        reference(any(List.of("k", "l", "d"))), any(List.of(DataTypes.STRING(), DataTypes.VARCHAR(8))));
        };
    }

    private static Predicate leaf(Transform term, String function, List<Object> literals) {
        try {
            return LeafPredicate.of(term, LeafFunction.fromJson(function), literals);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static FieldRef reference(String name) {
        int index = COLUMNS.stream().map(Column::name).toList().indexOf(name);
        return new FieldRef(index, name, COLUMNS.get(index).type());
    }

    private <V> V any(List<V> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<BinaryString> strings(List<String> texts) {
        return texts.stream().map(BinaryString::fromString).toList();
    }

    private static List<Timestamp> times() {
        return Stream.of(-1_250_000L, -250_000L, 0L, 1_000_000L, 1_700_000_000_123_456L)
                .map(Timestamp::fromMicros)
                .toList();
    }
}
