package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Upkeep that commits goes through the server, and what it cannot do there is refused. */
class RestUpkeepTest extends WithRestServer {
    @Test
    void theServerSeesEachCommit() throws Exception {
        skiff.execute(
                "CREATE TABLE t PARTITIONED BY (dt) WITH ('write-only' = 'true', 'compaction.min.file-num' = '2', "
                        + "'partition.expiration-time' = '1 d', 'tag.automatic-creation' = 'watermark', "
                        + "'end-input.watermark' = '86400000') AS SELECT 1 AS n, '2001-01-01' AS dt",
                "INSERT INTO t VALUES (2, 'x')",
                "INSERT INTO t VALUES (3, 'x')");
        server.takeRequests();
        assertThat(skiff.query("CALL sys.maintain('*', TRUE)")).hasSize(3).allMatch(row -> row.contains("| due |"));
        assertThat(server.takeRequests()).allMatch(request -> request.startsWith("GET"));
        assertThat(skiff.query("CALL sys.maintain('*')")).hasSize(3).allMatch(row -> row.contains("| done |"));
        assertThat(paimon.rows("t")).containsExactly("2 | x", "3 | x");

        skiff.execute("CALL sys.compact_manifest('t')", "CALL sys.rollback_to_as_latest('t', '1970-01-01')");
        assertThat(paimon.rows("t")).containsExactly("1 | 2001-01-01");
        skiff.execute("CALL sys.create_branch('t', 'b')");
        assertFails("0A000", "CALL sys.rename_branch('t', 'b', 'c')");
        assertFails("0A000", "CALL sys.merge_branch('t', 'b')");
        skiff.execute("CALL sys.purge_files('t')");
        assertThat(paimon.rows("t")).isEmpty();
        assertThat(skiff.query("SELECT * FROM t$snapshots")).hasSize(1);
    }
}
