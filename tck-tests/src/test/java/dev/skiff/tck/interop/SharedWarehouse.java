package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A new warehouse for each test, which both Skiff and Paimon have open. */
abstract class SharedWarehouse {
    Path folder;
    Skiff skiff;
    Paimon paimon;

    @BeforeEach
    void openBoth(@TempDir Path temporary) throws Exception {
        folder = temporary;
        skiff = Skiff.open(folder.resolve("warehouse"), "fileAccess=true");
        paimon = Paimon.open(folder.resolve("warehouse"));
    }

    @AfterEach
    void closeBoth() throws Exception {
        skiff.close();
        paimon.close();
    }

    /** Runs a statement, and returns its warnings. */
    List<String> told(String sql) throws SQLException {
        try (Statement statement = skiff.connection().createStatement()) {
            statement.execute(sql);
            return Stream.iterate(statement.getWarnings(), Objects::nonNull, SQLWarning::getNextWarning)
                    .map(SQLWarning::getMessage)
                    .toList();
        }
    }

    /** The rows of a table or system table, on which the two must agree. */
    List<String> agreedRows(String table) throws Exception {
        // Paimon was given the warehouse as a URI, and repeats its scheme in the paths of files.
        List<String> rows = paimon.rows(table).stream()
                .map(row -> row.replace(
                        "file:" + paimon.warehouse(), paimon.warehouse().toString()))
                .toList();
        assertThat(skiff.query("SELECT * FROM `" + table + "`")).as(table).containsExactlyInAnyOrderElementsOf(rows);
        return rows;
    }
}
