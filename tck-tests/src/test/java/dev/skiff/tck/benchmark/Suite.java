package dev.skiff.tck.benchmark;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Queries on the append tables of one warehouse. Its figure is the geometric mean of their times. */
record Suite(String name, Path warehouse, Map<String, String> queries) {
    private static final double TOLERANCE = 1e-4;
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(E-?\\d+)?");

    interface Peer {
        List<String> query(String sql) throws Exception;
    }

    /** DuckDB with a view of each table's Parquet files. It divides integers and orders NULL as Skiff does. */
    static Connection duckDbOver(Path warehouse) throws IOException, SQLException {
        Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement setUp = duckDb.createStatement();
                Stream<Path> tables = Files.list(warehouse.resolve("default.db"))) {
            setUp.execute("SET autoinstall_known_extensions = false; SET integer_division = true;"
                    + " SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
            for (Path table : tables.toList()) {
                setUp.execute("CREATE VIEW \"%s\" AS FROM read_parquet('%s/bucket-0/*.parquet')"
                        .formatted(table.getFileName(), table));
            }
        }
        return duckDb;
    }

    /** Rows that tie may come in any order, and the engines round quotients at different digits. */
    static boolean agree(List<String> ours, List<String> theirs) {
        List<String> left = cells(ours);
        List<String> right = cells(theirs);
        return left.size() == right.size()
                && IntStream.range(0, left.size()).allMatch(i -> agree(left.get(i), right.get(i)));
    }

    void besideDuckDb() throws Exception {
        try (Connection duckDb = duckDbOver(warehouse)) {
            beside("DuckDB", sql -> Skiff.query(duckDb, sql));
        }
    }

    void beside(String peerName, Peer peer) throws Exception {
        List<Race> races = new ArrayList<>();
        try (Skiff skiff = Skiff.open(warehouse)) {
            for (Map.Entry<String, String> query : queries.entrySet()) {
                Race race =
                        Race.of(() -> skiff.query(query.getValue()), () -> peer.query(query.getValue()), Suite::agree);
                race.print(name + ", " + query.getKey(), peerName);
                races.add(race);
            }
        }
        new Race(
                        geometricMean(races.stream().mapToDouble(Race::skiff)),
                        geometricMean(races.stream().mapToDouble(Race::peer)))
                .print(name + ", geometric mean", peerName);
    }

    private static boolean agree(String ours, String theirs) {
        return ours.equals(theirs)
                || (NUMBER.matcher(ours).matches()
                        && NUMBER.matcher(theirs).matches()
                        && Math.abs(Double.parseDouble(ours) - Double.parseDouble(theirs)) < TOLERANCE);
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
