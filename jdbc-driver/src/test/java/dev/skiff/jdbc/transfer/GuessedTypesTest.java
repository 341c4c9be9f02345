package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.jdbc.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that is made of a large CSV or JSON file is the same, whether or not the file's start shows all its types. */
class GuessedTypesTest extends FileScenario {
    private static final int ROWS = 3000;

    /** Twelve megabytes, in few rows. */
    private static final String START = IntStream.range(0, ROWS)
            .mapToObj(i -> "{'id': " + i + ", 'sum': 1.5, 'day': '2026-01-02', 'none': null, 'mixed': "
                    + (i % 2 == 0 ? "1" : "[2]") + ", 'user': {'tags': [1]}, 'text': '" + "x".repeat(4000) + "'}\n")
            .collect(Collectors.joining());

    private static final String RECORDS = IntStream.range(0, ROWS)
            .mapToObj(i -> i + ",1.5,2026-01-02,,yes," + "x".repeat(3000) + "\n")
            .collect(Collectors.joining("", "id,sum,day,none,agreed,text\n", ""));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id': -1, 'mixed': {'a': 1}, 'text': 7}",
                "{'id': -1, 'sum': 0.125}",
                "{'id': -1, 'sum': '2'}",
                "{'id': -1, 'day': '2026-01-02 03:04:05'}",
                "{'id': -1, 'none': 1}",
                "{'id': -1, 'none': [1]}",
                "{'id': -1, 'late': true}",
                "{'id': -1, 'SUM': 2}",
                "{'id': -1, 'user': {'tags': [2.5], 'name': 'Ana'}}",
                "{'id': -1, 'user': 3}",
                "{'id': 9223372036854775808}"
            })
    void theLastObjectCounts(String last) throws Exception {
        assertSameWithoutGuesses(reading(endingWith(last)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-1,0.125,2026-01-02,,yes,",
                "-1,n/a,2026-01-02,,yes,",
                "-1,1.5,2026-01-02 03:04:05,,yes,",
                "-1,1.5,2026-01-02,7,no,",
                "007,1.5,2026-01-02,,yes,",
                "Total,1.5,2026-01-02,,yes,"
            })
    void theLastRecordCounts(String last) throws Exception {
        Path file = csv(RECORDS + last);
        assertSameWithoutGuesses(readingCsv(file));
        assertSameWithoutGuesses(readingCsv(file) + " LIMIT 1");
    }

    @Test
    void whatOnlyAWholeCsvFileShowsIsReportedOnce() throws Exception {
        String padding = "," + "x".repeat(4000) + "\n";
        Path file = csv("name,text\n" + ("a" + padding).repeat(ROWS) + "Total,\n");
        try (Statement statement = skiff.connection().createStatement()) {
            statement.execute("CREATE TABLE t AS " + readingCsv(file));
            assertThat(statement.getWarnings().getMessage()).contains("the last row begins with 'Total'");
            assertThat((Throwable) statement.getWarnings().getNextWarning()).isNull();
            assertThat(statement.unwrap(Progress.class).bytesRead()).isLessThan(2 * Files.size(file));
        }
        csv("day,text\n" + ("01.02.2026" + padding).repeat(ROWS) + "01/31/2026,\n");
        assertRefused(() -> skiff.execute("CREATE TABLE u AS " + readingCsv(file) + " LIMIT 1"), "month first");
        csv("n,text\n" + ("1.000" + padding).repeat(ROWS) + "980,\n");
        assertRefused(() -> skiff.execute("CREATE TABLE u AS " + readingCsv(file) + " LIMIT 1"), "thousands");
        assertThat(skiff.query("SHOW TABLES")).hasSize(1);
    }

    @Test
    void whatTheQueryDoesNotReadCounts() throws Exception {
        Path file = endingWith("{'id': 0.5, 'late': true}");
        assertSameWithoutGuesses(reading(file) + " LIMIT 0");
        assertSameWithoutGuesses("SELECT id FROM (" + reading(file) + ") LIMIT 1");
        assertSameWithoutGuesses("SELECT late FROM (" + reading(file) + ")");
        write("more.json", "{\"other\": 1}");
        assertSameWithoutGuesses(
                reading(folder.resolve("*.json"), "filename => true") + " WHERE filename = '" + file + "'");
    }

    @Test
    void aFileWhoseStartShowsItsTypesIsReadOnce() throws Exception {
        Path file = write("in.json", START.repeat(3).replace('\'', '"'));
        try (Statement statement = skiff.connection().createStatement()) {
            assertThat(statement.executeUpdate("CREATE TABLE t AS " + reading(file)))
                    .isEqualTo(3 * ROWS);
            assertThat(statement.unwrap(Progress.class).bytesRead())
                    .isBetween(Files.size(file), Files.size(file) * 3 / 2);
        }
    }

    @Test
    void aFailureIsReportedAndLeavesNoTable() throws Exception {
        Path file = endingWith("{'id': ]");
        assertRefused(() -> skiff.execute("CREATE TABLE t AS " + reading(file)), "line " + (ROWS + 1), "not JSON");
        endingWith("{'id': 1}");
        assertRefused(() -> skiff.execute("CREATE TABLE t AS SELECT late FROM (" + reading(file) + ")"), "'late'");
        assertThat(skiff.query("SHOW TABLES")).isEmpty();
    }

    @Override
    String function() {
        return "read_json";
    }

    private static String readingCsv(Path file) {
        return "SELECT * FROM read_csv('" + file + "')";
    }

    private Path endingWith(String last) throws IOException {
        return write("in.json", (START + last).replace('\'', '"'));
    }

    private void assertSameWithoutGuesses(String query) throws SQLException {
        List<String> guessed = created(query);
        skiff.execute("SET disable = 'guessed_types'");
        assertThat(guessed).as(query).isEqualTo(created(query));
        skiff.execute("RESET disable");
    }

    /** The warning, the columns and the rows. */
    private List<String> created(String query) throws SQLException {
        List<String> shown = new ArrayList<>(List.of(warning("CREATE OR REPLACE TABLE t AS " + query)));
        shown.addAll(skiff.query("DESCRIBE t"));
        shown.addAll(skiff.query("SELECT count(*), sum(hash(to_json(t))) FROM t"));
        return shown;
    }
}
