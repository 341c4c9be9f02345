package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The server of {@link DatabaseChecks} as a source of {@code read_jdbc}, and the checks that hold for any. */
final class SourceDatabase implements AutoCloseable {
    private final Path warehouse;
    private final Class<?> driver = DriverManager.getDriver(DatabaseChecks.uri).getClass();
    private final Connection server = DatabaseChecks.database();
    private final Skiff skiff;

    SourceDatabase(Path warehouse) throws SQLException {
        this.warehouse = warehouse;
        skiff = new Skiff(
                Skiff.driverBeside(driver).connect("jdbc:paimon:" + warehouse + "?jdbcAccess=true&timeZone=UTC", null));
    }

    static String call(String tableOrQuery) {
        return "read_jdbc('" + DatabaseChecks.uri + "?user=" + DatabaseChecks.USER + "&password="
                + DatabaseChecks.PASSWORD + "', '" + tableOrQuery.replace("'", "''") + "')";
    }

    void onServer(String... statements) throws SQLException {
        try (Statement statement = server.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Each column of the one row, as its type and its text. */
    List<String> typesAndValues(String table) throws SQLException {
        List<String> row = new ArrayList<>();
        for (String column : skiff.query("DESCRIBE SELECT * FROM " + call(table))) {
            String name = column.substring(0, column.indexOf(" | "));
            row.addAll(skiff.query("SELECT typeof(" + name + "), CAST(" + name + " AS STRING) FROM " + call(table)));
        }
        return row;
    }

    List<String> query(String sql) throws SQLException {
        return skiff.query(sql);
    }

    void checkRefused(String query, String... words) {
        assertThatThrownBy(() -> skiff.query("SELECT * FROM " + call(query))).hasMessageContainingAll(words);
    }

    /** Each condition gives what it gives on a copy of the table, and goes to the source only if it is among the first. */
    void checkConditions(String table, List<String> pushed, List<String> kept) throws SQLException {
        skiff.execute("CREATE OR REPLACE TABLE copy AS SELECT * FROM " + call(table));
        for (List<String> conditions : List.of(pushed, kept)) {
            for (String condition : conditions) {
                String query = "SELECT COUNT(*) FROM " + call(table) + " WHERE " + condition;
                assertThat(skiff.query(query))
                        .as(condition)
                        .isEqualTo(skiff.query("SELECT COUNT(*) FROM copy WHERE " + condition))
                        .isNotEqualTo(List.of("0"));
                String plan = String.join("\n", skiff.query("EXPLAIN " + query));
                assertThat(plan.contains(" WHERE ")).as(plan).isEqualTo(conditions == pushed);
            }
        }
    }

    /** @param numbers a table of the server with a column {@code seq}, from 1 to 20,000 */
    void checkACopyStaysInStep(String numbers) throws SQLException {
        onServer(
                "CREATE TABLE stock (id BIGINT PRIMARY KEY, item VARCHAR(20), price DECIMAL(9, 2))",
                "INSERT INTO stock SELECT seq, CONCAT('item ', seq), seq / 4.0 FROM " + numbers);
        skiff.execute("CREATE TABLE stock (id BIGINT PRIMARY KEY, item STRING, price DECIMAL(9, 2))");
        String merge = "MERGE INTO stock t USING " + call("stock") + " s ON t.id = s.id"
                + " WHEN MATCHED AND (t.item, t.price) IS DISTINCT FROM (s.item, s.price) THEN UPDATE SET *"
                + " WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE";
        assertThat(skiff.execute(merge)).isEqualTo(20_000);
        onServer(
                "DELETE FROM stock WHERE id <= 100",
                "UPDATE stock SET price = NULL WHERE id > 19990",
                "INSERT INTO stock VALUES (-1, 'new', 1)");
        assertThat(skiff.execute(merge)).isEqualTo(111);
        assertThat(skiff.execute(merge)).isZero();
        String all = "SELECT * FROM stock ORDER BY id";
        assertThat(skiff.query(all)).isEqualTo(Skiff.query(server, all));
    }

    /** @param wideRows a query for 400 MB, as 4,000 values {@code v} of 100,000 characters */
    void checkStreamsInASmallHeap(String wideRows) throws Exception {
        String rows = call(wideRows);
        JavaProcess run = JavaProcess.run(
                "SELECT SUM(LENGTH(v)) AS n FROM " + rows + "; SELECT 1 AS n FROM " + rows
                        + " WHERE v LIKE '%x' LIMIT 1;",
                List.of(
                        "-Xmx128m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Skiff.jar() + File.pathSeparator + JavaProcess.homeOf(driver),
                        "dev.skiff.shell.Shell",
                        warehouse.toString(),
                        "--format=csv"));
        assertThat(run).isEqualTo(new JavaProcess(0, "n\n400000000\nn\n1\n", ""));
    }

    /** @param running counts the server's statements that are in the sleep */
    void checkATimeoutStopsTheServer(String sleeping, String running) throws Exception {
        try (Statement statement = skiff.connection().createStatement()) {
            statement.setQueryTimeout(2);
            assertThatThrownBy(() -> Skiff.rows(statement.executeQuery("SELECT * FROM " + call(sleeping))))
                    .hasMessageContaining("timeout");
        }
        for (int i = 0; i < 300 && !Skiff.query(server, running).equals(List.of("0")); i++) {
            Thread.sleep(100);
        }
        assertThat(Skiff.query(server, running)).containsExactly("0");
    }

    void checkAWrongPasswordIsNotShown() {
        assertThatThrownBy(() -> skiff.query("SELECT * FROM read_jdbc('" + DatabaseChecks.uri + "', 't', user => '"
                        + DatabaseChecks.USER + "', password => 'hunter2')"))
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("42501"))
                .satisfies(e -> assertThat(ExceptionUtils.getStackTrace(e)).doesNotContain("hunter2"));
    }

    @Override
    public void close() throws SQLException {
        try (server) {
            skiff.close();
        }
    }
}
