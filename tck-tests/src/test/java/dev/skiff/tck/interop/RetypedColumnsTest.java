package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.paimon.casting.CastExecutors;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeCasts;
import org.apache.paimon.types.DataTypes;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A column may change to any type that Paimon can cast it to, and old files must then read as they do in Paimon. */
class RetypedColumnsTest {
    /** Two values of a type, and two texts that can be read as it. */
    private record Sample(DataType type, List<Object> values, List<String> texts) {}

    private record Change(DataType from, DataType to, List<Object> values) {}

    private static final List<Object> MOMENTS =
            List.of(moment("2024-02-29T10:20:30.123456"), moment("1969-12-30T23:59:58.500"));
    private static final List<String> MOMENT_TEXTS = List.of("2024-02-29 10:20:30.123456789", "1999-1-2");
    private static final List<Object> BYTES =
            List.of("é".getBytes(StandardCharsets.UTF_8), "abc".getBytes(StandardCharsets.UTF_8));
    private static final List<Sample> SAMPLES = List.of(
            new Sample(DataTypes.BOOLEAN(), List.of(true, false), List.of("TRUE", "n")),
            new Sample(DataTypes.TINYINT(), List.of((byte) -128, (byte) 0), List.of("-12", "+7.9")),
            new Sample(DataTypes.SMALLINT(), List.of((short) 300, (short) -1), List.of("300", "-1")),
            new Sample(DataTypes.INT(), List.of(70_000, -5), List.of("70000", "-1.5")),
            new Sample(DataTypes.BIGINT(), List.of(5_000_000_000L, -1L), List.of("5000000000", "0")),
            new Sample(DataTypes.FLOAT(), List.of(0.1f, -300.75f), List.of("0.1", "-1e3")),
            new Sample(DataTypes.DOUBLE(), List.of(1.995, -3e10), List.of("1.995", "NaN")),
            new Sample(
                    DataTypes.DECIMAL(5, 2),
                    List.of(decimal("300.55", 5), decimal("-1.50", 5)),
                    List.of("1.005", "12345")),
            new Sample(
                    DataTypes.DECIMAL(24, 3),
                    List.of(decimal("12345678901.235", 24), decimal("-0.005", 24)),
                    List.of("1e3", "-2")),
            new Sample(DataTypes.STRING(), List.of(text("naïve😀s"), text("ab")), List.of()),
            new Sample(DataTypes.VARCHAR(3), List.of(text("äbc"), text("")), List.of("naïve", "a")),
            new Sample(DataTypes.CHAR(4), List.of(text("abcd"), text("ab")), List.of("naïve", "a")),
            new Sample(DataTypes.BYTES(), BYTES, List.of("é", "")),
            new Sample(DataTypes.BINARY(3), BYTES, List.of("a", "abcd")),
            new Sample(DataTypes.DATE(), List.of(19_782, -1), List.of("2024-02-29", "1969-1-2 10:00:00")),
            new Sample(DataTypes.TIME(3), List.of(3_723_040, 0), List.of("01:02:03.04", "1:2:3")),
            new Sample(
                    DataTypes.TIMESTAMP(0),
                    List.of(moment("2024-02-29T10:20:30"), moment("1960-01-01T01:00")),
                    MOMENT_TEXTS),
            new Sample(DataTypes.TIMESTAMP(6), MOMENTS, MOMENT_TEXTS),
            new Sample(DataTypes.TIMESTAMP(9), MOMENTS, MOMENT_TEXTS),
            new Sample(DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(6), MOMENTS, MOMENT_TEXTS));

    @TempDir
    Path warehouse;

    @Test
    void everyCastGivesWhatPaimonGives() throws Exception {
        List<Change> changes = changes();
        Schema.Builder schema = Schema.newBuilder().column("id", DataTypes.INT());
        List<SchemaChange> alterations = new ArrayList<>();
        for (int i = 0; i < changes.size(); i++) {
            schema.column("c" + i, changes.get(i).from());
            alterations.add(
                    SchemaChange.updateColumnType("c" + i, changes.get(i).to()));
        }
        try (Paimon paimon = Paimon.open(warehouse);
                Skiff skiff = Skiff.open(warehouse)) {
            paimon.write(
                    paimon.create("t", schema),
                    IntStream.range(0, 3).mapToObj(row -> row(changes, row)).toList());
            paimon.catalog().alterTable(Identifier.create("default", "t"), alterations, false);

            List<String> expected = paimon.rows("t");
            List<String> actual = skiff.query("SELECT * FROM t");

            assertThat(actual).hasSameSizeAs(expected);
            SoftAssertions.assertSoftly(softly -> {
                for (int i = 0; i < changes.size(); i++) {
                    softly.assertThat(column(actual, i + 1))
                            .as("%s", changes.get(i))
                            .isEqualTo(column(expected, i + 1));
                }
            });
        }
    }

    private static List<Change> changes() {
        List<Change> changes = new ArrayList<>();
        for (Sample from : SAMPLES) {
            for (Sample to : SAMPLES) {
                boolean fromText = from.values().get(0) instanceof BinaryString;
                boolean parses = fromText && !(to.values().get(0) instanceof BinaryString);
                if (!from.equals(to)
                        && (!parses || from.type().equals(DataTypes.STRING()))
                        && DataTypeCasts.supportsCast(from.type(), to.type(), true)
                        && CastExecutors.resolve(from.type(), to.type()) != null) {
                    List<Object> values = parses
                            ? to.texts().stream()
                                    .<Object>map(RetypedColumnsTest::text)
                                    .toList()
                            : from.values();
                    changes.add(new Change(from.type(), to.type(), values));
                }
            }
        }
        return changes;
    }

    /** The last row is all NULL. */
    private static GenericRow row(List<Change> changes, int number) {
        GenericRow row = new GenericRow(changes.size() + 1);
        row.setField(0, number);
        for (int i = 0; number < 2 && i < changes.size(); i++) {
            row.setField(i + 1, changes.get(i).values().get(number));
        }
        return row;
    }

    private static List<String> column(List<String> rows, int column) {
        return rows.stream().map(row -> row.split(" \\| ", -1)[column]).toList();
    }

    private static BinaryString text(String text) {
        return BinaryString.fromString(text);
    }

    private static Timestamp moment(String text) {
        return Timestamp.fromLocalDateTime(LocalDateTime.parse(text));
    }

    private static Decimal decimal(String text, int precision) {
        BigDecimal value = new BigDecimal(text);
        return Decimal.fromBigDecimal(value, precision, value.scale());
    }
}
