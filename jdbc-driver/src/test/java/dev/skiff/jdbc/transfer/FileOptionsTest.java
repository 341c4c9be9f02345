package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every option of COPY and of the table functions is followed or refused. */
class FileOptionsTest extends FileScenario {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            delimiter         | ,          | csv                     | csv
            header            | true       | csv                     | csv
            skip-lines        | 0          | csv jsonl               | none
            encoding          | UTF-8      | csv jsonl               | csv jsonl
            null-string       | NA         | csv jsonl               | csv
            date-format       | dd/MM/yyyy | csv jsonl parquet arrow | csv
            decimal-separator | .          | csv jsonl parquet arrow | csv
            all-text          | true       | none                    | none
            spreadsheet       | true       | csv                     | csv
            max-record-size   | 1mb        | csv jsonl               | none
            comment           | x          | csv                     | none
            quotes            | x          | none                    | none
            """)
    void anOptionIsRefusedWhereItHasNoEffect(String name, String value, String loads, String exports) throws Exception {
        String option = "'" + name + "' = '" + value + "'";
        for (String format : List.of("csv", "jsonl", "parquet", "arrow")) {
            Path file = export("SELECT 1 AS id", "in." + format);
            if (loads.contains(format)) {
                assertThat(load("id INT", file, option)).containsExactly("1");
            } else {
                assertRefused(() -> load("id INT", file, option), "'" + name + "'");
            }
            if (exports.contains(format)) {
                assertThat(export("SELECT 1 AS id", "out." + format, option)).isNotEmptyFile();
            } else {
                assertRefused(() -> export("SELECT 1 AS id", "out." + format, option), "'" + name + "'");
            }
        }
    }

    @Test
    void theArgumentsOfTheFunctionsAreFollowedOrRefused() throws Exception {
        Path file = csv("a,b\nN/A,1\nNULL,x\n");
        assertThat(skiff.query("SELECT COUNT(a) FROM read_csv('" + file + "', null_string => ['N/A', 'NULL'])"))
                .containsExactly("0");
        assertThat(columns(file, "format => 'tsv'")).containsExactly("a,b STRING");
        assertRefused(() -> read(file, "format => 'jsonl'"), "read_csv", "jsonl");
        assertRefused(() -> read(file, "format => 'xlsx'"), "xlsx");
        assertRefused(() -> read(write("in.jsonl", "{\"a\": 1, \"b\": 2}")), "read_csv", "jsonl");
        assertRefused(() -> read(file, "null_string => NULL"), "null-string", "NULL");
        assertRefused(() -> read(file, "delimiter => [',']"), "delimiter");
        assertRefused(() -> read(file, "skip_lines => -1"), "skip-lines");
        assertRefused(() -> read(file, "max_record_size => '2gb'"), "max-record-size");
        Path json = write("in.jsonl", "{\"a\": \"" + "x".repeat(100) + "\"}");
        assertRefused(() -> load("a STRING", json, "'max-record-size' = '50'"), "max-record-size");
        assertRefused(() -> read(file, "all_text => true", "date_format => 'dd/MM/yyyy'"), "all-text");
        assertRefused(() -> skiff.query("SELECT * FROM read_parquet('" + file + "', header => true)"), "read_parquet");
        assertRefused(() -> load("a STRING, b STRING", file, "'null-string' = 'a'", "null_string 'b'"), "twice");
        assertThat(load("a STRING, b INT", file, "NULL 'x'")).containsExactly("N/A | 1", "NULL | NULL");
    }

    @Test
    void anExportLoadsBackUnderItsOptions() throws Exception {
        String columns = "s STRING, d DATE, t TIMESTAMP, n DOUBLE, a ARRAY<DOUBLE>";
        skiff.execute(
                "CREATE TABLE source (" + columns + ")",
                "INSERT INTO source VALUES ('n;a', '2026-04-03', '2026-03-29 02:30:00.5', 1.234, ARRAY[1.234]),"
                        + " (NULL, NULL, NULL, NULL, NULL)");
        for (String option : List.of(
                "'null-string' = ''",
                "'null-string' = 'n;a'",
                "'date-format' = 'MM/dd/yyyy'",
                "'date-format' = 'd MMM yyyy hh:mm:ss.SSS a'",
                "'decimal-separator' = ','",
                "'spreadsheet' = 'true', 'encoding' = 'UTF-16LE'")) {
            Path file = export("SELECT * FROM source", "out.csv", option);
            assertThat(load(columns, file, option)).as(option).isEqualTo(skiff.query("SELECT * FROM source"));
        }
        assertThat(export("SELECT d, t FROM source LIMIT 1", "out.csv", "'date-format' = 'dd.MM.yyyy'"))
                .hasContent("d,t\n03.04.2026,29.03.2026 02:30:00.5");
        assertRefused(() -> export("SELECT 1 AS a", "out.csv", "'null-string' = 'a,b'"), "null-string");
    }

    @Test
    void aSpreadsheetIsKeptFromConvertingTextAndCuttingNumbers() throws Exception {
        String query =
                "SELECT '007' AS \"-a\", 'SEPT2' AS b, '''3-4' AS c, 'Room 1' AS d, 1234567890123456789 AS e, 7 AS f";
        Path file = export(query, "out.csv", "spreadsheet");

        assertThat(Files.readString(file))
                .isEqualTo("\uFEFF'-a,b,c,d,e,f\r\n'007,'SEPT2,''3-4,Room 1,'1234567890123456789,7\r\n");
        assertThat(load("\"-a\" STRING, b STRING, c STRING, d STRING, e BIGINT, f INT", file, "spreadsheet"))
                .isEqualTo(skiff.query(query));
    }
}
