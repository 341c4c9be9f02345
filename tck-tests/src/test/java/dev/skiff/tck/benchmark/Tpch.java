package dev.skiff.tck.benchmark;

import dev.skiff.tck.Skiff;
import dev.skiff.tck.engines.ChildEngine;
import dev.skiff.tck.engines.EngineProgram;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** TPC-H's 22 queries at scale factor 1, on append tables. */
final class Tpch {
    private static final int QUERIES = 22;
    private static final double TOLERANCE = 1e-4;

    private Tpch() {}

    private interface Peer {
        List<String> query(String sql) throws Exception;
    }

    /** DuckDB reads the tables' Parquet files. */
    static void besideDuckDb() throws Exception {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement setUp = duckDb.createStatement()) {
            for (TpchTable<?> table : TpchTable.getTables()) {
                setUp.execute("CREATE VIEW %2$s AS FROM read_parquet('%s/default.db/%2$s/bucket-0/*.parquet')"
                        .formatted(Datasets.tpch(), table.getTableName()));
            }
            race("tpch", "DuckDB", sql -> Skiff.query(duckDb, sql));
        }
    }

    static void besideFlink() throws Exception {
        String cores = String.valueOf(Runtime.getRuntime().availableProcessors());
        try (ChildEngine flink = EngineProgram.compile("flink", "FlinkBatch", Datasets.scratch("flink"))
                .start(List.of("-Xmx6g"), "FlinkBatch", Datasets.tpch().toString(), cores, "3g")) {
            race("tpch-flink", "Flink", flink::ask);
        }
    }

    private static void race(String workload, String peerName, Peer peer) throws Exception {
        List<Race> races = new ArrayList<>();
        try (Skiff skiff = Skiff.open(Datasets.tpch())) {
            for (int number = 1; number <= QUERIES; number++) {
                String sql = query(number);
                races.add(Race.of(() -> skiff.query(sql), () -> peer.query(sql), Tpch::agree));
                races.get(number - 1).print(workload + ", query " + number, peerName);
            }
        }
        new Race(
                        geometricMean(races.stream().mapToDouble(Race::skiff)),
                        geometricMean(races.stream().mapToDouble(Race::peer)))
                .print(workload + ", geometric mean", peerName);
    }

    /** The text that the generator ships, in standard spelling and with query 15's view as a WITH clause. */
    private static String query(int number) throws IOException {
        try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8)
                    .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)")
                    .replaceAll("(?i)\\bdate ?\\(('[^']*')\\)", "DATE $1")
                    .replaceAll("\\bvalue\\b", "stock_value")
                    .replaceAll("--.*|;", "");
        }
    }

    /** Rows that tie may come in any order, and the engines round quotients at different digits. */
    private static boolean agree(List<String> ours, List<String> theirs) {
        List<String> left = cells(ours);
        List<String> right = cells(theirs);
        return left.size() == right.size()
                && IntStream.range(0, left.size())
                        .allMatch(i -> left.get(i).equals(right.get(i))
                                || ((left.get(i) + right.get(i)).matches("[-.\\d]+")
                                        && Math.abs(Double.parseDouble(left.get(i)) - Double.parseDouble(right.get(i)))
                                                < TOLERANCE));
    }

    private static List<String> cells(List<String> rows) {
        return rows.stream()
                .sorted()
                .flatMap(row -> Stream.of(row.split(" \\| ")))
                .toList();
    }

    private static double geometricMean(DoubleStream values) {
        return Math.exp(values.map(Math::log).average().orElseThrow());
    }
}
