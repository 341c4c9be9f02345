package dev.skiff.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random queries give DuckDB's rows with the fast paths on and off, with tiny batches and with a tiny budget. */
class RandomQueriesTest {
    private static final int KEYS = 400;
    private static final List<String> SETTINGS =
            List.of("threads=2", "disable=all", "batchSize=3", "memory=256kb&batchSize=50");
    private static final Map<String, String> TABLES = new TreeMap<>(Map.of(
            "merged",
                    ", PRIMARY KEY (k) NOT ENFORCED) WITH ('bucket' = '2', 'write-only' = 'true', 'parquet.page.row.count.limit' = '20')",
            "marked",
                    ", PRIMARY KEY (p, k) NOT ENFORCED) PARTITIONED BY (p) WITH ('deletion-vectors.enabled' = 'true')",
            "appended", ") PARTITIONED BY (p)"));

    private final long seed = Long.getLong("seed", 1);
    private final RandomQueries generator = new RandomQueries(seed, List.copyOf(TABLES.keySet()), KEYS);

    @TempDir
    Path warehouse;

    @Test
    void noSettingChangesTheRows() throws SQLException {
        Map<String, List<String>> expected = new LinkedHashMap<>();
        try (Skiff skiff = Skiff.open(warehouse);
                Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement model = duck.createStatement()) {
            for (String table : TABLES.keySet()) {
                fill(table, skiff, model);
            }
            for (String query : Stream.generate(generator::query)
                    .limit(Integer.getInteger("queries", 150))
                    .toList()) {
                expected.put(query, rows(duck, query));
            }
        }
        List<String> wrong = new ArrayList<>();
        for (String settings : SETTINGS) {
            try (Skiff skiff = Skiff.open(warehouse, settings)) {
                expected.forEach((query, rows) -> {
                    try {
                        List<String> actual = rows(skiff.connection(), query);
                        if (!actual.equals(rows)) {
                            wrong.add(settings + ": " + query + " gives " + actual.size()
                                    + " rows, and not the expected " + rows.size());
                        }
                    } catch (SQLException e) {
                        wrong.add(settings + ": " + query + " fails: " + e.getMessage());
                    }
                });
            }
        }
        assertThat(wrong).as("Seed %d", seed).isEmpty();
    }

    /** Commits over overlapping ranges of keys, so that old versions lie under new ones and statistics differ by file. */
    private void fill(String table, Skiff skiff, Statement model) throws SQLException {
        skiff.execute("CREATE TABLE " + table + " (" + RandomQueries.COLUMNS + TABLES.get(table));
        model.execute("CREATE TABLE " + table + " (" + RandomQueries.COLUMNS + ")");
        for (int commit = 0; commit < 4; commit++) {
            int first = commit * KEYS / 5;
            int end = first + (commit == 0 ? 1 : 2) * KEYS / 5;
            int step = commit % 2 + 1;
            List<Integer> keys = IntStream.range(commit == 3 ? 0 : first, end)
                    .filter(key -> key % step == 0)
                    .boxed()
                    .toList();
            String insert = keys.stream()
                    .map(generator::row)
                    .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", ""));
            if (TABLES.get(table).contains("PRIMARY KEY")) {
                model.execute(keys.stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(", ", "DELETE FROM " + table + " WHERE k IN (", ")")));
            }
            model.execute(insert);
            skiff.execute(insert);
        }
        String delete = "DELETE FROM " + table + " WHERE i < 5";
        model.execute(delete);
        skiff.execute(delete);
    }

    private static List<String> rows(Connection connection, String query) throws SQLException {
        List<String> rows = Skiff.query(connection, query);
        return query.contains(" OFFSET ") ? rows : rows.stream().sorted().toList();
    }
}
