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

    @ParameterizedTest
    @CsvSource({
        "100000.333333, 100000.33333333333E0, false",
        "100000.343333, 100000.33333333333E0, true",
        "100000.01E0, 100000.01, false",
        "100000.02E0, 100000.01, true"
    })
    void seesAWrongCentWhereOnlyOneSideIsExact(String value, String wanted, boolean differs) throws SQLException {
        try (Connection expected = withTable("AS SELECT " + wanted);
                Connection actual = withTable("AS SELECT " + value)) {
            assertThat(Answers.difference(actual, expected, "SELECT * FROM t").isPresent())
                    .isEqualTo(differs);
        }
    }

    private static Connection withRows(String rows) throws SQLException {
        return withTable("(k INT, v DECIMAL(10, 2)); INSERT INTO t VALUES " + rows);
    }

    private static Connection withTable(String definition) throws SQLException {
        Connection connection = Answers.duckDb();
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE t " + definition);
        }
        return connection;
    }
}
