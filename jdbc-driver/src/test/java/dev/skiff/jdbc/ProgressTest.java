package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a progress bar is told. */
class ProgressTest {
    private static final int ROWS = 3000;

    private Connection connection;
    private Statement statement;
    private Progress progress;

    @BeforeEach
    void createTablesOfTwoFiles(@TempDir Path warehouse) throws SQLException {
        connection = new SkiffDataSource("jdbc:paimon:" + warehouse + "?threads=1&batchSize=100").getConnection();
        statement = connection.createStatement();
        progress = statement.unwrap(Progress.class);
        statement.execute("CREATE TABLE keyed (n INT PRIMARY KEY, m INT) WITH ('bucket' = '1')");
        statement.execute("CREATE TABLE plain (n INT, m INT)");
        for (String table : new String[] {"keyed", "keyed", "plain", "plain"}) {
            statement.execute("INSERT INTO " + table + " SELECT n, n FROM UNNEST(SEQUENCE(1, " + ROWS + ")) AS r(n)");
        }
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"keyed", "plain"})
    void aScanAdvancesAsItsRowsAreRead(String table) throws SQLException {
        ResultSet rows = statement.executeQuery("SELECT * FROM " + table);
        long planned = progress.workPlanned();
        assertThat(progress.workDone()).isBetween(1L, planned / 2);

        while (rows.next()) {
            assertThat(progress.workDone()).isBetween(planned * rows.getRow() / (2 * ROWS), planned);
        }
        assertThat(progress.workDone()).isEqualTo(planned);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT SUM(m) FROM keyed WHERE n < 10",
                "SELECT COUNT(*) FROM plain JOIN keyed USING (n)",
                "UPDATE keyed SET m = 0 WHERE m > 10",
                "DELETE FROM plain WHERE m > 10",
                "INSERT INTO plain SELECT * FROM keyed",
                "CALL sys.compact('default.keyed')",
                "CALL sys.compact('default.plain')",
                "CALL sys.compact(`table` => 'default.plain', order_strategy => 'zorder', order_by => 'n,m')"
            })
    void allThatIsPlannedGetsDone(String sql) throws SQLException {
        statement.execute(sql);

        assertThat(progress.workDone()).isPositive().isEqualTo(progress.workPlanned());
    }

    @Test
    void aStatementStartsFromNothing() throws SQLException {
        statement.execute("SELECT SUM(m) FROM plain");
        statement.execute("SELECT 1");

        assertThat(progress.workPlanned()).isZero();
    }
}
