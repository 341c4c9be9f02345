package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.session.Session;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallsAndScrollingTest {
    private static final int SCROLL = ResultSet.TYPE_SCROLL_INSENSITIVE;

    @TempDir
    private Path warehouse;

    @Test
    void aCallTakesParametersByPositionOrNameAndGivesRowsOrAValue() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse)) {
            Connection connection = skiff.connection();
            skiff.execute("CREATE TABLE t AS SELECT 1 n");
            CallableStatement tag = connection.prepareCall("{call sys.create_tag(?, ?)}");
            tag.setString(1, "t");
            tag.setString("TAG", "a");
            assertThat(Skiff.rows(tag.executeQuery())).containsExactly("Success");
            tag.setString("tag", "b");
            assertThat(tag.executeUpdate()).isZero();
            assertThatThrownBy(() -> tag.setInt("snapshot_id", 1)).hasMessageContaining("[table, tag]");
            assertThatThrownBy(() -> tag.registerOutParameter(1, Types.VARCHAR)).hasMessageContaining("OUT");

            CallableStatement valued = connection.prepareCall("{ ? = call create_tag('t', tag => ?) }");
            valued.registerOutParameter(1, Types.VARCHAR);
            assertThatThrownBy(() -> valued.getString(1)).hasMessageContaining("not run");
            valued.setString(2, "c");
            assertThat(valued.execute()).isFalse();
            assertThat(valued.getString(1)).isEqualTo("Success");
            assertThat(skiff.query("SELECT tag_name FROM t$tags ORDER BY 1")).containsExactly("a", "b", "c");

            CallableStatement function = connection.prepareCall("{? = call nullif(?, 1)}");
            function.setInt(2, 1);
            function.execute();
            assertThat(function.getInt(1)).isZero();
            assertThat(function.wasNull()).isTrue();
            assertThat(Skiff.rows(connection.prepareCall("call current_schema").executeQuery()))
                    .containsExactly("default");
        }
    }

    @Test
    void noProcedureHasAFunctionsName() {
        assertThat(Session.procedures())
                .allMatch(procedure -> FunctionCatalog.find(procedure.sqlName()).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 23})
    void aScrollableResultGoesWhereACounterDoes(int count) throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse, "batchSize=4")) {
            Random random = new Random(count);
            Statement statement = skiff.connection().createStatement(SCROLL, ResultSet.CONCUR_READ_ONLY);
            for (int run = 0; run < 20; run++) {
                ResultSet rows = statement.executeQuery("SELECT * FROM generate_series(1, " + count + ") ORDER BY 1");
                assertThat(rows.getType()).isEqualTo(SCROLL);
                int place = 0;
                for (int move = 0; move < 30; move++) {
                    int by = random.nextInt(60) - 30;
                    place = Math.max(0, Math.min(count + 1, move(rows, random.nextInt(8), by, place, count)));
                    boolean onRow = place >= 1 && place <= count;
                    assertThat(List.of(rows.getRow(), onRow ? rows.getInt(1) : 0))
                            .containsOnly(onRow ? place : 0);
                    assertThat(List.of(rows.isBeforeFirst(), rows.isLast(), rows.isAfterLast()))
                            .containsExactly(
                                    count > 0 && place == 0, onRow && place == count, count > 0 && place > count);
                }
            }
        }
    }

    /** Returns the place that was asked for. */
    private static int move(ResultSet rows, int kind, int by, int place, int count) throws SQLException {
        int wanted = List.of(place + 1, place - 1, by < 0 ? count + 1 + by : by, place + by, 1, count, 0, count + 1)
                .get(kind);
        boolean onRow = switch (kind) {
            case 0 -> rows.next();
            case 1 -> rows.previous();
            case 2 -> rows.absolute(by);
            case 3 -> rows.relative(by);
            case 4 -> rows.first();
            case 5 -> rows.last();
            case 6 -> {
                rows.beforeFirst();
                yield false;
            }
            default -> {
                rows.afterLast();
                yield false;
            }
        };
        assertThat(onRow).isEqualTo(wanted >= 1 && wanted <= count);
        return wanted;
    }

    @Test
    void aLargeScrollableResultSpills() throws SQLException {
        String query = "SELECT n, repeat('x', 100) || n FROM generate_series(1, 100000) s(n)";
        try (Skiff skiff = Skiff.open(warehouse, "threads=1");
                Skiff cramped = Skiff.open(warehouse, "tempDir=" + warehouse.resolve("missing"))) {
            ResultSet rows = skiff.connection()
                    .prepareStatement(query, SCROLL, ResultSet.CONCUR_READ_ONLY)
                    .executeQuery();
            assertThat(rows.last() && rows.absolute(77_777)).isTrue();
            assertThat(rows.getString(2)).endsWith("x77777");
            ResultSet refused = cramped.connection()
                    .createStatement(SCROLL, ResultSet.CONCUR_READ_ONLY)
                    .executeQuery(query);
            assertThatThrownBy(refused::last).hasMessageContaining("temporary file");
            assertThatThrownBy(refused::first).hasMessageContaining("temporary file");
        }
    }

    @Test
    void theMetadataSaysWhatWorks() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse)) {
            DatabaseMetaData facts = skiff.connection().getMetaData();
            assertThat(List.of(
                            facts.supportsSavepoints(),
                            facts.supportsSelectForUpdate(),
                            facts.supportsStoredProcedures(),
                            facts.supportsNamedParameters(),
                            facts.supportsTransactionIsolationLevel(Connection.TRANSACTION_READ_COMMITTED),
                            facts.supportsResultSetConcurrency(SCROLL, ResultSet.CONCUR_READ_ONLY)))
                    .containsOnly(true);
            assertThat(List.of(
                            facts.supportsTransactionIsolationLevel(Connection.TRANSACTION_SERIALIZABLE),
                            facts.supportsResultSetType(ResultSet.TYPE_SCROLL_SENSITIVE),
                            facts.supportsResultSetConcurrency(SCROLL, ResultSet.CONCUR_UPDATABLE)))
                    .containsOnly(false);
        }
    }
}
