package dev.skiff.tck.benchmark;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.paimon.data.GenericRow;

/** Loads of CSV and JSON files, beside DuckDB converting them to Parquet. */
final class FileLoads {
    private static final long ROWS = 12_500_000;
    private static final String COLUMNS =
            "(order_id BIGINT PRIMARY KEY, user_id BIGINT, amount DECIMAL(10, 2), status STRING, address STRING, ts TIMESTAMP(3))";

    private FileLoads() {}

    /** 3M rows of the web log into a new table, whose types are found from the file, which is "csv" or "json". */
    static void intoNewTable(String format) throws Exception {
        Path folder = Datasets.scratch(format);
        Path file = folder.resolve("events." + format);
        String source = "SELECT * FROM read_" + format + "('" + file + "')";
        String parquet = "'" + folder.resolve("events.parquet") + "'";
        String check =
                "SELECT COUNT(*), SUM(user_id), SUM(length(url)), SUM(length(props)), MAX(ts), COUNT(revenue) FROM ";
        AtomicInteger loads = new AtomicInteger();
        try (Skiff duckDb = new Skiff(Suite.duckDbOver(WebLog.warehouse()));
                Skiff skiff = Skiff.open(folder.resolve("warehouse"), "fileAccess=true")) {
            duckDb.execute("COPY (FROM events WHERE event_id < 3000000) TO '" + file + "'");
            Race.of(
                            () -> {
                                skiff.execute("CREATE TABLE t" + loads.incrementAndGet() + " AS " + source);
                                return skiff.query(check + "t" + loads.get());
                            },
                            () -> {
                                duckDb.execute("COPY (" + source + ") TO " + parquet
                                        + " (COMPRESSION zstd, COMPRESSION_LEVEL 1)");
                                return duckDb.query(check + parquet);
                            },
                            Suite::agree)
                    .print(format, "DuckDB");
        }
        Datasets.scratch(format);
    }

    /** A 1 GB file into a primary-key table, in a new JVM with a 512 MB heap. */
    static void byKey() throws Exception {
        Path csv = Datasets.scratch("csv").resolve("orders.csv");
        write(csv);
        Race.of(
                        () -> {
                            JavaProcess shell = JavaProcess.run(
                                    "",
                                    List.of(
                                            "-Xmx512m",
                                            "-jar",
                                            Skiff.jar().toString(),
                                            Datasets.scratch("csv-loaded").toString(),
                                            "--format",
                                            "csv",
                                            "-e",
                                            "CREATE TABLE t " + COLUMNS + " WITH ('bucket' = '2'); COPY t FROM '" + csv
                                                    + "'; SELECT total_record_count FROM t$snapshots LIMIT 1"));
                            return shell.status() == 0
                                    ? shell.out().lines().toList().get(1)
                                    : shell.err();
                        },
                        () -> {
                            try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                                    Statement statement = duckDb.createStatement()) {
                                return String.valueOf(statement.executeLargeUpdate("COPY (FROM read_csv('" + csv
                                        + "')) TO '" + csv + ".parquet' (COMPRESSION zstd)"));
                            }
                        },
                        String::equals)
                .print("csv-by-key, " + Files.size(csv) / 1_000_000 + " MB", "DuckDB");
        Datasets.scratch("csv");
    }

    private static void write(Path csv) throws IOException {
        try (BufferedWriter out = Files.newBufferedWriter(csv)) {
            out.write("order_id,user_id,amount,status,address,ts\n");
            for (long i = 0; i < ROWS; i++) {
                // Stepping by a prime visits every key once, in no order.
                GenericRow row = Orders.PLAIN.row(i * 7_368_787 % ROWS, 0);
                out.write(row.getLong(0) + "," + row.getLong(1) + "," + row.getDecimal(2, 10, 2) + ","
                        + row.getString(3) + ",\"" + row.getString(4) + "\"," + row.getTimestamp(5, 3) + "\n");
            }
        }
    }
}
