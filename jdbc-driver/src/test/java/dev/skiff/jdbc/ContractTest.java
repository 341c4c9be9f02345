package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The small print of the interfaces of java.sql. */
class ContractTest {
    @TempDir
    private Path warehouse;

    private Skiff skiff;
    private Connection connection;

    @BeforeEach
    void connect() throws SQLException {
        skiff = Skiff.open(warehouse);
        connection = skiff.connection();
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    @Test
    void whatIsClosedRefusesEveryOtherCall() throws Exception {
        PreparedStatement statement = connection.prepareStatement("SELECT 1");
        ResultSet result = statement.executeQuery();
        result.close();
        assertThat(methodsThatDoNotRefuse(ResultSet.class, result, 1))
                .containsOnly("close", "isClosed", "isWrapperFor");
        statement.close();
        assertThat(methodsThatDoNotRefuse(PreparedStatement.class, statement, 1))
                .filteredOn(name -> !name.startsWith("enquote") && !name.equals("isSimpleIdentifier"))
                .containsOnly("close", "isClosed", "isWrapperFor");
        connection.close();
        assertThat(methodsThatDoNotRefuse(Connection.class, connection, 1))
                .containsOnly("close", "isClosed", "isWrapperFor", "isValid", "beginRequest", "endRequest");
    }

    @Test
    void whatIsFreedRefusesEveryOtherCall() throws Exception {
        ResultSet row = connection.createStatement().executeQuery("SELECT ARRAY[1], X'01', 'a'");
        row.next();
        Array array = row.getArray(1);
        Blob blob = row.getBlob(2);
        Clob clob = row.getClob(3);
        assertThatThrownBy(() -> blob.getBinaryStream(1, 2)).hasMessageContaining("no part");
        array.free();
        blob.free();
        clob.free();
        assertThat(methodsThatDoNotRefuse(Array.class, array, 1)).containsOnly("free");
        assertThat(methodsThatDoNotRefuse(Blob.class, blob, 1)).containsOnly("free");
        assertThat(methodsThatDoNotRefuse(Clob.class, clob, 1)).containsOnly("free");
    }

    @Test
    void descriptionsRefuseAPositionThatDoesNotExist() throws Exception {
        PreparedStatement statement = connection.prepareStatement("SELECT CAST(? AS INT)");
        assertThat(methodsThatDoNotRefuse(ResultSetMetaData.class, statement.getMetaData(), 2))
                .containsOnly("getColumnCount", "isWrapperFor");
        assertThat(methodsThatDoNotRefuse(ParameterMetaData.class, statement.getParameterMetaData(), 2))
                .containsOnly("getParameterCount", "isWrapperFor");
    }

    @Test
    void invalidConstantsAndNullsAreRefused() throws SQLException {
        int forward = ResultSet.TYPE_FORWARD_ONLY;
        int readOnly = ResultSet.CONCUR_READ_ONLY;
        Statement statement = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement("SELECT ?");
        List<ThrowingCallable> calls = List.of(
                () -> connection.createStatement(77, readOnly),
                () -> connection.createStatement(forward, 77),
                () -> connection.createStatement(forward, readOnly, 77),
                () -> connection.prepareStatement("SELECT 1", forward, readOnly, 77),
                () -> connection.prepareStatement("SELECT 1", 77),
                () -> connection.setHoldability(77),
                () -> connection.setTransactionIsolation(77),
                () -> connection.createArrayOf(null, new Object[0]),
                () -> connection.createArrayOf("INT", null),
                () -> connection.nativeSQL(null),
                () -> connection.unwrap(null),
                () -> connection.getMetaData().getBestRowIdentifier(null, null, "t", 77, true),
                () -> statement.execute("SELECT 1", 77),
                () -> statement.executeUpdate("CREATE TABLE t (n INT)", 77),
                () -> statement.getMoreResults(77),
                () -> statement.addBatch(null),
                () -> statement.enquoteIdentifier("", true),
                () -> prepared.setNull(1, 77),
                () -> prepared.setObject(1, 1, 77),
                () -> prepared.setObject(1, 1, null));
        assertThat(calls).allSatisfy(call -> assertThatThrownBy(call).isInstanceOf(SQLDataException.class));
    }

    @Test
    void theLimitOfAFieldCountsBytesAndSplitsNoCharacter() throws SQLException {
        Statement statement = connection.createStatement();
        statement.setMaxFieldSize(4);
        ResultSet row = statement.executeQuery("SELECT 'abc😀', '😀😀', X'0102030405', 1234567");
        row.next();
        assertThat(List.of(
                        row.getString(1),
                        row.getObject(1),
                        row.getObject(1, String.class),
                        row.getClob(1).toString()))
                .containsOnly("abc");
        assertThat(row.getString(2)).isEqualTo("😀");
        assertThat(row.getBinaryStream(3)).hasBinaryContent(new byte[] {1, 2, 3, 4});
        assertThat(row.getString(4)).isEqualTo("1234567");
    }

    @Test
    void movingPastTheResultCompletesAStatementButRunningItAgainDoesNot() throws SQLException {
        Statement statement = connection.createStatement();
        statement.closeOnCompletion();
        statement.execute("SELECT 1");
        statement.execute("SELECT 2");
        assertThat(statement.isClosed()).isFalse();
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.isClosed()).isTrue();
    }

    @Test
    void listingsEndWithTheirConnectionAndAbortLeavesThatToTheExecutor() throws SQLException {
        ResultSet schemas = connection.getMetaData().getSchemas();
        List<Runnable> tasks = new ArrayList<>();
        connection.abort(tasks::add);
        assertThat(connection.isClosed()).isTrue();
        assertThat(tasks).singleElement().satisfies(Runnable::run);
        assertThat(schemas.isClosed()).isTrue();
        assertThatThrownBy(schemas::next).hasMessageContaining("closed");
    }

    @Test
    void endingATransactionInAutoCommitNeverLooksAsIfItHadAnEffect() throws SQLException {
        connection.rollback();
        assertThat(connection.getWarnings().getMessage()).contains("nothing to roll back");
        skiff.execute("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1)", "DELETE FROM t");
        assertThatThrownBy(connection::rollback)
                .hasMessageContaining("undone nothing")
                .hasMessageContaining("snapshot");
        connection.clearWarnings();
        connection.commit();
        assertThat(connection.getWarnings().getMessage()).contains("nothing to commit");
        connection.clearWarnings();
        skiff.execute("BEGIN", "INSERT INTO t VALUES (2)");
        connection.rollback();
        assertThat((Object) connection.getWarnings()).isNull();
        assertThat(skiff.query("SELECT * FROM t")).isEmpty();
    }

    /** Calls each method with this number, false or null for its arguments. */
    private static Set<String> methodsThatDoNotRefuse(Class<?> type, Object target, int number)
            throws IllegalAccessException {
        Map<Class<?>, Object> blanks = Map.of(
                int.class,
                number,
                long.class,
                number,
                short.class,
                (short) number,
                byte.class,
                (byte) number,
                float.class,
                number,
                double.class,
                number,
                boolean.class,
                false,
                String.class,
                "a",
                byte[].class,
                new byte[1]);
        Set<String> names = new TreeSet<>();
        for (Method method : type.getMethods()) {
            try {
                method.invoke(
                        target,
                        Arrays.stream(method.getParameterTypes())
                                .map(blanks::get)
                                .toArray());
                names.add(method.getName());
            } catch (InvocationTargetException e) {
                if (!(e.getCause() instanceof SQLException)) {
                    names.add(method.getName() + " throws " + e.getCause());
                }
            }
        }
        return names;
    }
}
