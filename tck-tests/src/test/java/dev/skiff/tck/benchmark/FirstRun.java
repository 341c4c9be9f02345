package dev.skiff.tck.benchmark;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import io.trino.tpch.TpchTable;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;

/** A new JVM connects and runs each of TPC-H's queries once: what a person at a SQL tool waits for. */
final class FirstRun {
    private FirstRun() {}

    static void measure() throws Exception {
        Race.of(
                        () -> inNewJvm("skiff", Skiff.jar()),
                        () -> inNewJvm("duckdb", JavaProcess.homeOf(DuckDBConnection.class)),
                        Suite::agree)
                .print("first-run", "DuckDB");
    }

    public static void main(String[] args) throws Exception {
        Path warehouse = Path.of(args[1]);
        try (Connection connection = args[0].equals("duckdb")
                        ? Suite.duckDbOver(warehouse)
                        : DriverManager.getConnection("jdbc:paimon:" + warehouse);
                Statement statement = connection.createStatement()) {
            for (String query : Tpch.queries().values()) {
                ResultSet rows = statement.executeQuery(query);
                while (rows.next()) {
                    StringJoiner row = new StringJoiner(" | ");
                    for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                        row.add(rows.getString(column));
                    }
                    System.out.println(row);
                }
            }
        }
    }

    private static List<String> inNewJvm(String engine, Path driver) throws Exception {
        String classPath = Stream.of(JavaProcess.homeOf(FirstRun.class), JavaProcess.homeOf(TpchTable.class), driver)
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        JavaProcess run = JavaProcess.run(
                "",
                List.of(
                        "-cp",
                        classPath,
                        FirstRun.class.getName(),
                        engine,
                        Datasets.tpch().toString()));
        if (run.status() != 0) {
            throw new IllegalStateException(run.err());
        }
        return run.out().lines().toList();
    }
}
