package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** COPY and read_parquet exchange files with DuckDB. */
class DuckDbFilesTest {
    @Test
    void duckDbsParquetLoadsAndDuckDbReadsOurs(@TempDir Path folder) throws Exception {
        Path theirs = folder.resolve("theirs.parquet");
        Path ours = folder.resolve("ours.parquet");
        try (Skiff skiff = Skiff.open(folder.resolve("warehouse"), "fileAccess=true");
                Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute(
                    "COPY (SELECT n::UINTEGER AS id, 'n' || n AS name, [n, NULL] AS pair, {'x': n / 4} AS part FROM range(10000) r(n)) TO '"
                            + theirs + "'");
            String query = "SELECT * FROM read_parquet('%s') WHERE id %% 1000 = 1 AND name > 'n2' ORDER BY id";
            assertThat(skiff.query(query.formatted(theirs)))
                    .hasSize(8)
                    .isEqualTo(Skiff.query(duckDb, query.formatted(theirs)));
            skiff.execute("COPY (SELECT * FROM read_parquet('" + theirs + "')) TO '" + ours + "'");
            assertThat(Skiff.query(duckDb, query.formatted(ours))).isEqualTo(skiff.query(query.formatted(theirs)));
        }
    }
}
