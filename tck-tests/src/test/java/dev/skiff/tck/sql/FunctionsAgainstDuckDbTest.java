package dev.skiff.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Evaluates the expressions of a list over the same seeded rows here and in DuckDB. */
class FunctionsAgainstDuckDbTest {
    private static final int ROWS = 200;
    private static final String TABLE =
            "CREATE TABLE t (id INT, i INT, n INT, b BIGINT, m DECIMAL(12, 3), w DECIMAL(30, 8), x DOUBLE,"
                    + " s VARCHAR, p VARCHAR, d DATE, ts TIMESTAMP, us TIMESTAMP, j VARCHAR)";
    private static final List<String> PIECES =
            List.of("a", "b", "ab", "A", " ", "é", "数", "🚢", "%", "_", "1", "22", ",");
    private static final List<String> DOCUMENTS = List.of(
            "{\"a\": {\"b\": [1, \"x\", null]}, \"c\": \"é\"}", "{\"a\": 1.5, \"c\": true}", "{}", "{\"c\": null}");

    private final Random random = new Random(7);

    @TempDir
    Path warehouse;

    @Test
    void bothGiveTheSameValues() throws SQLException, IOException {
        String insert = IntStream.range(0, ROWS)
                .mapToObj(this::row)
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", ""));
        List<String> differences = new ArrayList<>();
        try (Skiff skiff = Skiff.open(warehouse);
                Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement setup = duck.createStatement()) {
            setup.execute("SET autoinstall_known_extensions = false");
            setup.execute(TABLE);
            setup.execute(insert);
            skiff.execute(TABLE, insert);
            List<String> inputs = skiff.query("SELECT * FROM t ORDER BY id");
            for (String line : expressions()) {
                String[] spellings = line.split(" <=> ", -1);
                List<String> ours = values(skiff.connection(), spellings[0]);
                List<String> theirs = values(duck, spellings[spellings.length - 1]);
                IntStream.range(0, ROWS)
                        .filter(row -> ours.size() < ROWS
                                || theirs.size() < ROWS
                                || !ours.get(row).equals(theirs.get(row)))
                        .findFirst()
                        .ifPresent(row -> differences.add(line + " is " + ours.get(row) + ", and in DuckDB "
                                + theirs.get(row) + ", for " + inputs.get(row)));
            }
        }
        assertThat(differences).isEmpty();
    }

    private static List<String> expressions() throws IOException {
        try (InputStream list = FunctionsAgainstDuckDbTest.class.getResourceAsStream("/functions-against-duckdb.txt")) {
            return new String(list.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
        }
    }

    /** Or the message alone, if there is an error. */
    private static List<String> values(Connection connection, String expressions) {
        try {
            return Skiff.query(connection, "SELECT " + expressions + " FROM t ORDER BY id");
        } catch (SQLException e) {
            return List.of(e.getMessage());
        }
    }

    private String row(int id) {
        Stream<Object> values = Stream.of(
                random.nextInt(-1000, 1000),
                random.nextInt(-3, 9),
                random.nextLong() >> random.nextInt(24, 60),
                BigDecimal.valueOf(5L * random.nextInt(-100_000, 100_000), 3),
                new BigDecimal(new BigInteger(random.nextInt(1, 90), random), 8)
                        .multiply(BigDecimal.valueOf(random.nextBoolean() ? 1 : -1))
                        .toPlainString(),
                random.nextInt(-800, 800) / 8.0 + "e0",
                text(8),
                text(2),
                "DATE '" + LocalDate.ofEpochDay(random.nextInt(-30_000, 30_000)) + "'",
                timestamp(),
                timestamp(),
                "'" + DOCUMENTS.get(random.nextInt(DOCUMENTS.size())) + "'");
        return values.map(value -> random.nextInt(12) == 0 ? "NULL" : value.toString())
                .collect(Collectors.joining(", ", "(" + id + ", ", ")"));
    }

    private String text(int pieces) {
        return random.ints(random.nextInt(pieces + 1), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining("", "'", "'"));
    }

    private String timestamp() {
        LocalDateTime time = LocalDateTime.ofEpochSecond(
                random.nextInt(), random.nextBoolean() ? 0 : 1000 * random.nextInt(1_000_000), ZoneOffset.UTC);
        return "TIMESTAMP '" + time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + "'";
    }
}
