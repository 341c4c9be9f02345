package dev.skiff.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** TPC-DS's queries give DuckDB's answers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TpcDsChecks {
    /** The table has 1.9 million rows at every scale. These many have each combination of its first five columns. */
    private static final int DEMOGRAPHICS = 5600;

    private final double scale;
    private Path directory;
    private Skiff skiff;
    private Connection duckDb;

    TpcDsChecks(double scale) {
        this.scale = Double.parseDouble(System.getProperty("tpcds.scale", Double.toString(scale)));
    }

    @BeforeAll
    void load(@TempDir Path temporary) throws IOException, SQLException {
        directory = temporary;
        skiff = Skiff.open(directory.resolve("warehouse"), "fileAccess=true");
        duckDb = Answers.duckDb();
        TpcDs.tables().parallelStream().filter(table -> !table.isChild()).forEach(this::generate);
        for (Table table : TpcDs.tables()) {
            load(table);
        }
    }

    /** Writes a table's rows as text. A sale's return is made along with it, so that table comes with this one. */
    private void generate(Table table) {
        Session session = Session.getDefaultSession().withScale(scale);
        Results generated = table == Table.CUSTOMER_DEMOGRAPHICS
                ? Results.constructResults(table, 1, DEMOGRAPHICS, session)
                : Results.constructResults(table, session);
        try (Writer own = Files.newBufferedWriter(textOf(table));
                Writer child =
                        table.hasChild() ? Files.newBufferedWriter(textOf(table.getChild())) : Writer.nullWriter()) {
            for (List<List<String>> family : generated) {
                for (int i = 0; i < family.size(); i++) {
                    (i == 0 ? own : child)
                            .write(family.get(i).stream()
                                    .map(value -> Objects.toString(value, ""))
                                    .collect(Collectors.joining("|", "", "\n")));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path textOf(Table table) {
        return directory.resolve(table.getName() + ".txt");
    }

    private void load(Table table) throws IOException, SQLException {
        Path text = textOf(table);
        Path parquet = directory.resolve(table.getName() + ".parquet");
        String name = table.getName();
        try (Statement statement = duckDb.createStatement()) {
            statement.execute(Arrays.stream(table.getColumns())
                    .map(column -> column.getName() + " " + typeOf(column.getType()))
                    .collect(Collectors.joining(", ", "CREATE TABLE " + name + " (", ")")));
            statement.execute("COPY " + name + " FROM '" + text + "' (DELIMITER '|', HEADER false, AUTO_DETECT false)");
            for (Column column : table.getColumns()) {
                if (column.getName().endsWith("cdemo_sk")) {
                    statement.execute(
                            "UPDATE %s SET %s = %<s %% %d + 1".formatted(name, column.getName(), DEMOGRAPHICS));
                }
            }
            statement.execute("COPY " + name + " TO '" + parquet + "'");
        }
        skiff.execute("CREATE TABLE " + name + " AS SELECT * FROM read_parquet('" + parquet + "')");
        Files.delete(text);
        Files.delete(parquet);
    }

    private static String typeOf(ColumnType type) {
        return switch (type.getBase()) {
            case INTEGER -> "INT";
            case IDENTIFIER -> "BIGINT";
            case DATE -> "DATE";
            case DECIMAL ->
                "DECIMAL(" + type.getPrecision().orElseThrow() + ", "
                        + type.getScale().orElseThrow() + ")";
            default -> "VARCHAR";
        };
    }

    @AfterAll
    void close() throws SQLException {
        skiff.close();
        duckDb.close();
    }

    static Stream<Named<String>> queries() throws IOException {
        return TpcDs.queries().entrySet().stream().map(query -> Named.of(query.getKey(), query.getValue()));
    }

    @ParameterizedTest
    @MethodSource("queries")
    void givesDuckDbsAnswer(String text) throws SQLException {
        assertThat(Answers.difference(skiff.connection(), duckDb, guarded(text)))
                .isEmpty();
    }

    /** The queries whose answer has no row, or only NULLs and zeros. */
    List<String> emptyAnswers() throws IOException, SQLException {
        List<String> empty = new ArrayList<>();
        for (Map.Entry<String, String> query : TpcDs.queries().entrySet()) {
            if (Skiff.query(duckDb, guarded(query.getValue())).stream()
                    .allMatch(row -> row.matches("(NULL|0| \\| )*"))) {
                empty.add(query.getKey());
            }
        }
        return empty;
    }

    /** These divisors are zero at a small scale, which is an error in Skiff and not in DuckDB. */
    private static String guarded(String query) {
        return query.replaceFirst(
                "/ (sum\\(sum\\(ws_ext_sales_price\\)\\)\\s+OVER\\s+\\(.*?\\)|cast\\(pmc .*?\\)\\))",
                "/ nullif($1, 0)");
    }
}
