package dev.skiff.tck.benchmark;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;

/** Queries on lineitem that must spill, each once in a new JVM with a 256 MB heap, beside DuckDB with no such limit. */
final class SmallHeap {
    private SmallHeap() {}

    static void measure() throws Exception {
        Path warehouse = Datasets.tpch();
        race(warehouse, "sort", "SELECT l_comment, l_orderkey, * FROM lineitem ORDER BY l_comment");
        race(
                warehouse,
                "6M groups",
                "SELECT max(l_comment), l_orderkey + count(*) FROM lineitem GROUP BY l_orderkey, l_linenumber");
        race(
                warehouse,
                "self-join",
                "SELECT a.l_comment || b.l_comment, a.l_partkey + b.l_suppkey FROM lineitem a JOIN lineitem b USING (l_orderkey, l_linenumber)");
        race(
                warehouse,
                "one window",
                "SELECT lag(l_comment) OVER w, sum(l_partkey) OVER w + row_number() OVER w + count(DISTINCT l_partkey) OVER w"
                        + " FROM lineitem WINDOW w AS (ORDER BY l_shipdate, l_orderkey, l_linenumber)");
    }

    private static void race(Path warehouse, String name, String query) throws Exception {
        long start = System.nanoTime();
        String expected;
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:;jdbc_stream_results=true");
                Statement setUp = duckDb.createStatement()) {
            setUp.execute("CREATE VIEW lineitem AS FROM read_parquet('%s/default.db/lineitem/bucket-0/*.parquet')"
                    .formatted(warehouse));
            expected = Client.digest(duckDb, query);
        }
        double peerSeconds = Race.secondsSince(start);
        Path classes = Path.of(
                Client.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        start = System.nanoTime();
        JavaProcess client = JavaProcess.run(
                "",
                List.of(
                        "-Xmx256m",
                        "-cp",
                        Skiff.jar() + File.pathSeparator + classes,
                        Client.class.getName(),
                        warehouse.toString(),
                        query));
        if (!client.out().equals(expected)) {
            throw new AssertionError(name + ": Skiff gave " + client + ", and DuckDB " + expected);
        }
        new Race(Race.secondsSince(start), peerSeconds).print("memory, " + name, "DuckDB");
    }

    /** The program in the small JVM. */
    static final class Client {
        private Client() {}

        public static void main(String[] args) throws SQLException {
            try (Connection connection = DriverManager.getConnection("jdbc:paimon:" + args[0])) {
                System.out.print(digest(connection, args[1]));
            }
        }

        /** Of rows that begin with a text and a number. If the query ends by sorting the texts, their order counts. */
        static String digest(Connection connection, String query) throws SQLException {
            long count = 0;
            long content = 0;
            long order = 0;
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(query)) {
                for (; rows.next(); count++) {
                    long text = Objects.hashCode(rows.getString(1));
                    content += (text | 1) * rows.getLong(2);
                    order = 31 * order + text;
                }
            }
            return count + " rows, content " + content
                    + (query.endsWith("ORDER BY l_comment") ? ", order " + order : "");
        }
    }
}
