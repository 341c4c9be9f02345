package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.sql.Statement;
import java.util.List;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.SocketPolicy;
import org.apache.paimon.data.GenericRow;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A catalog that fails, or whose answers are lost, costs no rows and doubles none. */
class RestFaultsTest extends WithRestServer {
    @BeforeEach
    void oneRow() throws Exception {
        skiff.execute("CREATE TABLE t (k INT)", "INSERT INTO t VALUES (1)");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 500, 502, 503})
    void aCommitLandsOnceWhetherItsRequestOrItsAnswerIsLost(int status) throws Exception {
        once("/commit", (request, real) -> fault(status));
        skiff.execute("INSERT INTO t VALUES (2)");
        once("/commit", (request, real) -> {
            real.call();
            return fault(status);
        });
        skiff.execute("INSERT INTO t VALUES (3)");
        assertRows("t", "1", "2", "3");
    }

    @Test
    void aCommitWhoseAnswerIsLostIsFoundBehindALaterOne() throws Exception {
        once("/commit", (request, real) -> {
            real.call();
            paimon.write(table("t"), List.of(GenericRow.of(3)));
            return fault(0);
        });
        skiff.execute("INSERT INTO t VALUES (2)");
        assertRows("t", "1", "2", "3");
    }

    @Test
    void aCatalogThatGoesDownInACommitLeavesItUnknownAndWhole() throws Exception {
        once("/commit", (request, real) -> {
            real.call();
            server.intercept((later, unused) -> fault(500));
            return fault(0);
        });
        assertFails("40003", "INSERT INTO t VALUES (2)").hasMessageContaining("commit_user");
        server.stopIntercepting();
        assertRows("t", "1", "2");
    }

    @Test
    void aCommitIsRedoneIfItsParentsIdWasUsedAgain() throws Exception {
        skiff.execute("INSERT INTO t VALUES (2)");
        once("/commit", (request, real) -> {
            table("t").rollbackTo(1);
            paimon.write(table("t"), List.of(GenericRow.of(3)));
            return real.call();
        });
        skiff.execute("INSERT INTO t VALUES (4)");
        assertRows("t", "1", "3", "4");
    }

    @Test
    void aCommitLosesToATableOfTheSameName() throws Exception {
        skiff.connection().setAutoCommit(false);
        skiff.execute("INSERT INTO t VALUES (2)");
        once("/commit", (request, real) -> {
            try (Skiff other = server.skiff()) {
                other.execute("DROP TABLE t", "CREATE TABLE t (k INT)", "INSERT INTO t VALUES (9)");
            }
            return real.call();
        });
        assertState("42S02", () -> skiff.connection().commit());
        assertRows("t", "9");
    }

    @Test
    void aServerThatRefusesEveryCommitIsNotTriedForEver() throws Exception {
        server.intercept((request, real) -> request.getPath().endsWith("/commit")
                ? new MockResponse().setBody("{\"success\":false}")
                : real.call());
        assertFails("58030", "INSERT INTO t VALUES (2)").hasMessageContaining("refuses each commit");
        assertRows("t", "1");
    }

    @Test
    void aReplacementThatCannotCommitPutsTheOldTableBack() throws Exception {
        skiff.execute("ALTER TABLE t SET ('snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '1')");
        once("/commit", (request, real) -> fault(403));
        assertFails("42501", "CREATE OR REPLACE TABLE t AS SELECT 'x' AS s")
                .hasMessageContaining("old columns and rows");
        assertRows("t", "1");
        once("/replace", (request, real) -> {
            real.call();
            return fault(0);
        });
        assertFails("58030", "CREATE OR REPLACE TABLE t AS SELECT 'x' AS s");
        assertRows("t", "1");
        assertThat(skiff.query("SELECT * FROM t$tags")).isEmpty();
    }

    @Test
    void aReplacementThatIsCutOffSaysWhereTheOldRowsAre() throws Exception {
        once("/replace", (request, real) -> {
            real.call();
            server.intercept((later, unused) -> fault(500));
            return fault(0);
        });
        String message = assertFails("40003", "CREATE OR REPLACE TABLE t AS SELECT 'x' AS s")
                .actual()
                .getMessage();
        server.stopIntercepting();
        assertThat(skiff.query(message.replaceFirst(".*(SELECT \\* FROM .*?'.*?').*", "$1")))
                .containsExactly("1");
    }

    @Test
    void aReplacementGivesWayToACommitToWhatItRead() throws Exception {
        once("/replace", (request, real) -> {
            paimon.write(table("t"), List.of(GenericRow.of(2)));
            return real.call();
        });
        assertFails("40001", "CREATE OR REPLACE TABLE t AS SELECT k, k AS twice FROM t");
        assertRows("t", "1", "2");
    }

    @Test
    void aNewTableThatCannotGetItsRowsIsDropped() throws Exception {
        once("/commit", (request, real) -> fault(403));
        assertFails("42501", "CREATE TABLE u AS SELECT * FROM t");
        assertThat(skiff.query("SHOW TABLES")).containsExactly("t");
    }

    @Test
    void aViewStaysIfItsSuccessorIsRefused() throws Exception {
        skiff.execute("CREATE VIEW v AS SELECT 1 AS a");
        once("/views", (request, real) -> fault(403));
        assertFails("42501", "CREATE OR REPLACE VIEW v AS SELECT 2 AS b");
        assertThat(skiff.query("SELECT a FROM v")).containsExactly("1");
    }

    @Test
    void readsAreRepeatedAndOtherChangesAreNot() throws Exception {
        for (int status : List.of(0, 429, 503)) {
            once("/snapshot", (request, real) -> fault(status));
            assertThat(skiff.query("SELECT * FROM t")).containsExactly("1");
        }
        server.intercept((request, real) -> request.getMethod().equals("POST") ? fault(0) : real.call());
        server.takeRequests();
        assertFails("40003", "ALTER TABLE t ADD v INT").hasMessageContaining("may or may not");
        assertThat(server.takeRequests())
                .filteredOn(request -> request.startsWith("POST"))
                .hasSize(1);
    }

    @Test
    void theBodysCodeBeatsTheStatus() throws Exception {
        once("/tables/t", (request, real) -> fault(500).setBody("{\"code\":403,\"message\":\"Not yours\"}"));
        assertFails("42501", "SELECT * FROM t").hasMessageContaining("Not yours");
        once("/snapshot", (request, real) -> fault(404).setBody("{\"code\":501,\"resourceType\":\"TABLE\"}"));
        assertThat(skiff.query("SELECT * FROM t")).containsExactly("1");
    }

    @Test
    void aWaitForTheServerEndsWithTheStatementsTimeout() throws Exception {
        for (MockResponse slow : List.of(
                fault(429).setHeader("Retry-After", "50"),
                new MockResponse().setSocketPolicy(SocketPolicy.NO_RESPONSE))) {
            once("/tables/t", (request, real) -> slow);
            try (Statement statement = skiff.connection().createStatement()) {
                statement.setQueryTimeout(1);
                assertState("HYT00", () -> statement.executeQuery("SELECT * FROM t"));
            }
        }
        assertRows("t", "1");
    }

    /** The status 0 is a connection that ends without an answer. */
    private static MockResponse fault(int status) {
        return status == 0
                ? new MockResponse().setSocketPolicy(SocketPolicy.DISCONNECT_AFTER_REQUEST)
                : new MockResponse().setResponseCode(status).setHeader("Retry-After", "0");
    }

    /** Gets between the next request whose path ends so. */
    private void once(String end, RestServer.Interceptor action) {
        server.intercept((request, real) -> {
            if (!request.getPath().endsWith(end)) {
                return real.call();
            }
            server.stopIntercepting();
            return action.answer(request, real);
        });
    }
}
