package dev.skiff.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** TPC-DS's queries give DuckDB's answers.   At the default scale about a fifth of the answers are empty. */
class TpcDsTest {

    private static final double SCALE = Double.parseDouble(System.getProperty("tpcds.scale", "0.01"));
    /** The table has 1.9 million rows at every scale. These many have each combination of its first five columns. */
    private static final int DEMOGRAPHICS = 5600;

    @TempDir
    static Path directory;

    private static Skiff skiff;
    private static Connection duckDb;

    @BeforeAll
    static void load() throws IOException, SQLException {
        skiff = Skiff.open(directory.resolve("warehouse"), "fileAccess=true");
        duckDb = Answers.duckDb();
        for (Table table : TpcDs.tables()) {
            load(table);
        }
    }

    private static void load(Table table) throws IOException, SQLException {
        Path text = directory.resolve(table.getName() + ".txt");
        Path parquet = directory.resolve(table.getName() + ".parquet");
        Session session = TpcDs.session(table, SCALE);
        Results generated = table == Table.CUSTOMER_DEMOGRAPHICS
                ? Results.constructResults(table, 1, DEMOGRAPHICS, session)
                : Results.constructResults(table, session);
        Files.write(
                text,
                TpcDs.rows(generated)
                        .map(row -> row.stream()
                                .map(value -> Objects.toString(value, ""))
                                .collect(Collectors.joining("|")))
                        .toList());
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
    static void close() throws SQLException {
        skiff.close();
        duckDb.close();
    }

    static Stream<Named<String>> queries() throws IOException {
        return TpcDs.queries().entrySet().stream().map(query -> Named.of(query.getKey(), query.getValue()));
    }

    @ParameterizedTest
    @MethodSource("queries")
    void givesDuckDbsAnswer(String text) throws SQLException {
        String query = text
                // These divisors are zero at a small scale, which is an error in Skiff and not in DuckDB.
                .replaceFirst(
                "/ (sum\\(sum\\(ws_ext_sales_price\\)\\)\\s+OVER\\s+\\(.*?\\)|cast\\(pmc .*?\\)\\))",
                "/ nullif($1, 0)");
        assertThat(Answers.difference(skiff.connection(), duckDb, query)).isEmpty();
    }
}
