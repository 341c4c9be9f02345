package dev.skiff.sql.function.cast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CastsTest {
    private static final StringType SHORT = new StringType(3, false);

    @Test
    void textIsReadInItsCommonSpellings() {
        assertThat(read(SimpleType.INT, "42", " -42 ", "+7", "1e3", "5.00"))
                .containsExactly("42", "-42", "7", "1000", "5");
        assertThat(read(new DecimalType(5, 2), "1.005", "-.5", "3.", "1e-999999999"))
                .containsExactly("1.01", "-0.50", "3.00", "0.00");
        assertThat(read(SimpleType.DOUBLE, "1.5e3", "nan", "-Infinity", "1e20", "0.00001", "12345678.5"))
                .containsExactly("1500.0", "NaN", "-Infinity", "1e+20", "1e-05", "12345678.5");
        assertThat(read(SimpleType.BOOLEAN, "TRUE", "f", "Yes", "0")).containsExactly("true", "false", "true", "false");
        assertThat(read(SimpleType.DATE, "2024-02-29", "2024-2-9", "2024/02/29", "2024-02-29 23:00:00-05"))
                .containsExactly("2024-02-29", "2024-02-09", "2024-02-29", "2024-02-29");
        assertThat(read(new TimestampType(3, false), "2024-02-29T13:45", "2024-02-29 13:45:30.1239", "2024-02-29"))
                .containsExactly("2024-02-29 13:45:00", "2024-02-29 13:45:30.123", "2024-02-29 00:00:00");
        assertThat(read(
                        TypeRules.INSTANT,
                        "2024-01-02 11:37:41.5+05:30",
                        "2024-01-02T11:00:00Z",
                        "2024-07-02 11:00:00 Europe/Oslo"))
                .containsExactly("2024-01-02 06:07:41.5+00", "2024-01-02 11:00:00+00", "2024-07-02 09:00:00+00");
        assertThat(read(SimpleType.INTERVAL_MICROS, "3 days 04:05:06.5", "-90 minutes"))
                .containsExactly("3 days 04:05:06.5", "-01:30:00");
    }

    @Test
    void textThatIsNoValueIsRefusedOrNull() {
        Map<DataType, List<String>> bad = Map.of(
                SimpleType.INT,
                        List.of("", "-", "12 apples", "1.5", "2147483648", "1e999999999", "100e2147483647", "0x10"),
                SimpleType.DOUBLE, List.of("", "1d", "0x1p3", "1e999", "."),
                SimpleType.DATE, List.of("2023-02-29", "2024-13-01", "24-01-01", "2024-01-00"),
                TypeRules.TIMESTAMP, List.of("2024-03-01 25:10:00", "2024-03-01 10:00:00 nowhere", "999999-01-01"));
        bad.forEach((type, texts) -> texts.forEach(text -> {
            Vector values = Vector.of(StringType.STRING, text);
            assertThatThrownBy(() -> Casts.cast(values, type, ZoneOffset.UTC))
                    .isInstanceOf(SkiffException.class)
                    .hasMessageContaining("'" + text + "' to " + type);
            assertThat(Casts.tryCast(values, type, ZoneOffset.UTC).isNull(0)).isTrue();
        }));
    }

    @Test
    void aCastCutsAStringButAColumnRefusesIt() {
        Vector values = Vector.of(StringType.STRING, "数据湖", "a🚢bc");
        assertThat(Casts.cast(values, SHORT, ZoneOffset.UTC).toList()).containsExactly("数据湖", "a🚢b");
        assertThatThrownBy(() -> Casts.assign(values, new Field("code", SHORT), ZoneOffset.UTC))
                .hasMessage("Cannot store 'a🚢bc' in the column code of type VARCHAR(3): the value is too long");
    }

    @Test
    void nestedValuesConvertOnlyWhatTheirRowsHold() {
        RowType text = RowType.of(new Field("f0", StringType.STRING));
        RowType number = RowType.of(new Field("n", SimpleType.INT, false));
        FlatVector lists = Vector.of(
                new ArrayType(text), List.of(List.of("x")), List.of(List.of("y")), Arrays.asList(List.of("1"), null));
        Vector shown = lists.slice(1, 2).withValidity(new long[] {0b10});
        Field column = new Field("items", new ArrayType(number));
        assertThat(Casts.assign(shown, column, ZoneOffset.UTC).toList())
                .containsExactly(null, Arrays.asList(List.of(1), null));
        assertThatThrownBy(() -> Casts.assign(lists, column, ZoneOffset.UTC)).hasMessageContainingAll("'x'", "items");
        Vector missing = Vector.of(new ArrayType(text), List.of(Arrays.asList((Object) null)));
        assertThatThrownBy(() -> Casts.assign(missing, column, ZoneOffset.UTC))
                .hasMessageContaining("NULL as the field n");
    }

    /** Each by itself, so that those with a plain spelling take the quick path. */
    private static List<String> read(DataType type, String... texts) {
        return Stream.of(texts)
                .map(text -> ValueText.of(
                        Casts.castScalar(text, StringType.STRING, type, ZoneOffset.UTC), type, ZoneOffset.UTC))
                .toList();
    }

    @Test
    void plainDatesAndTruthValuesAreReadFromBytes() {
        for (int year : List.of(0, 1, 1900, 1969, 2000, 2024, 2026, 9999)) {
            List<LocalDate> dates = LocalDate.of(year, 1, 1)
                    .datesUntil(LocalDate.of(year + 1, 1, 1))
                    .toList();
            assertThat(plainly(
                                    SimpleType.DATE,
                                    dates.stream().map(LocalDate::toString).toArray())
                            .toList())
                    .isEqualTo(dates);
        }
        for (String date :
                List.of("2026-02-29", "2026-04-31", "2026-01-00", "2026-13-01", "20/6-01-01", "2026-01-1:")) {
            assertThat(plainly(SimpleType.DATE, date)).as(date).isNull();
        }
        assertThat(plainly(SimpleType.BOOLEAN, "true", null, "FALSE", "True").toList())
                .containsExactly(true, null, false, true);
        for (String truth : List.of("", "tru", "true ", "fals", "false\0", "falsehood")) {
            assertThat(plainly(SimpleType.BOOLEAN, truth)).as(truth).isNull();
        }
    }

    private static FlatVector plainly(DataType type, Object... texts) {
        return Casts.plainly((BytesVector) Vector.of(StringType.STRING, texts), type);
    }
}
