package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables from older releases have other defaults, codecs and manifest schemas. */
class OlderReleasesTest extends SharedWarehouse {
    @ParameterizedTest
    @ValueSource(strings = {"0.8.2", "1.3.1"})
    void theirTablesAreReadChangedAndMaintained(String version) throws Exception {
        OlderRelease.write(version, folder.resolve("warehouse"));
        for (String table : OlderRelease.TABLES) {
            int rows = OlderRelease.ROWS + (table.equals("log") ? 1 : -1);
            assertThat(agreedRows(table)).hasSize(rows);
            agreedRows(table + "$files");
            assertThat(skiff.query("SELECT k, d FROM " + table + " WHERE n < 0 AND s LIKE '%number 1'"))
                    .containsExactly("1 | 2024-01-16");
            assertThat(skiff.execute("UPDATE " + table + " SET n = 5000000000 WHERE k BETWEEN 10 AND 12"))
                    .isEqualTo(3);
            skiff.execute("ALTER TABLE " + table + " ADD note STRING", "DELETE FROM " + table + " WHERE k = 7");
            assertThat(agreedRows(table)).hasSize(rows - 1);
            skiff.execute(
                    "CALL sys.compact('default." + table + "')",
                    "CALL sys.expire_snapshots(`table` => 'default." + table + "', retain_max => 1)");
            assertThat(agreedRows(table)).hasSize(rows - 1);
        }
        assertThat(skiff.query("SELECT COUNT(*), MIN(n) FROM plain VERSION AS OF 'loaded'"))
                .containsExactly("300 | 0");
        assertThat(skiff.query("SELECT DISTINCT file_format FROM plain$files"))
                .containsExactly(version.equals("0.8.2") ? "orc" : "parquet");
    }
}
