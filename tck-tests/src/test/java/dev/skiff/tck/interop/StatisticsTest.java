package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.stats.ColStats;
import org.apache.paimon.stats.Statistics;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.junit.jupiter.api.Test;

/** ANALYZE TABLE: each engine reads the other's statistics, and their files live as long as a snapshot names them. */
class StatisticsTest extends SharedWarehouse {
    @Test
    void paimonParsesTheBoundsOfEveryType() throws Exception {
        skiff.execute(
                """
                CREATE TABLE t (i TINYINT, x DOUBLE, price DECIMAL(20, 2), d DATE, clock TIME(3), at TIMESTAMP(6),
                  instant TIMESTAMP_LTZ(3), s STRING, b BYTES, yes BOOLEAN, tags ARRAY<INT>)""",
                """
                INSERT INTO t VALUES (1, CAST('NaN' AS DOUBLE), -2.50, DATE '1970-01-03', TIME '00:00:01',
                    TIMESTAMP '1965-01-02 03:04:05.000678', '2024-01-01 01:00:00+01:00', 'über', x'01', TRUE, ARRAY[1]),
                  (1, 1e-9, 7, NULL, NULL, NULL, NULL, 'ab', NULL, FALSE, NULL)""",
                "ALTER TABLE t RENAME i TO n",
                "ANALYZE TABLE t COMPUTE STATISTICS FOR ALL COLUMNS",
                "INSERT INTO t (n) VALUES (9)");

        Statistics found = paimon.table("t").statistics().orElseThrow();
        Map<String, ColStats<?>> columns = found.colStats();
        assertThat(found.snapshotId()).isEqualTo(1);
        assertThat(found.mergedRecordCount()).hasValue(2);
        assertThat(found.mergedRecordSize().orElseThrow()).isPositive();
        assertThat(columns.get("n").distinctCount()).hasValue(1);
        assertThat(List.<Object>of(
                        columns.get("n").max().orElseThrow(),
                        columns.get("x").min().orElseThrow(),
                        columns.get("price").min().orElseThrow(),
                        columns.get("d").min().orElseThrow(),
                        columns.get("clock").min().orElseThrow(),
                        columns.get("at").min().orElseThrow(),
                        columns.get("instant").min().orElseThrow()))
                .containsExactly(
                        (byte) 1,
                        1e-9,
                        Decimal.fromBigDecimal(new BigDecimal("-2.50"), 20, 2),
                        2,
                        1000,
                        Timestamp.fromLocalDateTime(LocalDateTime.parse("1965-01-02T03:04:05.000678")),
                        Timestamp.fromInstant(Instant.parse("2024-01-01T00:00:00Z")));
        assertThat(columns.get("s").avgLen()).hasValue(3);
        assertThat(columns.get("s").maxLen()).hasValue(4);
        assertThat(columns.get("tags").nullCount()).hasValue(1);
        agreedRows("t$statistics");
    }

    @Test
    void noAnswerComesFromThem() throws Exception {
        skiff.execute("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1), (2), (2)");
        try (BatchTableCommit commit = paimon.table("t").newBatchWriteBuilder().newCommit()) {
            commit.updateStatistics(
                    new Statistics(1, 0, 1000L, -1L, Map.of("n", ColStats.newColStats(0, 1L, 50, 50, 9L, null, null))));
        }
        String join =
                "SELECT COUNT(*), MIN(a.n), COUNT(DISTINCT b.n) FROM t a JOIN t b ON a.n = b.n JOIN t c ON c.n = b.n";

        assertThat(agreedRows("t$statistics")).hasSize(1);
        assertThat(skiff.query("SELECT COUNT(*), MAX(n) FROM t")).containsExactly("3 | 2");
        assertThat(skiff.query(join)).containsExactly("9 | 1 | 2");

        skiff.execute("ANALYZE t");
        for (Path file : files()) {
            Files.delete(file);
        }
        assertThat(skiff.query(join)).containsExactly("9 | 1 | 2");
    }

    @Test
    void aFileGoesWithTheLastSnapshotThatNamesIt() throws Exception {
        String expire = "CALL sys.expire_snapshots(`table` => 't', retain_max => 1, retain_min => 1)";
        skiff.execute(
                "CREATE TABLE t (n INT)",
                "INSERT INTO t VALUES (1)",
                "ANALYZE t",
                "INSERT INTO t VALUES (2)",
                "ANALYZE t",
                "INSERT INTO t VALUES (3)");
        assertThat(files()).hasSize(2);

        skiff.execute(expire, "CALL sys.remove_orphan_files('t', CAST(CURRENT_TIMESTAMP AS STRING))");
        assertThat(files()).hasSize(1);
        assertThat(paimon.table("t").statistics().orElseThrow().mergedRecordCount())
                .hasValue(2);

        skiff.execute("ALTER TABLE t ADD m INT", "INSERT INTO t VALUES (4, 4)", expire);
        assertThat(files()).isEmpty();
        assertThat(agreedRows("t$statistics")).isEmpty();
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(paimon.warehouse().resolve("default.db/t/statistics"))) {
            return files.toList();
        }
    }
}
