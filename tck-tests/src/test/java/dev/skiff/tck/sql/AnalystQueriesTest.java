package dev.skiff.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Statements as analysts and BI tools write them, one on each line of {@code analyst.sql}, give DuckDB's answers. */
class AnalystQueriesTest {
    @Test
    void giveDuckDbsAnswers(@TempDir Path warehouse) throws IOException, SQLException, URISyntaxException {
        List<String> wrong = new ArrayList<>();
        Path script =
                Path.of(AnalystQueriesTest.class.getResource("/analyst.sql").toURI());
        try (Skiff skiff = Skiff.open(warehouse, "timeZone=UTC");
                Connection duckDb = Answers.duckDb()) {
            for (String sql : Files.readAllLines(script)) {
                try (Statement statement = duckDb.createStatement()) {
                    if (sql.matches("(?i)(WITH .*\\) )?(CREATE|INSERT|UPDATE|DELETE|MERGE) .*")) {
                        statement.execute(sql);
                        skiff.execute(sql);
                    } else if (!sql.isBlank() && !sql.startsWith("--")) {
                        Answers.difference(skiff.connection(), duckDb, sql)
                                .ifPresent(difference -> wrong.add(sql + "\n  " + difference));
                    }
                } catch (SQLException e) {
                    wrong.add(sql + "\n  " + e);
                }
            }
        }
        assertThat(String.join("\n", wrong)).isEmpty();
    }
}
