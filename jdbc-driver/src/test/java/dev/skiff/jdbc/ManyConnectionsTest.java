package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Effort;
import dev.skiff.tck.JavaProcess;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pool of connections in a small heap, with default properties, beside results that were left open. */
class ManyConnectionsTest {
    @TempDir
    private Path warehouse;

    @ParameterizedTest
    @ValueSource(strings = {"PRIMARY KEY", "NOT NULL"})
    void allFinishWithRightAnswersOnBoundedThreads(String constraint) throws Exception {
        JavaProcess server = JavaProcess.run(
                "",
                List.of(
                        "-Xmx" + Effort.of(128, 256) + "m",
                        "-XX:+UseG1GC",
                        "-XX:ActiveProcessorCount=2",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:TieredStopAtLevel=" + Effort.of(1, 4),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Server.class.getName(),
                        "jdbc:paimon:" + warehouse,
                        constraint,
                        Integer.toString(Effort.of(150_000, 1_000_000)),
                        Integer.toString(Effort.of(24, 64))));
        assertThat(server.status()).as(server.out() + server.err()).isZero();
        assertThat(Integer.parseInt(server.out().strip())).as("threads").isBetween(1, 40);
    }

    /** Fails on a wrong answer, and prints the most threads of Skiff's that it saw. */
    record Server(String url, int rows) {
        private static final int KINDS = 5;

        public static void main(String[] args) throws Exception {
            Server server = new Server(args[0], Integer.parseInt(args[2]));
            server.fill(args[1]);
            int connections = Integer.parseInt(args[3]);
            List<ResultSet> open = new ArrayList<>();
            for (int i = 0; i < connections / 2; i++) {
                open.add(server.leaveOpen(i % 8 == 7 ? " ORDER BY name" : ""));
            }
            ExecutorService pool = Executors.newFixedThreadPool(connections);
            List<Future<Void>> clients = IntStream.range(0, connections)
                    .mapToObj(client -> pool.submit(() -> server.work(client)))
                    .toList();
            pool.shutdown();
            long threads = 0;
            do {
                threads = Math.max(threads, skiffThreads());
            } while (!pool.awaitTermination(100, TimeUnit.MILLISECONDS));
            for (Future<Void> client : clients) {
                client.get();
            }
            for (ResultSet result : open) {
                server.readRest(result);
            }
            System.out.println(threads);
        }

        private void fill(String constraint) throws SQLException {
            try (Connection connection = DriverManager.getConnection(url);
                    Statement statement = connection.createStatement()) {
                statement.execute("CREATE TABLE t (id BIGINT " + constraint + ", name STRING, note STRING)");
                for (int run = 0; run < 3; run++) {
                    statement.execute("INSERT INTO t SELECT i, 'name-' || CAST(i * 7919 % " + rows / 2
                            + " AS STRING), md5(CAST(i AS STRING)) FROM generate_series(1, " + rows
                            + ") x(i) WHERE i % 3 = " + run);
                }
            }
        }

        private ResultSet leaveOpen(String order) throws SQLException {
            ResultSet result =
                    DriverManager.getConnection(url).createStatement().executeQuery("SELECT * FROM t" + order);
            assertThat(result.next()).isTrue();
            return result;
        }

        private void readRest(ResultSet result) throws SQLException {
            long sum = 0;
            do {
                sum += result.getLong(1);
            } while (result.next());
            assertThat(sum).isEqualTo((long) rows * (rows + 1) / 2);
        }

        /** The rows that clients insert have negative ids and no name, and so change no answer. */
        private Void work(int client) throws SQLException {
            // A filter hides a scan's size from the admission.
            String table = client % 2 == 0 ? "t" : "(SELECT * FROM t WHERE id <= " + rows + ")";
            try (Connection connection = DriverManager.getConnection(url);
                    Statement statement = connection.createStatement()) {
                for (int step = client; step < client + KINDS; step++) {
                    switch (step % KINDS) {
                        case 0 ->
                            expect(
                                    statement,
                                    rows / 2,
                                    "SELECT count(*) FROM (SELECT name FROM " + table
                                            + " a GROUP BY name HAVING count(note) = 2) g");
                        case 1 ->
                            expect(
                                    statement,
                                    rows,
                                    "SELECT count(*) FROM " + table + " a JOIN " + table
                                            + " b ON a.id = b.id WHERE a.note = b.note");
                        case 2 -> sort(statement, table);
                        case 3 -> expect(statement, 1, "SELECT count(note) FROM t WHERE id = " + (1 + client * 997));
                        default -> statement.execute("INSERT INTO t VALUES (" + (-1 - client) + ", NULL, NULL)");
                    }
                }
                expect(statement, 1, "SELECT count(*) FROM t WHERE id = " + (-1 - client));
            }
            return null;
        }

        private void sort(Statement statement, String table) throws SQLException {
            int count = 0;
            try (ResultSet result = statement.executeQuery("SELECT * FROM " + table + " a ORDER BY name NULLS LAST")) {
                for (String last = ""; result.next() && result.getLong(1) > 0; count++) {
                    String name = result.getString(2);
                    if (name.compareTo(last) < 0) {
                        throw new AssertionError(name + " came after " + last);
                    }
                    last = name;
                }
            }
            assertThat(count).isEqualTo(rows);
        }

        private static void expect(Statement statement, long expected, String query) throws SQLException {
            try (ResultSet result = statement.executeQuery(query)) {
                assertThat(result.next()).isTrue();
                assertThat(result.getLong(1)).as(query).isEqualTo(expected);
            }
        }

        private static long skiffThreads() {
            Thread[] all = new Thread[1000];
            return Arrays.stream(all, 0, Thread.enumerate(all))
                    .filter(thread -> thread.getName().startsWith("skiff-"))
                    .count();
        }
    }
}
