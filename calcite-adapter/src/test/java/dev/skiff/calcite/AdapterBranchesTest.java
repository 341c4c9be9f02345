package dev.skiff.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** A host's Calcite sees the partitions of a fallback branch, and relies on no key of the table's own. */
class AdapterBranchesTest extends OnLake {
    @Test
    void aFallbackBranchIsReadAndNotChanged() throws Exception {
        lake.driver(
                "CREATE TABLE t (p INT NOT NULL, k INT NOT NULL) PARTITIONED BY (p)",
                "CALL sys.create_branch('t', 'raw')",
                "ALTER TABLE t SET ('primary-key' = 'p,k', 'scan.fallback-branch' = 'raw')",
                "INSERT INTO t$branch_raw VALUES (1, 9), (2, 2), (2, 2)",
                "INSERT INTO t VALUES (1, 1), (1, 3)");

        assertThat(Lake.query(calcite, "SELECT COUNT(*) FROM t")).containsExactly("4");
        assertThat(Lake.query(calcite, "SELECT DISTINCT p, k FROM t")).hasSize(3);
        assertThatThrownBy(() -> Lake.update(calcite, "DELETE FROM t WHERE k = 2"))
                .hasStackTraceContaining("t$branch_raw");
        assertThat(Lake.update(calcite, "DELETE FROM t WHERE p = 1 AND k = 3")).isEqualTo(1);
    }
}
