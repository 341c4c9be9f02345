package dev.skiff.tck.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** On S3 the time goes into requests, so they are counted. Each test has properties of its own, so nothing is cached. */
class RequestCountTest {
    private static final int ROWS = 250_000;

    private static FakeS3 s3;
    private static Store store;

    @BeforeAll
    static void fill() throws IOException, SQLException {
        s3 = new FakeS3();
        store = s3.store().newFolder();
        try (Skiff skiff = store.connect()) {
            // Without compression each column takes megabytes, so a row's pages lie far apart.
            skiff.execute(
                    "CREATE TABLE t (id BIGINT PRIMARY KEY, a BIGINT, b BIGINT, note STRING) WITH ('bucket' = '1', 'file.compression' = 'none')",
                    "INSERT INTO t SELECT i, i * 7, i * 11, 'note ' || CAST(i AS STRING) FROM range(" + ROWS + ") r(i)",
                    "UPDATE t SET note = 'changed' WHERE id = 5",
                    "CALL sys.compact('default.t')",
                    "CREATE TABLE orc WITH ('file.format' = 'orc', 'file.compression' = 'none') AS SELECT id * id AS a, b * b AS b, note FROM t",
                    "CREATE TABLE parts (n INT, p INT) PARTITIONED BY (p)",
                    "INSERT INTO parts SELECT i, i FROM range(64) r(i)");
        }
        // A schema is not cached while it is new.
        s3.age(Duration.ofHours(1));
    }

    @AfterAll
    static void stop() {
        s3.close();
    }

    @Test
    void aKeyLookupTakesFewRequests() throws SQLException {
        try (Skiff skiff = unshared().connect()) {
            skiff.query("SELECT * FROM t WHERE id = 1");
            s3.takeLog();

            assertThat(skiff.query("SELECT * FROM t WHERE id = 54321"))
                    .containsExactly("54321 | 380247 | 597531 | note 54321");
            assertThat(s3.takeLog()).hasSizeLessThanOrEqualTo(6);
        }
    }

    @Test
    void aScanFetchesLittleMoreThanItsColumns() throws SQLException {
        try (Skiff skiff = unshared().connect()) {
            s3.takeLog();

            assertThat(skiff.query("SELECT SUM(a), SUM(b) FROM t")).containsExactly("218749125000 | 343748625000");
            long columnBytes = 2L * Long.BYTES * ROWS;
            List<FakeS3.Request> requests = s3.takeLog();
            assertThat(requests).noneMatch(request -> request.method().equals("HEAD"));
            assertThat(requests)
                    .filteredOn(RequestCountTest::isForData)
                    .as("the footer, and both columns at once")
                    .hasSize(2);
            assertThat(requests.stream().mapToLong(FakeS3.Request::answerBytes).sum())
                    .isBetween(columnBytes, columnBytes * 12 / 10);
        }
    }

    @Test
    void theColumnsOfAnOrcFileAreFetchedTogether() throws SQLException {
        // Several threads would each fetch a part of the file.
        try (Skiff skiff = unshared().with("threads", "1").connect()) {
            s3.takeLog();
            assertThat(skiff.query("SELECT COUNT(a + b), MAX(note) FROM orc")).containsExactly(ROWS + " | note 99999");
            assertThat(s3.takeLog())
                    .filteredOn(RequestCountTest::isForData)
                    .as("the footers, and all columns at once")
                    .hasSize(2);
            assertThat(skiff.query("SELECT b, note FROM orc WHERE a = 40000000000"))
                    .containsExactly("4840000000000 | note 200000");
            assertThat(skiff.query("SELECT b, note FROM orc WHERE a % 1000000007 = 999999727"))
                    .containsExactly("4840000000000 | note 200000");
        }
    }

    @Test
    void manySmallFilesAreFetchedSideBySide() throws SQLException {
        try (Skiff skiff = unshared().connect()) {
            s3.holdDataUntil(8);
            s3.takeMostInFlight();

            assertThat(skiff.query("SELECT SUM(n) FROM parts")).containsExactly("2016");
            assertThat(s3.takeMostInFlight()).isGreaterThanOrEqualTo(8);
        }
    }

    @Test
    void aConnectionWithOtherKeysGetsNothingFromTheCache() throws SQLException {
        String lookup = "SELECT * FROM t WHERE id = 1";
        Store own = unshared();
        try (Skiff first = own.connect();
                Skiff second = own.with("s3.secret-key", "another").connect()) {
            s3.takeLog();
            first.query(lookup);
            List<FakeS3.Request> cold = s3.takeLog();
            second.query(lookup);

            assertThat(s3.takeLog())
                    .usingElementComparator(Comparator.comparing(FakeS3.Request::key))
                    .containsExactlyInAnyOrderElementsOf(cold)
                    .anyMatch(RequestCountTest::isForData);
        }
    }

    @Test
    void connectionsWithTheSameKeysReadMetadataOnce() throws SQLException {
        String lookup = "SELECT * FROM t WHERE id = 1";
        Store own = unshared();
        try (Skiff first = own.connect();
                Skiff second = own.connect()) {
            first.query(lookup);
            s3.takeLog();
            assertThat(second.query(lookup)).containsExactly("1 | 7 | 11 | note 1");
            assertThat(s3.takeLog())
                    .hasSizeLessThanOrEqualTo(6)
                    .noneMatch(request -> request.key().matches(".*/(manifest-.*|schema-0)"));
        }
    }

    @Test
    void aTableThatIsMadeAgainIsReadAfresh() throws SQLException {
        Store own = unshared();
        try (Skiff first = own.connect();
                Skiff second = own.connect()) {
            for (String column : List.of("a", "b")) {
                first.execute(
                        "DROP TABLE IF EXISTS again",
                        "CREATE TABLE again (" + column + " STRING)",
                        "INSERT INTO again VALUES ('" + column + "')");
                s3.age(Duration.ofHours(1));
                assertThat(second.query("SELECT " + column + " FROM again")).containsExactly(column);
            }
        }
    }

    private static Store unshared() {
        return store.with("s3.user.agent.prefix", UUID.randomUUID().toString());
    }

    private static boolean isForData(FakeS3.Request request) {
        return request.key().endsWith(".parquet") || request.key().endsWith(".orc");
    }
}
