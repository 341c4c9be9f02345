package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.function.LambdaFunction;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every example of the reference page, and every spelling of every function, through SQL. */
class FunctionExamplesTest {
    private static final Set<String> ONLY_WITH_KEYWORDS = Set.of("extract", "like");

    @TempDir
    Path warehouse;

    @Test
    void everyExampleGivesItsResultUnderEveryName() throws SQLException {
        List<String> wrong = new ArrayList<>();
        try (Skiff skiff = Skiff.open(warehouse)) {
            for (Declaration declaration : Stream.concat(
                            FunctionCatalog.all().stream().map(ScalarFunction::declaration),
                            Stream.of(LambdaFunction.values()).map(LambdaFunction::declaration))
                    .toList()) {
                for (String example : spellings(declaration)) {
                    String result = evaluate(skiff, example);
                    if (declaration.exampleResult().isEmpty()
                            ? result.startsWith("error")
                            : !result.equals(declaration.exampleResult())) {
                        wrong.add(example + " gives " + result + ", not " + declaration.exampleResult());
                    }
                }
            }
        }
        assertThat(wrong).isEmpty();
    }

    @Test
    void jdbcListsFunctionsOfEveryKind() throws SQLException {
        List<String> names = new ArrayList<>();
        try (Skiff skiff = Skiff.open(warehouse);
                ResultSet functions = skiff.connection().getMetaData().getFunctions(null, null, null)) {
            while (functions.next()) {
                names.add(functions.getString("FUNCTION_NAME"));
            }
        }
        assertThat(names)
                .contains("upper", "zeroifnull", "zip_with", "array_sort", "sum", "approx_percentile", "rank")
                .doesNotContain("+")
                .doesNotHaveDuplicates();
    }

    @Test
    void everyNameIsKnownToTheParserAndThePlanner() throws SQLException {
        List<String> wrong = new ArrayList<>();
        try (Skiff skiff = Skiff.open(warehouse)) {
            for (ScalarFunction function : FunctionCatalog.all()) {
                int count = function.declaration().signatures().get(0).required();
                String arguments = String.join(", ", Collections.nCopies(count, "NULL"));
                for (String name : function.declaration().names()) {
                    try {
                        if (Character.isLetter(name.charAt(0)) && !ONLY_WITH_KEYWORDS.contains(name)) {
                            skiff.query("SELECT " + name + "(" + arguments + ")");
                        }
                    } catch (SQLException e) {
                        // Some functions need a literal, or keys and values in pairs; those have said so themselves.
                        if (!ErrorCode.INVALID_ARGUMENT.sqlState().equals(e.getSQLState())) {
                            wrong.add(name + ": " + e.getMessage());
                        }
                    }
                }
            }
        }
        assertThat(wrong).isEmpty();
    }

    /** The example, and where it is a plain call of the main name, the same with each alias. */
    private static List<String> spellings(Declaration declaration) {
        String example = declaration.exampleSql();
        String call = declaration.name() + "(";
        if (!example.startsWith(call) || example.contains(" IN ")) {
            return List.of(example);
        }
        return declaration.names().stream()
                .filter(name -> Character.isLetter(name.charAt(0)))
                .map(name -> name + "(" + example.substring(call.length()))
                .toList();
    }

    private static String evaluate(Skiff skiff, String expression) {
        try (Statement statement = skiff.connection().createStatement();
                ResultSet result = statement.executeQuery("SELECT CAST((" + expression + ") AS STRING)")) {
            result.next();
            return Objects.requireNonNullElse(result.getString(1), "NULL");
        } catch (SQLException e) {
            return "error: " + e.getMessage();
        }
    }
}
