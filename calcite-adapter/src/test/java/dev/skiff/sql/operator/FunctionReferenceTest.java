package dev.skiff.sql.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.function.LambdaFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.ScalarFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Makes the reference page from the declarations of the functions. */
class FunctionReferenceTest {
    private static final Path PAGE =
            (Files.exists(Path.of("docs")) ? Path.of("docs") : Path.of("..", "docs")).resolve("functions.md");
    private static final String COMMAND =
            "mvn test -pl calcite-adapter -am -Dtest=FunctionReferenceTest -Dsurefire.failIfNoSpecifiedTests=false -Dregenerate";

    private static final String INTRODUCTION = """
            # Functions

            <!-- Generated from the declarations in the code by: %s -->

            Names may be written in any case, and inside JDBC's `{fn ...}`. Where engines disagree, a function does what
            PostgreSQL and DuckDB agree on. Unless its description says otherwise, it is NULL if an argument is.

            | In a signature | Takes |
            |---|---|
            | `NUMBER` | Any number. As a result: a number like the argument |
            | `DATETIME` | A DATE, TIMESTAMP or TIMESTAMP WITH LOCAL TIME ZONE. As a result: one like the argument |
            | `T` | Any values that have a common type, to which they are cast |
            | `ANY` | Any value that the description allows |
            | `INT`, `DOUBLE`, `STRING`, ... | That type, or a value that casts to it, such as `'2024-02-29'` for a DATE |

            A computed string has at most 16,777,216 characters, and a computed array 1,048,576 elements. A regular
            expression may take 30 million steps on one value, and 100 more for each character. Past these limits the
            statement fails.

            ## Types of results

            Overflow and division by zero are errors. Integers of two types give the wider one, and anything with a FLOAT
            or DOUBLE gives a floating-point number. Beside a decimal, an integer counts as a decimal of 3, 5, 10 or 19 digits.

            | Decimals `(p1, s1)` and `(p2, s2)` | Digits before the point | Places | Places kept if that exceeds 38 digits |
            |---|---|---|---|
            | `+`, `-` | `max(p1 - s1, p2 - s2) + 1` | `max(s1, s2)` | All |
            | `*` | `p1 - s1 + p2 - s2` | `s1 + s2` | At least `max(s1, s2, 18)` |
            | `/` | `p1 - s1 + s2` | `max(6, s1 + p2 + 1)` | At least `max(s1, 12)` |
            | `%%` | `min(p1 - s1, p2 - s2)` | `max(s1, s2)` | All |

            A DATE plus months, or plus a literal interval of whole days, is a DATE; plus any other interval, a TIMESTAMP.

            ## Casts

            `CAST(x AS type)` fails on a value that the type cannot stand for, and `TRY_CAST` gives NULL for it.

            | From | To | Rule |
            |---|---|---|
            | Number or BOOLEAN | Number or BOOLEAN | Decimals round half up. A FLOAT or DOUBLE rounds to the even integer. Zero is false |
            | Anything | String | Binary values are read as UTF-8. A cast cuts what is too long; storing it in a column is an error |
            | String | Anything that is not nested | Spaces around it are ignored. An offset or zone counts only for a TIMESTAMP WITH LOCAL TIME ZONE |
            | String | ARRAY, MAP or ROW | The string is JSON. Fields are found by name, in any case |
            | DATE, TIME or timestamp | Timestamp | Finer digits are dropped. Instants convert in the connection's time zone |
            | Timestamp | DATE or TIME | The same |
            | ARRAY, MAP or ROW | The same kind | Element by element; the fields of a ROW by position |
            """.formatted(COMMAND);

    private static final String RECORD_OPTIONS = """
            The options are Spark's: `mode` (`PERMISSIVE`, or `FAILFAST` for an error in place of NULL), `dateFormat`, `timestampFormat`
            and `timestampNTZFormat`; for CSV `sep` and `nullValue`; for JSON `allowComments`, `allowNonNumericNumbers`,
            `allowNumericLeadingZeros`, `allowSingleQuotes`, `allowUnquotedControlChars` and `allowUnquotedFieldNames`.

            """;

    @Test
    void thePageIsCurrent() throws IOException {
        String page = page();
        if (System.getProperty("regenerate") != null) {
            Files.writeString(PAGE, page);
        }
        assertThat(Files.readString(PAGE).lines().toList())
                .as("docs/functions.md is stale. Regenerate it with: %s", COMMAND)
                .isEqualTo(page.lines().toList());
    }

    private static String page() {
        StringBuilder page = new StringBuilder(INTRODUCTION);
        for (Category category : Category.values()) {
            page.append(heading(category.title(), note(category), "Function", "Description", "Example"));
            Stream.concat(
                            FunctionCatalog.all().stream().map(ScalarFunction::declaration),
                            Stream.of(LambdaFunction.values()).map(LambdaFunction::declaration))
                    .filter(function -> function.category() == category)
                    .forEach(function -> page.append(row(function)));
        }
        page.append(heading(
                "Aggregates",
                "Unless its description says otherwise, each skips NULLs and gives NULL for no rows.\n\n",
                "Function",
                "Description"));
        GroupFunction.all().stream()
                .filter(function -> !(function instanceof WindowFunction))
                .forEach(function -> page.append(row(function)));
        page.append(heading(
                "Window functions",
                "These need `OVER`, with which every aggregate works too.\n\n",
                "Function",
                "Description"));
        Stream.of(WindowFunction.values()).forEach(function -> page.append(row(function)));
        return page.toString();
    }

    private static String note(Category category) {
        return switch (category) {
            case RECORD -> RECORD_OPTIONS;
            case LAMBDA ->
                "[Queries](queries.md#lambdas-and-try) says how to write one. Each is NULL if an array or map is.\n\n";
            default -> "";
        };
    }

    private static String heading(String title, String note, String... columns) {
        return "\n## " + title + "\n\n" + note + cells(columns) + "|---".repeat(columns.length) + "|\n";
    }

    private static String row(Declaration function) {
        String result = function.exampleResult().isEmpty() ? "" : " is " + code(function.exampleResult());
        return cells(forms(function) + aliases(function.names()), function.doc(), code(function.exampleSql()) + result);
    }

    private static String forms(Declaration function) {
        if (function.category() == Category.LAMBDA) {
            return code(function.name() + function.forms());
        }
        return Character.isLetter(function.name().charAt(0))
                ? function.signatures().stream()
                        .map(form -> code(function.name() + form + " → " + form.result()))
                        .collect(Collectors.joining("<br>"))
                : code("a " + function.name() + " b");
    }

    private static String row(GroupFunction function) {
        return cells(
                code(function.declaration().signature(function.declaration().name()))
                        + aliases(function.declaration().names()),
                function.declaration().doc());
    }

    private static String aliases(List<String> names) {
        return names.size() == 1
                ? ""
                : names.stream()
                        .skip(1)
                        .map(FunctionReferenceTest::code)
                        .collect(Collectors.joining(", ", "<br>Also ", ""));
    }

    private static String code(String text) {
        return "`" + text + "`";
    }

    private static String cells(String... cells) {
        return Stream.of(cells).map(cell -> cell.replace("|", "\\|")).collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
