package dev.skiff.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The calls and the SQL of desktop and BI tools, which cannot themselves be run here. */
class ReplayTest extends ClientTest {
    @Test
    void dbeaverPagesAndFilters() throws SQLException {
        skiff.execute(
                "CREATE TABLE big (n INT, ok BOOLEAN, bin BYTES) WITH ('bucket' = '4')",
                "INSERT INTO big WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 900) SELECT n, n = 7, X'01' FROM r");
        try (Statement statement =
                skiff.connection().createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY)) {
            statement.setMaxRows(200);
            List<String> firstPage = Skiff.rows(statement.executeQuery("SELECT * FROM \"default\".big"));
            statement.setMaxRows(400);
            assertThat(Skiff.rows(statement.executeQuery("SELECT * FROM \"default\".big")))
                    .hasSize(400)
                    .doesNotHaveDuplicates()
                    .startsWith(firstPage.toArray(String[]::new));
        }
        assertThat(skiff.query("SELECT n FROM (SELECT * FROM big\n) z_q WHERE (ok = true) AND (bin = 0x01)"))
                .containsExactly("7");
        assertThat(
                        skiff.query(
                                "SELECT * FROM items WHERE (\"date\" = '2026-03-07') AND (seen > '2026-03-08 03:30:00.000') AND (name IS NULL OR name IN ('tea','b''c')) ORDER BY value DESC"))
                .containsExactly(FIRST);
        try (PreparedStatement picker = skiff.connection()
                .prepareStatement("SELECT name, count(*) FROM items WHERE name LIKE ? GROUP BY name ORDER BY 2 DESC")) {
            picker.setString(1, "%e%");
            assertThat(Skiff.rows(picker.executeQuery())).containsExactly("tea | 1");
        }
    }

    @Test
    void dbeaverSavesEditsAndImports() throws Exception {
        Connection connection = skiff.connection();
        assertThat(connection.isValid(10_000)).isTrue();
        connection.setAutoCommit(false);
        try (PreparedStatement save = connection.prepareStatement(
                        "UPDATE \"default\".items x SET x.value=?,x.seen=? WHERE x.id=?",
                        Statement.RETURN_GENERATED_KEYS);
                PreparedStatement load =
                        connection.prepareStatement("INSERT INTO \"default\".items (id,\"date\") VALUES (?,?)")) {
            save.setBigDecimal(1, BigDecimal.TEN);
            save.setTimestamp(2, Timestamp.valueOf("2026-07-01 12:00:00"));
            save.setLong(3, 2);
            assertThat(List.of(
                            save.execute(),
                            save.getLargeUpdateCount(),
                            save.getGeneratedKeys().next()))
                    .containsExactly(false, 1L, false);
            load.setLong(1, 3);
            load.setDate(2, Date.valueOf("2026-11-01"));
            load.addBatch();
            load.setLong(1, 4);
            load.setString(2, "2026-11-02");
            load.addBatch();
            load.executeBatch();
        }
        assertThat(skiff.query("SELECT COUNT(*) FROM items")).containsExactly("4");
        assertThat(stored("items")).containsExactly(FIRST, SECOND);
        connection.commit();
        assertThat(stored("items"))
                .containsExactly(
                        FIRST,
                        "2 | NULL | 10 | NULL | 2026-07-01 12:00:00",
                        "3 | NULL | NULL | 2026-11-01 | NULL",
                        "4 | NULL | NULL | 2026-11-02 | NULL");
        assertThat(skiff.query("SELECT COUNT(*) FROM items$snapshots")).containsExactly("2");
    }

    @Test
    void dbeaverEditsTheStructureAndRowsWithoutAKey() throws Exception {
        skiff.execute(
                "CREATE TABLE keyed (a INTEGER NOT NULL, CONSTRAINT keyed_pk PRIMARY KEY (a))",
                "CREATE TABLE logs (msg VARCHAR(100), old INTEGER)",
                "ALTER TABLE logs ADD n INTEGER",
                "ALTER TABLE logs DROP COLUMN old",
                "COMMENT ON COLUMN logs.n IS 'count'",
                "INSERT INTO logs VALUES ('a', NULL), ('a', 1)");
        try (PreparedStatement delete =
                skiff.connection().prepareStatement("DELETE FROM logs WHERE msg=? AND n IS NULL")) {
            delete.setString(1, "a");
            assertThat(delete.executeUpdate()).isEqualTo(1);
        }
        assertThat(stored("logs")).containsExactly("a | 1");
        assertThat(skiff.query("EXPLAIN SELECT * FROM logs")).anyMatch(line -> line.contains("raw"));
    }

    @Test
    void metabaseSyncsAndQueries() throws SQLException {
        Connection connection = skiff.connection();
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
        connection.setReadOnly(true);
        connection.setNetworkTimeout(Runnable::run, 1000);
        connection.setHoldability(ResultSet.CLOSE_CURSORS_AT_COMMIT);
        assertThat(Skiff.rows(connection
                        .getMetaData()
                        .getTables(null, "default", "%", new String[] {"TABLE", "PARTITIONED TABLE", "FOREIGN TABLE"})))
                .hasSize(1);
        assertThat(skiff.query("SELECT TRUE AS \"_\" FROM \"default\".\"items\" WHERE 1 <> 1 LIMIT 0"))
                .isEmpty();
        try (PreparedStatement query = connection.prepareStatement(
                "-- Metabase:: userID: 1\nSELECT \"date\", seen FROM items WHERE \"date\" >= ? AND seen < ?",
                ResultSet.TYPE_FORWARD_ONLY,
                ResultSet.CONCUR_READ_ONLY,
                ResultSet.CLOSE_CURSORS_AT_COMMIT)) {
            query.setFetchDirection(ResultSet.FETCH_FORWARD);
            query.setFetchSize(500);
            assertThat(query.getParameterMetaData().getParameterCount()).isEqualTo(2);
            query.setObject(1, LocalDate.of(2026, 3, 7), Types.DATE);
            query.setObject(2, OffsetDateTime.parse("2026-03-08T07:30:01Z"), Types.TIMESTAMP_WITH_TIMEZONE);
            for (int run = 0; run < 2; run++) {
                ResultSet row = query.executeQuery();
                assertThat(row.next()).isTrue();
                assertThat(row.getObject(1, LocalDate.class) + " " + row.getObject(2, LocalDateTime.class))
                        .isEqualTo("2026-03-07 2026-03-08T03:30:00.000001");
                query.cancel();
            }
        }
        assertThatThrownBy(() -> skiff.execute("DELETE FROM items")).hasMessageContaining("read-only");
        connection.setReadOnly(false);
        assertThat(skiff.execute("DELETE FROM items")).isEqualTo(2);
    }

    @Test
    void tableausProbesLeaveNothingBehind() throws SQLException {
        skiff.execute(
                "CREATE LOCAL TEMPORARY TABLE \"#Tableau_1\" (\"COL\" INTEGER) ON COMMIT PRESERVE ROWS",
                "DROP TABLE \"#Tableau_1\"");
        for (String refused : List.of(
                "SELECT * INTO \"#Tableau_2\" FROM (SELECT 1 AS COL) AS CHECKTEMP",
                "SELECT \"COL\" FROM (SELECT 1 AS \"COL\") AS \"SUBQUERY\" GROUP BY 2")) {
            assertThatThrownBy(() -> skiff.execute(refused)).as(refused).isInstanceOf(SQLException.class);
        }
        assertThat(skiff.query("SHOW TABLES")).containsExactly("items");
        assertThat(skiff.query("SELECT \"COL\" FROM (SELECT 1 AS \"COL\") AS \"SUBQUERY\" GROUP BY 1 LIMIT 1"))
                .containsExactly("1");
        assertThat(skiff.query(
                        "SELECT SUM(1) AS \"n\" FROM \"items\" WHERE {fn TIMESTAMPADD(SQL_TSI_DAY,-9,\"items\".\"seen\")} < {ts '2026-03-01 00:00:00'} "
                                + "AND {fn CURRENT_TIMESTAMP(0)} IS NOT NULL HAVING (COUNT(1) > 0)"))
                .containsExactly("1");
    }

    @Test
    void libreOfficeAsksForAScrollableResultAndGetsAWarning() throws SQLException {
        try (PreparedStatement rows = skiff.connection()
                .prepareStatement(
                        "SELECT * FROM \"default\".\"items\" WHERE \"default\".\"items\".\"date\" = {d '2026-03-07' }",
                        ResultSet.TYPE_SCROLL_SENSITIVE,
                        ResultSet.CONCUR_UPDATABLE)) {
            assertThat(skiff.connection().getWarnings().getMessage()).contains("read-only");
            ResultSet result = rows.executeQuery();
            result.beforeFirst();
            assertThat(Skiff.rows(result)).containsExactly(FIRST);
        }
    }

    @Test
    void sparkCreatesATableAndReadsItsSchema() throws SQLException {
        skiff.execute("CREATE TABLE made (\"t\" TEXT , \"b\" BIT(1) NOT NULL, \"d\" DOUBLE PRECISION )");
        ResultSetMetaData columns = skiff.connection()
                .prepareStatement("SELECT * FROM (SELECT * FROM made) SPARK_GEN_SUBQ_0 WHERE 1=0")
                .executeQuery()
                .getMetaData();
        assertThat(List.of(columns.getColumnType(1), columns.getColumnType(2), columns.getColumnType(3)))
                .containsExactly(Types.VARCHAR, Types.BOOLEAN, Types.DOUBLE);
        assertThat(
                        skiff.query(
                                "SELECT 1 FROM items WHERE (\"seen\" > '2024-01-01 10:00:00.0') AND (\"name\" LIKE 't%' ESCAPE '\\')"))
                .containsExactly("1");
    }
}
