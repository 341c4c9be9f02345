package dev.skiff.sql.parser.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.sql.function.FunctionCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Writes the reference part of the page on other engines from the table of differences. */
class DialectPageTest {
    private static final Path PAGE = Path.of("..", "docs", "coming-from.md");
    private static final String MARK =
            "<!-- DialectPageTest writes the rest from the table in dev.skiff.sql.parser.dialect. -->\n";
    private static final int LONGEST_ADVICE = 60;
    private static final Map<String, String> ENGINES = Map.of("spark", "Spark", "flink", "Flink", "duckdb", "DuckDB");

    @Test
    void thePageShowsTheTable() throws IOException {
        String page = Files.readString(PAGE).replace("\r\n", "\n");
        assertThat(page).contains(MARK);
        StringBuilder expected = new StringBuilder(page.substring(0, page.indexOf(MARK)) + MARK);
        Difference.all().stream()
                .filter(line -> !line.note().isEmpty())
                .collect(Collectors.groupingBy(Difference::topic, LinkedHashMap::new, Collectors.toList()))
                .forEach((topic, lines) -> expected.append(section(topic, lines)));
        expected.append("\n## Functions that a dialect allows\n\n")
                .append(
                        "Those that are adjusted differ from Skiff's as above, or in such cases as NULL, an empty string")
                .append(" or a negative position.\n")
                .append(names(Dialect.SPARK))
                .append(names(Dialect.FLINK));
        if (System.getProperty("regenerate") != null) {
            Files.writeString(PAGE, expected);
        }
        assertThat(Files.readString(PAGE))
                .as("docs/coming-from.md is stale. Run this test with -Dregenerate")
                .isEqualToNormalizingNewlines(expected);
    }

    private static String section(String topic, List<Difference> lines) {
        boolean calls = lines.stream().anyMatch(line -> !line.forms().isEmpty());
        StringBuilder text = new StringBuilder("\n## " + topic + "\n\n");
        text.append(
                calls
                        ? "| In | For | The difference | In Skiff's dialect, write |\n|---|---|---|---|\n"
                        : "| In | The difference |\n|---|---|\n");
        for (Difference line : lines) {
            String engines = line.engines().stream().map(ENGINES::get).collect(Collectors.joining(", "));
            List<String> cells =
                    calls ? List.of(engines, call(line), line.note(), meaning(line)) : List.of(engines, line.note());
            text.append(cells.stream()
                    .map(cell -> cell.replace("|", "\\|"))
                    .collect(Collectors.joining(" | ", "| ", " |\n")));
        }
        return text.toString();
    }

    private static String call(Difference line) {
        return line.forms().stream()
                .filter(form -> !form.name().startsWith(Form.OWN_RULE))
                .map(form -> "`" + asWritten(form) + "`")
                .collect(Collectors.joining(", "));
    }

    /** Without the parameters' types, of which the note speaks. */
    private static String asWritten(Form form) {
        String parameters = form.pattern().replaceAll(" [A-Z][A-Z_|]+| \\$[\\w|$]+|\\w+ (?=')|\\|\\w+", "");
        return switch (form.name()) {
            case "+", "-", "*", "/" -> parameters.replace(",", " " + form.name());
            case "like" -> parameters.replace(",", " LIKE");
            case "item" -> parameters.replace(", ", "[") + "]";
            case "cast" -> "CAST(" + parameters.replace(",", " AS") + ")";
            default -> form.name() + "(" + parameters + ")";
        };
    }

    /** Only one that a user could write as it stands, with functions that are listed. */
    private static String meaning(Difference line) {
        return line.forms().stream()
                .filter(form ->
                        !form.name().matches("\\$.*|cast") && !form.pattern().contains("$joined"))
                .map(form -> form.meaning().replace(Form.SAME + "(", form.name() + "("))
                .filter(meaning -> meaning.length() <= LONGEST_ADVICE
                        && !meaning.matches("same|refused|spark_.*|\\W.*|.*\\$\\w+\\(.*"))
                .filter(meaning -> FunctionCatalog.unlisted().stream()
                        .noneMatch(function ->
                                meaning.contains(function.declaration().name())))
                .findFirst()
                .map(meaning -> "`" + meaning + "`")
                .orElse("");
    }

    private static String names(Dialect dialect) {
        Map<Boolean, String> names = dialect.names().stream()
                .filter(name -> Character.isLetter(name.charAt(0)))
                .collect(Collectors.partitioningBy(
                        name -> dialect.forms(name).stream().allMatch(Form::isUnchanged),
                        Collectors.joining("`, `", "`", "`")));
        String engine = ENGINES.get(dialect.label());
        return "\n**%s, as in Skiff:** %s.\n\n**%s, adjusted:** %s.\n"
                .formatted(engine, names.get(true), engine, names.get(false));
    }
}
