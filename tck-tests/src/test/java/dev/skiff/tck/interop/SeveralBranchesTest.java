package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Paimon;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fallback branches and chain tables have the rows that Paimon finds in them. */
class SeveralBranchesTest extends SharedWarehouse {
    private static final String LINKS =
            " SET ('scan.fallback-snapshot-branch' = 'full', 'scan.fallback-delta-branch' = 'delta')";

    @Test
    void aKeptPlanAndTimeTravelFollowTheOtherBranch() throws Exception {
        skiff.execute(
                "CREATE TABLE t (p INT, n INT) PARTITIONED BY (p)",
                "CALL sys.create_branch('t', 'live')",
                "ALTER TABLE t SET ('scan.fallback-branch' = 'live')",
                "INSERT INTO t$branch_live VALUES (1, 10), (2, 20)",
                "INSERT INTO t$branch_live VALUES (2, 21)",
                "INSERT INTO t VALUES (1, 1)");
        try (PreparedStatement sum = skiff.connection().prepareStatement("SELECT SUM(n) FROM t")) {
            assertThat(number(sum)).isEqualTo(42);
            skiff.execute("INSERT INTO t$branch_live VALUES (3, 100)");
            assertThat(number(sum)).isEqualTo(142);
        }

        assertThat(skiff.query("SELECT * FROM t VERSION AS OF 1"))
                .hasSize(3)
                .containsExactlyInAnyOrderElementsOf(
                        Paimon.rows(paimon.table("t").copy(Map.of("scan.snapshot-id", "1"))));
        for (String name : List.of("t", "t$partitions", "t$audit_log", "t$ro", "t$files")) {
            agreedRows(name);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'merge-engine' = 'deduplicate'",
                "'deletion-vectors.enabled' = 'true'",
                "'merge-engine' = 'partial-update'"
            })
    void aChainThatBothEnginesWrite(String options) throws Exception {
        createChain(options);
        Random random = new Random(options.hashCode());
        for (int version = 1; version <= 24; version++) {
            String region = random.nextBoolean() ? "a/b" : "c";
            String day = "2024010" + (1 + random.nextInt(6));
            int key = random.nextInt(4);
            String row =
                    "('%s', '%s', %d, %d, %s)".formatted(region, day, key, version, version % 3 == 0 ? null : version);
            switch (random.nextInt(8)) {
                case 0 -> skiff.execute("INSERT INTO t$branch_full VALUES " + row);
                case 1 -> skiff.execute("CALL sys.compact('t$branch_delta')");
                case 2, 3 -> {
                    boolean deletes = random.nextBoolean() && !options.contains("partial-update");
                    paimon.write(
                            paimon.table("t$branch_delta"),
                            List.of(GenericRow.ofKind(
                                    deletes ? RowKind.DELETE : RowKind.INSERT,
                                    BinaryString.fromString(region),
                                    BinaryString.fromString(day),
                                    key,
                                    version,
                                    version)));
                }
                default -> skiff.execute("INSERT INTO t$branch_delta VALUES " + row);
            }
        }
        List<String> rows = agreedRows("t");

        assertThat(skiff.query("SELECT * FROM t WHERE dt = '20240105' AND k = 1"))
                .containsExactlyInAnyOrderElementsOf(rows.stream()
                        .filter(row -> row.contains("20240105 | 1 |"))
                        .toList());
        assertThat(skiff.query("SELECT COUNT(*) FROM t")).containsExactly(String.valueOf(rows.size()));
        skiff.execute("CALL sys.compact_chain_table('t', 'dt=20240104')");
        assertThat(agreedRows("t")).isEqualTo(rows);
    }

    @Test
    void timeTravelFindsABranchThatWasAlteredAndNotWritten() throws Exception {
        skiff.execute(
                "CREATE TABLE t (p INT) PARTITIONED BY (p)",
                "CALL sys.create_branch('t', 'live')",
                "ALTER TABLE t SET ('scan.fallback-branch' = 'live')",
                "INSERT INTO t$branch_live VALUES (2)",
                "ALTER TABLE t ADD n INT",
                "ALTER TABLE t$branch_live ADD n INT",
                "INSERT INTO t VALUES (1, 1)");
        assertThat(skiff.query("SELECT * FROM t VERSION AS OF 1")).containsExactly("1 | 1", "2 | NULL");
    }

    @Test
    void aBranchMergesItsPendingFiles() throws Exception {
        skiff.execute(
                "CREATE TABLE t (p INT, k INT, PRIMARY KEY (p, k)) PARTITIONED BY (p) WITH ('bucket' = '-2',"
                        + " 'postpone.batch-write-fixed-bucket' = 'false', 'postpone.merge-on-read' = 'true')",
                "CALL sys.create_branch('t', 'live')",
                "ALTER TABLE t SET ('scan.fallback-branch' = 'live')",
                "INSERT INTO t$branch_live VALUES (1, 9), (2, 2), (2, 2)",
                "INSERT INTO t VALUES (1, 1)");
        assertThat(skiff.query("SELECT * FROM t")).containsExactly("1 | 1", "2 | 2");
    }

    @Test
    void expiryKeepsWhatLaterDeltasRestOn() throws Exception {
        createChain("'merge-engine' = 'deduplicate'");
        skiff.execute(
                "INSERT INTO t$branch_full VALUES ('c', '20240102', 1, 1, 1), ('c', '20240104', 2, 1, 1), ('d', '20240101', 1, 1, 1)",
                """
                INSERT INTO t$branch_delta VALUES ('c', '20240101', 3, 1, 1), ('c', '20240103', 3, 1, 1),
                  ('c', '20240105', 4, 1, 1), ('d', '20240102', 2, 1, 1), ('e', '20240101', 1, 1, 1)""");
        List<String> kept = agreedRows("t").stream()
                .filter(row -> !row.matches("c \\| 2024010[123].*"))
                .toList();

        assertThat(skiff.query("CALL sys.expire_partitions('t', '1 d')")).hasSize(3);
        assertThat(agreedRows("t")).isEqualTo(kept);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeletedKeyStaysDeletedThroughCompaction(boolean vectors) throws Exception {
        createChain("'deletion-vectors.enabled' = '" + vectors + "'");
        skiff.execute(
                "INSERT INTO t$branch_full VALUES ('c', '20240101', 1, 1, 1), ('c', '20240101', 2, 1, 1)",
                "ALTER TABLE t$branch_full SET ('my.note' = 'another schema 2')",
                "INSERT INTO t$branch_delta VALUES ('c', '20240102', 1, 2, 2), ('c', '20240102', 3, 2, 2)",
                "DELETE FROM t$branch_delta WHERE k = 1");
        List<String> expected = List.of("c | 20240102 | 2 | 1 | 1", "c | 20240102 | 3 | 2 | 2");

        assertThat(agreedRows("t")).hasSize(4).containsAll(expected);
        skiff.execute("CALL sys.compact('t$branch_delta')");
        assertThat(agreedRows("t")).hasSize(4).containsAll(expected);
    }

    @Test
    void theTwoBranchesStayInStep() throws Exception {
        createChain("'merge-engine' = 'deduplicate'");
        skiff.execute(
                "INSERT INTO t$branch_full VALUES ('c', '20240101', 1, 1, 1)",
                "INSERT INTO t$branch_delta VALUES ('c', '20240102', 2, 2, 2), ('c', '20240103', 3, 3, 3)");
        assertThatThrownBy(() -> skiff.execute("TRUNCATE TABLE t$branch_full")).hasMessageContaining("rest on it");
        assertThatThrownBy(() -> skiff.query("SELECT STREAM * FROM t")).hasMessageContaining("t$branch_delta");

        skiff.execute(
                "CALL sys.compact_chain_table('t', 'region=c,dt=20240102')",
                "INSERT INTO t$branch_delta VALUES ('c', '20240102', 4, 4, 4)",
                "CALL sys.compact_chain_table('t', 'region=c,dt=20240102')");
        assertThat(skiff.query("SELECT k FROM t WHERE dt = '20240102' ORDER BY k"))
                .containsExactly("1", "2");

        skiff.execute("CALL sys.compact_chain_table('t', 'region=c,dt=20240102', TRUE)");
        assertThat(skiff.query("SELECT k FROM t$branch_full WHERE dt = '20240102' ORDER BY k"))
                .containsExactly("1", "2", "4");

        skiff.execute("INSERT OVERWRITE t$branch_delta VALUES ('c', '20240102', 5, 5, 5)");
        assertThat(agreedRows("t$branch_full")).containsExactly("c | 20240101 | 1 | 1 | 1");
        assertThat(agreedRows("t")).hasSize(6);
    }

    private void createChain(String options) throws Exception {
        skiff.execute(
                """
                CREATE TABLE t (region STRING, dt STRING, k INT, version INT, n INT, PRIMARY KEY (region, dt, k))
                PARTITIONED BY (region, dt) WITH ('chain-table.enabled' = 'true', 'chain-table.chain-partition-keys' = 'dt',
                  'bucket' = '2', 'sequence.field' = 'version', 'partition.timestamp-pattern' = '$dt',
                  'partition.timestamp-formatter' = 'yyyyMMdd', %s)""".formatted(options),
                "CALL sys.create_branch('t', 'full')",
                "CALL sys.create_branch('t', 'delta')",
                "ALTER TABLE t" + LINKS,
                "ALTER TABLE t$branch_full" + LINKS,
                "ALTER TABLE t$branch_delta" + LINKS);
    }

    private static long number(PreparedStatement query) throws Exception {
        try (ResultSet result = query.executeQuery()) {
            assertThat(result.next()).isTrue();
            return result.getLong(1);
        }
    }
}
