package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.skiff.tck.Skiff;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class StatementTest {
    private static final String NEVER_ENDS =
            "SELECT COUNT(*) FROM digits a, digits b, digits c, digits d WHERE a.n + b.n + c.n + d.n = -1";

    @TempDir
    private Path warehouse;

    private Skiff skiff;
    private Connection connection;

    @BeforeEach
    void createTable() throws SQLException {
        skiff = Skiff.open(warehouse);
        connection = skiff.connection();
        skiff.execute("CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(5), price DECIMAL(6, 2))");
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    @Test
    void changesReturnExactCountsAndNoResult() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            assertThat(statement.executeUpdate("INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3)"))
                    .isEqualTo(3);
            assertThat(statement.execute("UPDATE t SET price = 0 WHERE id > 1")).isFalse();
            assertThat(statement.getUpdateCount()).isEqualTo(2);
            assertThat(statement.getResultSet()).isNull();
            assertThat(statement.getMoreResults()).isFalse();
            assertThat(statement.getUpdateCount()).isEqualTo(-1);
            assertThat(statement.executeUpdate("DELETE FROM t WHERE id = 9")).isZero();
        }
    }

    @Test
    void aChangeSentAsAQueryIsRefusedBeforeItRuns() throws SQLException {
        assertThatThrownBy(() -> skiff.query("INSERT INTO t VALUES (1, 'a', 1)"))
                .hasMessageContaining("executeUpdate");
        assertThat(skiff.query("SELECT COUNT(*) FROM t")).containsExactly("0");
    }

    @Test
    void aBatchKeepsValuesWhoseKindChangesFromRowToRow() throws SQLException {
        skiff.execute("CREATE TABLE mixed (n DECIMAL(30, 3), t TIMESTAMP(9), d DOUBLE)");
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO mixed VALUES (?, ?, ?)")) {
            insert.setDouble(3, -0.25);
            for (String[] row : new String[][] {
                {"1.25", "1969-12-31T23:59:59.999999"},
                {"-2.5", "2026-01-02T03:04:05.123456789"},
                {"1E+3", "0001-01-01T00:00"},
                {"123456789012345678901.125", "9999-12-31T23:59:59"},
                {"999999999999999999", "2026-01-02T03:04:05.5"}
            }) {
                insert.setBigDecimal(1, new BigDecimal(row[0]));
                insert.setObject(2, LocalDateTime.parse(row[1]));
                insert.addBatch();
            }
            insert.setNull(1, Types.DECIMAL);
            insert.setInt(3, 7);
            insert.addBatch();
            assertThat(insert.executeBatch()).hasSize(6).containsOnly(1);
        }

        assertThat(skiff.query("SELECT * FROM mixed"))
                .containsExactly(
                        "1.25 | 1969-12-31 23:59:59.999999 | -0.25",
                        "-2.5 | 2026-01-02 03:04:05.123456789 | -0.25",
                        "1000 | 0001-01-01 00:00:00 | -0.25",
                        "123456789012345678901.125 | 9999-12-31 23:59:59 | -0.25",
                        "999999999999999999 | 2026-01-02 03:04:05.5 | -0.25",
                        "NULL | 2026-01-02 03:04:05.5 | 7");
    }

    @Test
    void aBatchWithOneBadRowChangesNothing() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.addBatch("INSERT INTO t VALUES (1, 'a', 1)");
            statement.addBatch("INSERT INTO t VALUES (2, 'too long', 1)");
            assertThatThrownBy(statement::executeBatch)
                    .isInstanceOf(BatchUpdateException.class)
                    .hasMessageContaining("name");
        }
        assertThat(skiff.query("SELECT * FROM t")).isEmpty();
    }

    @Test
    void aPreparedQuerySeesNewRowsAndANewSchema() throws SQLException {
        try (PreparedStatement select = connection.prepareStatement("SELECT * FROM t WHERE id = ?");
                Skiff other = Skiff.open(warehouse)) {
            select.setLong(1, 1);
            assertThat(Skiff.rows(select.executeQuery())).isEmpty();
            other.execute("INSERT INTO t VALUES (1, 'a', 1)");
            assertThat(Skiff.rows(select.executeQuery())).containsExactly("1 | a | 1");
            other.execute("ALTER TABLE t DROP name");
            assertThat(Skiff.rows(select.executeQuery())).containsExactly("1 | 1");
            select.setDouble(1, 1.4);
            assertThat(Skiff.rows(select.executeQuery())).isEmpty();
        }
    }

    @Test
    void aPreparedStatementDescribesItselfBeforeItRuns() throws SQLException {
        try (PreparedStatement select =
                connection.prepareStatement("SELECT x.name AS label, price * 2 FROM t x WHERE id = ? AND price > ?")) {
            ResultSetMetaData columns = select.getMetaData();
            assertThat(List.of(
                            columns.getSchemaName(1),
                            columns.getTableName(1),
                            columns.getColumnName(1),
                            columns.getColumnLabel(1),
                            columns.getTableName(2)))
                    .containsExactly("default", "t", "name", "label", "");
            assertThat(columns.getPrecision(1)).isEqualTo(5);
            assertThat(select.getParameterMetaData().getParameterType(1)).isEqualTo(Types.INTEGER);
            assertThat(select.getParameterMetaData().getParameterType(2)).isEqualTo(Types.DECIMAL);
            select.setInt(1, 1);
            assertThatThrownBy(select::executeQuery).hasMessageContaining("Parameter 2 has no value");
            assertThatThrownBy(() -> select.setInt(3, 1)).hasMessageContaining("no parameter 3");
        }
    }

    @Test
    void columnsReadFromABranchNameThatBranchSoThatEditsGoThere() throws SQLException {
        skiff.execute("CALL sys.create_branch('default.t', 'draft')");
        assertThat(connection
                        .prepareStatement("SELECT id FROM t /*+ OPTIONS('branch' = 'draft') */")
                        .getMetaData()
                        .getTableName(1))
                .isEqualTo("t$branch_draft");
    }

    @Test
    void aRowLimitAppliesToQueriesButNotToChanges() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setMaxRows(2);
            assertThat(statement.executeUpdate("INSERT INTO t (id) SELECT * FROM (VALUES (1), (2), (3))"))
                    .isEqualTo(3);
            assertThat(Skiff.rows(statement.executeQuery("SELECT id FROM t ORDER BY id DESC")))
                    .containsExactly("3", "2");
        }
    }

    @Test
    void aConditionThatIsNeverTrueOpensNoDataFile() throws Exception {
        skiff.execute("INSERT INTO t VALUES (1, 'a', 1)");
        Files.delete(Path.of(skiff.query("SELECT file_path FROM t$files").get(0).replace("file:", "")));
        assertThat(skiff.query("SELECT * FROM t WHERE 1 = 0")).isEmpty();
        assertThat(skiff.query("SELECT * FROM t LIMIT 0")).isEmpty();
        assertThatThrownBy(() -> skiff.query("SELECT * FROM t")).hasMessageContaining(".parquet");
    }

    @Test
    void cancelAndTimeoutEndAQueryAndLeaveTheStatementUsable() throws Exception {
        skiff.execute(
                "CREATE TABLE digits AS WITH RECURSIVE r (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM r WHERE n < 2000) SELECT * FROM r");
        try (Statement statement = connection.createStatement()) {
            CompletableFuture<Throwable> running =
                    CompletableFuture.supplyAsync(() -> catchThrowable(() -> statement.executeQuery(NEVER_ENDS)));
            while (!running.isDone()) {
                statement.cancel();
                TimeUnit.MILLISECONDS.sleep(100);
            }
            assertThat(((SQLException) running.get()).getSQLState()).isEqualTo("57014");
            assertThat(Skiff.rows(statement.executeQuery("SELECT 1"))).containsExactly("1");
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.executeQuery(NEVER_ENDS)).isInstanceOf(SQLTimeoutException.class);
        }
    }

    @Test
    void closingAConnectionClosesWhatItMadeAndDropsItsTransaction() throws SQLException {
        connection.setAutoCommit(false);
        skiff.execute("INSERT INTO t VALUES (1, 'a', 1)");
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT * FROM t");
        connection.close();
        assertThat(List.of(statement.isClosed(), result.isClosed(), connection.isValid(1)))
                .containsExactly(true, true, false);
        assertThatThrownBy(result::next).isInstanceOf(SQLException.class);
        try (Skiff again = Skiff.open(warehouse)) {
            assertThat(again.query("SELECT * FROM t")).isEmpty();
        }
    }
}
