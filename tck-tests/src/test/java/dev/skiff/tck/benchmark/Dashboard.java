package dev.skiff.tck.benchmark;

import dev.skiff.tck.Skiff;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.duckdb.DuckDBConnection;

/** Eight connections at once, each with 20 small aggregates over six hours of the web log. No query comes twice. */
final class Dashboard {
    private static final int VIEWERS = 8;
    private static final int TILES = 20;
    private static final List<String> CHARTS = List.of(
            "country, COUNT(*), SUM(revenue)",
            "kind, AVG(latency_ms)",
            "width, COUNT(DISTINCT user_id)",
            "date_trunc('hour', ts), COUNT(*)");

    private final List<Connection> viewers = new ArrayList<>();
    private int round;

    private Dashboard() {}

    static void measure() throws Exception {
        Dashboard ours = new Dashboard();
        Dashboard theirs = new Dashboard();
        try (Connection duckDb = Suite.duckDbOver(WebLog.warehouse())) {
            for (int i = 0; i < VIEWERS; i++) {
                ours.viewers.add(Skiff.open(WebLog.warehouse()).connection());
                theirs.viewers.add(duckDb.unwrap(DuckDBConnection.class).duplicate());
            }
            Race.of(ours::refresh, theirs::refresh, Suite::agree).print("dashboard", "DuckDB");
            for (int i = 0; i < VIEWERS; i++) {
                ours.viewers.get(i).close();
                theirs.viewers.get(i).close();
            }
        }
    }

    private List<String> refresh() throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newFixedThreadPool(VIEWERS);
        try {
            List<String> rows = new ArrayList<>();
            for (Future<List<String>> screen : threads.invokeAll(IntStream.range(0, VIEWERS)
                    .<Callable<List<String>>>mapToObj(viewer -> () -> screen(viewer))
                    .toList())) {
                rows.addAll(screen.get());
            }
            round++;
            return rows;
        } finally {
            threads.shutdown();
        }
    }

    private List<String> screen(int viewer) throws SQLException {
        List<String> rows = new ArrayList<>();
        for (int tile = 0; tile < TILES; tile++) {
            String from = "TIMESTAMP '2026-10-%02d %02d:00:00'"
                    .formatted(1 + (viewer * 3 + tile * 7 + round) % 28, (tile + round * 5) % 24);
            rows.addAll(Skiff.query(
                    viewers.get(viewer),
                    "SELECT %s FROM events WHERE ts >= %s AND ts < %<s + INTERVAL '6' HOUR AND region_id <> %d GROUP BY 1"
                            .formatted(CHARTS.get(tile % CHARTS.size()), from, round * 200 + viewer * TILES + tile)));
        }
        return rows;
    }
}
