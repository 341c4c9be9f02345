package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.paimon.predicate.PredicateBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Fallback branches and statistics under the REST catalog. */
class RestBranchesTest extends WithRestServer {
    @BeforeEach
    void twoBranches() throws Exception {
        skiff.execute(
                "CREATE TABLE t (p INT, k INT, v INT) PARTITIONED BY (p)",
                "CALL sys.create_branch('t', 'live')",
                "ALTER TABLE t$branch_live SET ('primary-key' = 'p, K', 'bucket' = '1')",
                "ALTER TABLE t SET ('scan.fallback-branch' = 'live')",
                "INSERT INTO t$branch_live VALUES (1, 1, 0), (2, 1, 1), (2, 1, 2)",
                "INSERT INTO t VALUES (1, 1, 5)");
    }

    @Test
    void aBranchWithAKeyOfItsOwnFillsIn() throws Exception {
        assertRows("t", "1 | 1 | 5", "2 | 1 | 2");

        skiff.execute("ANALYZE t");
        assertThat(table("t").statistics().orElseThrow().mergedRecordCount()).hasValue(2);
        assertThat(skiff.query("SELECT record_count, file_count FROM sys.tables"))
                .containsExactly("1 | 1");
    }

    @Test
    void theDoctorAccountsForTheFolder() throws Exception {
        assertThat(skiff.query("CALL sys.doctor('*')"))
                .map(row -> row.split(" \\| ")[2])
                .containsExactly("live data", "metadata", "branch");
    }

    @Test
    void nothingShowsTheRowsThatAFilterHides() throws Exception {
        skiff.execute("ANALYZE t", "ALTER TABLE t SET ('query-auth.enabled' = 'true')");
        server.paimonServer()
                .setRowFilterAuth(
                        id("t"), List.of(new PredicateBuilder(table("t").rowType()).equal(2, 5)));

        for (String sql : List.of(
                "SELECT * FROM t", "SELECT * FROM t$statistics", "SELECT * FROM t$table_indexes", "ANALYZE t")) {
            assertFails("42501", sql);
        }
        assertThat(skiff.query("SELECT * FROM t$binlog /*+ OPTIONS('scan.fallback-branch' = '') */"))
                .containsExactly("+I | [1] | [1] | [5]");
        assertThat(skiff.query("SELECT * FROM sys.partitions")).isEmpty();
        assertThat(skiff.query("CALL sys.doctor('t')"))
                .singleElement()
                .asString()
                .contains("not examined");
        assertThat(skiff.query("SELECT record_count FROM sys.tables")).containsExactly("NULL");
    }
}
