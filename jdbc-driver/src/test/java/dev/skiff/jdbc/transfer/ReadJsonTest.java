package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The types that read_json finds keep every value. */
class ReadJsonTest extends FileScenario {
    @Test
    void nestedTypesAreFoundInEveryLayout() throws Exception {
        String first = "{\"id\": 1, \"tags\": [\"a\"], \"user\": {\"name\": \"水\", \"orders\": [{\"sum\": 1.5}]}}";
        String second =
                "{\"user\": {\"orders\": [{\"sum\": 20, \"on\": \"2026-01-02\"}, null]}, \"id\": 2, \"tags\": []}";
        for (String text : List.of(
                first + "\n" + second + "\n",
                "\uFEFF\r\n" + first + "\r\n\r\n" + second,
                first + second,
                "// orders\n[" + first + ",\n" + second + ",]",
                (first + "\n" + second).replace(", ", ",\n  "))) {
            Path file = write("in.json", text);
            assertThat(columns(file))
                    .containsExactly(
                            "id BIGINT",
                            "tags ARRAY<STRING>",
                            "user ROW<`name` STRING, `orders` ARRAY<ROW<`sum` DECIMAL(18, 1), `on` DATE>>>");
            assertThat(read(file))
                    .containsExactly("1 | [a] | (水, [(1.5, NULL)])", "2 | [] | (NULL, [(20, 2026-01-02), NULL])");
        }
    }

    @Test
    void aTypeIsTakenOnlyIfItKeepsEveryValue() throws Exception {
        assertGuess("9223372036854775807; -9223372036854775808", "BIGINT", "9223372036854775807; -9223372036854775808");
        assertGuess("1; 9223372036854775808", "DECIMAL(38, 0)", "1; 9223372036854775808");
        assertGuess("9007199254740993; 0.1", "DECIMAL(18, 1)", "9007199254740993; 0.1");
        assertGuess("1" + "0".repeat(40) + "; 2", "STRING", "1" + "0".repeat(40) + "; 2");
        assertGuess("25e-2; 3; NaN", "DOUBLE", "0.25; 3; NaN");
        assertGuess("1e0; 9007199254740993", "STRING", "1e0; 9007199254740993");
        assertGuess("1e0; 0.12345678901234567", "STRING", "1e0; 0.12345678901234567");
        assertGuess("1e400", "STRING", "1e400");
        assertGuess("1e-400", "STRING", "1e-400");
        assertGuess("true; null", "BOOLEAN", "true; NULL");
        assertGuess("null", "STRING", "NULL");
        assertGuess("'007'; '12'; 'true'", "STRING", "007; 12; true");
        assertGuess("1.50; 'x'; true; [1, 2]; {'a': 1e9}", "STRING", "1.50; x; true; [1,2]; {\"a\":1e9}");
        assertGuess("[1, 'x', {'a': 1}]", "ARRAY<STRING>", "[1, x, {\"a\":1}]");
        assertGuess("'2026-01-02'; ''", "STRING", "2026-01-02; ''");
        assertGuess("'2026-01-02'; '2026-02-30'", "STRING", "2026-01-02; 2026-02-30");
        assertGuess("'2026-01-02T03:04:05.5'", "TIMESTAMP(6)", "2026-01-02 03:04:05.5");
        assertGuess("'2026-01-02 03:04:05.123456789'", "TIMESTAMP(9)", "2026-01-02 03:04:05.123456789");
        assertGuess("'2026-01-02T03:04Z'; '2026-01-02T03:04'", "STRING", "2026-01-02T03:04Z; 2026-01-02T03:04");
        assertThat(columns(values("1e-7; 0.30000000000000004; 0.10000000000000001")))
                .containsExactly("v DOUBLE");
        assertThat(skiff.query("SELECT CAST(v AS STRING) FROM ("
                        + reading(values("'2026-01-02T03:04:05Z'; '2026-01-02T03:04:05+08:00'")) + ")"))
                .containsExactly("2026-01-02 04:04:05+01", "2026-01-01 20:04:05+01");
        assertThat(warning(reading(values("{'a': 1}; {'a': 'n/a'}"))))
                .contains("line 2", "'v.a'", "strings as well as numbers");
    }

    @Test
    void keysThatAreDataMakeAMap() throws Exception {
        assertGuess("{'2026-01-02': 1}; {'17': 2.5}", "MAP<STRING, DECIMAL(18, 1)>", "{2026-01-02=1}; {17=2.5}");
        assertGuess("{'a': 1, 'A': 2}", "MAP<STRING, BIGINT>", "{A=2, a=1}");
        assertGuess("{}", "MAP<STRING, STRING>", "{}");
        for (int keys : List.of(30, 5000)) {
            Path file = values(IntStream.range(0, keys)
                    .mapToObj(i -> "{'user" + i + "': {'n': " + i + "}}")
                    .collect(Collectors.joining("; ")));
            assertThat(columns(file)).containsExactly("v MAP<STRING, ROW<`n` BIGINT>>");
            assertThat(read(file)).hasSize(keys).contains("{user29=(29)}");
        }
        assertThat(read(values("[".repeat(50) + "1" + "]".repeat(50))))
                .containsExactly("[".repeat(50) + "1" + "]".repeat(50));
    }

    @Test
    void whatFirstShowsInTheLastObjectCounts() throws Exception {
        Path file = write(
                "in.jsonl",
                "{\"n\": 1, \"d\": \"2026-01-02\", \"r\": {\"a\": 1}}\n".repeat(30_000)
                        + "{\"n\": 0.25, \"d\": \"soon\", \"r\": {\"b\": true}, \"N\": \"other\", \"\": 3}");
        skiff.execute("CREATE TABLE t AS " + reading(file));
        assertThat(skiff.query(
                        "SELECT COUNT(*), SUM(n), MAX(d), SUM(t.r.a), COUNT(t.r.b), MAX(N_4), MAX(column5) FROM t"))
                .containsExactly("30001 | 30000.25 | soon | 30000 | 1 | other | 3");
        assertThat(skiff.query("SELECT SUM(n) FROM (" + reading(file) + ")")).containsExactly("30000.25");
        assertThat(read(file, "skip_lines => 30000")).containsExactly("0.25 | soon | (true) | other | 3");
    }

    @Test
    void stringsStayAsTheyAreSpelledUnlessATypeIsAskedFor() throws Exception {
        for (String date : List.of("13/04/2026", "4/13/2026", "13.04.2026", "2026/04/13", "13 Apr 2026")) {
            assertGuess("'" + date + "'", "STRING", date);
            assertThat(load("v DATE", values("'" + date + "'"))).containsExactly("2026-04-13");
        }
        assertGuess("1.0; 2.0", "DECIMAL(18, 1)", "1; 2");
        assertThat(load("v INT", values("1.0; '2'; 3e0"))).containsExactly("1", "2", "3");
        assertRefused(() -> read(write("in.json", "```json\n{\"a\": 1}\n```")), "line 1", "not JSON", "`");
        assertRefused(() -> read(write("in.json", "")), "in.json", "no columns");
    }

    @Test
    void manyColumnsOfWhichEachObjectHasOne() throws Exception {
        for (String separator : List.of("\n", ",")) {
            String objects = IntStream.range(0, 12_000)
                    .mapToObj(i -> "{\"k" + i % 400 + "\": " + i + ", \"id\": " + i + "}")
                    .collect(Collectors.joining(separator));
            Path file = write("in.json", separator.equals(",") ? "[\n// ${ids}\n" + objects + "]" : objects);
            assertThat(skiff.query("SELECT COUNT(*), SUM(id), COUNT(k399) FROM (" + reading(file) + ")"))
                    .containsExactly("12000 | 71994000 | 30");
        }
    }

    @Test
    void optionsSettleWhatStringsMean() throws Exception {
        Path file = write("in.json", "{\"n\": 1, \"d\": \"03/04/2026\"}\n{\"n\": \"NA\", \"d\": \"\"}");
        assertThat(read(file, "null_string => ['NA']", "empty_as_null => true", "date_format => 'dd/MM/yyyy'"))
                .containsExactly("1 | 2026-04-03", "NULL | NULL");
        assertThat(columns(values("[1]"), "all_text => true")).containsExactly("v STRING");
        assertRefused(() -> read(file, "delimiter => ','"), "delimiter", "read_json");
    }

    @Test
    void badInputIsNamedWithItsPlace() throws Exception {
        assertRefused(
                () -> read(write("in.json", "{\"a\": 1}\n{\"a\": 1, \"a\": 2}")),
                "in.json, line 2, column 'a'",
                "twice");
        assertRefused(() -> read(values("{'a': 1}; {'a': 1, 'a': 2}")), "line 2, column 'v'", "twice");
        assertRefused(() -> read(values("1; tru; 3")), "line 2", "not JSON", "tru");
        assertRefused(() -> read(write("in.json", "{\"a\": 1\n{\"a\": 2}\n{\"a\": 3}")), "line 1", "not closed");
        assertRefused(() -> read(write("in.json", "[1, 2]")), "line 1", "object");
        assertRefused(() -> read(write("in.json", "[]")), "no columns");
        assertRefused(() -> read(values("'\\ud800'")), "line 1", "surrogate");
        assertRefused(() -> read(values("[".repeat(5000))), "line 1", "depth");
        assertRefused(
                () -> read(values("1; '" + "x".repeat(600_000) + "'"), "max_record_size => 100"),
                "line 2",
                "max-record-size");
        String wide =
                IntStream.range(0, 3000).mapToObj(i -> "{\"k" + i + "\": 1}\n").collect(Collectors.joining());
        assertRefused(() -> read(write("in.json", wide)), "2000 different keys");
    }

    @Override
    String function() {
        return "read_json";
    }

    private void assertGuess(String values, String type, String read) throws Exception {
        Path file = values(values);
        assertThat(columns(file)).as(values).containsExactly("v " + type);
        assertThat(String.join("; ", read(file))).isEqualTo(read);
    }

    /** A line for each of the values, which semicolons part, under the key v. */
    private Path values(String values) throws IOException {
        return write("in.json", "{\"v\": " + values.replace('\'', '"').replace("; ", "}\n{\"v\": ") + "}\n");
    }
}
