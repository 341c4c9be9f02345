package dev.skiff.tck.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** On S3 the time goes into requests, so they are counted. */
class RequestCountTest {
    private static final String NUMBERS = "(VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9))";
    private static final String IDS =
            "(SELECT a.x + 10 * b.x + 100 * c.x + 1000 * d.x + 10000 * e.x AS id FROM %1$s a(x), %1$s b(x), %1$s c(x), %1$s d(x), %1$s e(x))"
                    .formatted(NUMBERS);

    private static FakeS3 s3;
    private static Skiff skiff;

    @BeforeAll
    static void fill() throws IOException, SQLException {
        s3 = new FakeS3();
        skiff = s3.store().newFolder().connect();
        skiff.execute(
                "CREATE TABLE t (id INT, a BIGINT, b BIGINT, note STRING, PRIMARY KEY (id) NOT ENFORCED) WITH ('bucket' = '1', 'file.compression' = 'none')",
                "INSERT INTO t SELECT id, id * 7, id * 11, 'note ' || CAST(id AS STRING) FROM " + IDS,
                "UPDATE t SET note = 'changed' WHERE id = 5",
                "CALL sys.compact('default.t')");
    }

    @AfterAll
    static void stop() throws SQLException {
        skiff.close();
        s3.close();
    }

    @Test
    void aKeyLookupTakesFewRequests() throws SQLException {
        skiff.query("SELECT * FROM t WHERE id = 1");
        s3.takeLog();
        assertThat(skiff.query("SELECT * FROM t WHERE id = 54321"))
                .containsExactly("54321 | 380247 | 597531 | note 54321");
        assertThat(s3.takeLog())
                .hasSizeLessThanOrEqualTo(6)
                .filteredOn(request -> request.key().endsWith(".parquet"))
                .hasSize(1);
    }

    @Test
    void aScanFetchesLittleMoreThanItsColumns() throws SQLException {
        s3.takeLog();
        assertThat(skiff.query("SELECT SUM(a), SUM(b) FROM t")).containsExactly("34999650000 | 54999450000");
        long columnBytes = 2L * Long.BYTES * 100_000;
        List<FakeS3.Request> data = s3.takeLog().stream()
                .filter(request -> request.key().endsWith(".parquet"))
                .toList();
        assertThat(data).hasSizeLessThanOrEqualTo(2);
        assertThat(data.stream().mapToLong(FakeS3.Request::answerBytes).sum())
                .isBetween(columnBytes * 9 / 10, columnBytes * 12 / 10);
    }

    @Test
    void manySmallFilesAreFetchedSideBySide() throws SQLException {
        skiff.execute(
                "CREATE TABLE parts (n INT, p INT) PARTITIONED BY (p)",
                "INSERT INTO parts SELECT id, id FROM " + IDS + " WHERE id < 64");
        s3.delay(Duration.ofMillis(150));
        s3.takeMostInFlight();
        try {
            assertThat(skiff.query("SELECT SUM(n) FROM parts")).containsExactly("2016");
        } finally {
            s3.delay(Duration.ZERO);
        }
        assertThat(s3.takeMostInFlight()).isGreaterThanOrEqualTo(8);
    }
}
