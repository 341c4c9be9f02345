package dev.skiff.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.EveryType;
import dev.skiff.tck.InTimeZone;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** DBeaver's calls on a connection with the URL template of docs/tools.md. */
@ExtendWith(InTimeZone.class)
class DBeaverSetUpTest {
    @TempDir
    private Path warehouse;

    private Skiff skiff;
    private Connection connection;
    private DatabaseMetaData metadata;

    @BeforeEach
    void connect() throws Exception {
        String template = Pattern.compile("jdbc:paimon:\\{folder}[^`\\s]*")
                .matcher(Files.readString(Path.of("../docs/tools.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        connection = Skiff.driver().connect(template.replace("{folder}", warehouse.toString()), null);
        skiff = new Skiff(connection);
        metadata = connection.getMetaData();
        assertThat((Object) connection.getWarnings()).isNull();
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    @Test
    void aNestedColumnIsTextEverywhereAndAnEditOfItLands() throws Exception {
        skiff.execute("CREATE TABLE t (r ROW<city STRING, zip INT>)", "INSERT INTO t SELECT ROW('Oslo', 1)");
        assertThat(column(metadata.getColumns(null, "default", "t", "%"), "DATA_TYPE"))
                .containsExactly("" + Types.VARCHAR);
        ResultSet grid = connection.createStatement().executeQuery("SELECT * FROM t");
        grid.next();
        assertThat(grid.getMetaData().getColumnType(1)).isEqualTo(Types.VARCHAR);
        String cell = (String) grid.getObject(1);
        PreparedStatement save = connection.prepareStatement("UPDATE t SET r = ? WHERE r = ?");
        assertThat(save.getParameterMetaData().getParameterType(1)).isEqualTo(Types.VARCHAR);
        save.setString(1, cell.replace("city", "cty"));
        save.setString(2, cell);
        assertThatThrownBy(save::executeUpdate).hasMessageContaining("cty");
        save.setString(1, cell.replace("Oslo", "Bergen"));
        assertThat(save.executeUpdate()).isEqualTo(1);
        try (Paimon paimon = Paimon.open(warehouse)) {
            assertThat(paimon.rows("t")).containsExactly("(Bergen, 1)");
        }
    }

    @Test
    void aTableCopiedThroughItsMetadataAndCellsIsTheSame() throws Exception {
        EveryType.create(skiff);
        copyAndCompare("every_type");
    }

    @Test
    void awkwardNestedValuesSurviveTheirJson() throws Exception {
        skiff.execute("""
                CREATE TABLE awkward (d ARRAY<DOUBLE>, f ARRAY<FLOAT>, n ARRAY<DECIMAL(38, 30)>, s ARRAY<STRING>,
                  b MAP<BYTES, BYTES>, k MAP<ARRAY<INT>, DATE>, i ARRAY<TIMESTAMP_LTZ(9)>, m MULTISET<STRING>,
                  r ROW<t TIME(3), ts TIMESTAMP(9), big BIGINT, ok BOOLEAN>, wide DECIMAL(38, 0))""", """
                INSERT INTO awkward SELECT
                  ARRAY[CAST('-0.0' AS DOUBLE), CAST('NaN' AS DOUBLE), CAST('-Infinity' AS DOUBLE), 4.9E-324, 1E308],
                  ARRAY[CAST(0.1 AS FLOAT), CAST(3.4028235E38 AS FLOAT)],
                  ARRAY[0.000000000000000000000000000001, 12345678.123456789012345678901234567890],
                  ARRAY['x''00''', 'null', '', NULL, ' "\\😀' || CHR(0)],
                  MAP[X'FF00', X''], MAP[ARRAY[1, NULL], DATE '0001-01-01'],
                  ARRAY[CAST('2026-11-01 06:30:00.123456789Z' AS TIMESTAMP_LTZ(9)), CAST('1800-01-01 00:00:00Z' AS TIMESTAMP_LTZ(9))],
                  MAP['a', 2], ROW(TIME '01:02:03.004', TIMESTAMP '2026-03-08 02:30:00.000000001', 9007199254740993, TRUE),
                  12345678901234567890123456789012345678""");
        copyAndCompare("awkward");
    }

    @Test
    void aFilterByTheTextOfACellFindsItsMicroseconds() throws SQLException {
        skiff.execute(
                "CREATE TABLE t (wall TIMESTAMP(6), instant TIMESTAMP_LTZ(6))",
                "INSERT INTO t VALUES ('2026-03-08 02:30:00.123456', '2026-11-01 06:30:00.123456Z')");
        for (String name : List.of("wall", "instant")) {
            String cell = column(connection.createStatement().executeQuery("SELECT * FROM t"), name)
                    .get(0);
            assertThat(skiff.query("SELECT 1 FROM t WHERE " + name + " = '" + cell + "'"))
                    .hasSize(1);
        }
    }

    @Test
    void theProceduresAreInAListedSchema() throws SQLException {
        assertThat(column(metadata.getSchemas(null, "%"), "TABLE_SCHEM")).containsExactly("default", "sys");
        assertThat(column(metadata.getProcedures(null, "sys", "%"), "PROCEDURE_NAME"))
                .contains("compact");
        assertThat(column(metadata.getTables(null, "sys", "%", null), "TABLE_NAME"))
                .isEmpty();
        assertThat(column(metadata.getProcedures("elsewhere", "sys", "%"), "PROCEDURE_NAME"))
                .isEmpty();
    }

    @Test
    void anEscapedNameFindsOneTableOrViewInAnyCase() throws SQLException {
        skiff.execute(
                "CREATE TABLE user_log (a INT)", "CREATE TABLE user1log (b INT)", "CREATE VIEW v_1 AS SELECT 1 AS c");
        assertThat(column(metadata.getColumns(null, "default", "USER\\_log", "%"), "COLUMN_NAME"))
                .containsExactly("a");
        assertThat(column(metadata.getColumns(null, null, "v\\_1", "%"), "COLUMN_NAME"))
                .containsExactly("c");
        assertThat(column(metadata.getColumns(null, null, "../default.db/user1log", "%"), "COLUMN_NAME"))
                .isEmpty();
    }

    @Test
    void anUnescapedNameAmongHundredsFindsNewTablesAndNoDroppedOne() throws Exception {
        skiff.execute("CREATE TABLE t_1 (a INT)");
        for (int i = 0; i < 300; i++) {
            Files.createDirectory(warehouse.resolve("default.db/other" + i));
        }
        assertThat(column(metadata.getColumns(null, "default", "t_1", "%"), "COLUMN_NAME"))
                .containsExactly("a");
        skiff.execute("CREATE TABLE tx1 (b INT)");
        assertThat(column(metadata.getColumns(null, "default", "t_1", "%"), "COLUMN_NAME"))
                .containsExactly("a", "b");
        try (Skiff other = Skiff.open(warehouse)) {
            other.execute("DROP TABLE tx1", "CREATE TABLE t_2 (c INT)");
        }
        assertThat(column(metadata.getTables(null, "default", "t_1", null), "TABLE_NAME"))
                .containsExactly("t_1");
        assertThat(column(metadata.getColumns(null, "default", "t_2", "%"), "COLUMN_NAME"))
                .containsExactly("c");
    }

    /** As an export into a new table does. */
    private void copyAndCompare(String table) throws Exception {
        ResultSet columns = metadata.getColumns(null, "default", table, "%");
        List<String> definitions = new ArrayList<>();
        while (columns.next()) {
            definitions.add(columns.getString("COLUMN_NAME") + " " + columns.getString("TYPE_NAME"));
        }
        skiff.execute("CREATE TABLE exported (" + String.join(", ", definitions) + ")");
        assertThat(skiff.query("DESCRIBE exported")).isEqualTo(skiff.query("DESCRIBE " + table));
        PreparedStatement insert = connection.prepareStatement("INSERT INTO exported VALUES ("
                + String.join(", ", Collections.nCopies(definitions.size(), "?")) + ")");
        ResultSet grid = connection.createStatement().executeQuery("SELECT * FROM " + table);
        while (grid.next()) {
            for (int i = 1; i <= definitions.size(); i++) {
                insert.setObject(i, grid.getObject(i), grid.getMetaData().getColumnType(i));
            }
            insert.addBatch();
        }
        insert.executeBatch();
        try (Paimon paimon = Paimon.open(warehouse)) {
            assertThat(paimon.rows("exported")).containsExactlyInAnyOrderElementsOf(paimon.rows(table));
        }
        String first = definitions.get(0).split(" ")[0];
        assertThat(column(connection.createStatement().executeQuery("SELECT * FROM exported"), first))
                .isEqualTo(column(connection.createStatement().executeQuery("SELECT * FROM " + table), first));
    }

    private static List<String> column(ResultSet result, String label) throws SQLException {
        List<String> values = new ArrayList<>();
        while (result.next()) {
            values.add(result.getString(label));
        }
        return values;
    }
}
