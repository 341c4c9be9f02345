package dev.skiff.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The comparison with DuckDB sees what it is meant to. A second DuckDB with other rows stands in for Skiff. */
class AnswersTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    SELECT k, v FROM t ORDER BY k                  | (1, 2), (1, 1), (2, 100000.01)            | false
    SELECT v FROM t ORDER BY k LIMIT 1             | (1, 2), (2, 1)                            | false
    SELECT v FROM t ORDER BY k LIMIT 1 OFFSET 1    | (0, 9), (1, 1)                            | false
    SELECT v FROM t                                | (1, 100000.01), (1, 2), (1, 1)            | false
    SELECT v FROM t ORDER BY k                     | (1, 1), (2, 100000.01), (3, 2)            | true
    SELECT v FROM t ORDER BY k LIMIT 2             | (1, 1), (1, 1)                            | true
    SELECT v FROM t ORDER BY k LIMIT 1             | (0, 100000.01)                            | true
    SELECT sum(v) FROM t                           | (1, 100003.02)                            | true
    """)
    void allowsOnlyTiedRowsToChangePlaces(String query, String rows, boolean differs) throws SQLException {
        try (Connection expected = withRows("(1, 1), (1, 2), (2, 100000.01)");
                Connection actual = withRows(rows)) {
            assertThat(Answers.difference(actual, expected, query).isPresent()).isEqualTo(differs);
        }
    }

    private static Connection withRows(String rows) throws SQLException {
        Connection connection = Answers.duckDb();
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE t (k INT, v DECIMAL(10, 2)); INSERT INTO t VALUES " + rows);
        }
        return connection;
    }
}
