package dev.skiff.tck.clients;

import dev.skiff.tck.InTimeZone;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;

/** A small warehouse for each test, in a JVM zone with daylight saving. */
@ExtendWith(InTimeZone.class)
abstract class ClientTest {
    static final String FIRST = "1 | tea | 2.5 | 2026-03-07 | 2026-03-08 03:30:00.000001";
    static final String SECOND = "2 | NULL | 40 | NULL | NULL";

    @TempDir
    Path warehouse;

    Skiff skiff;

    @BeforeEach
    void createTable() throws SQLException {
        skiff = Skiff.open(warehouse);
        skiff.execute(
                "CREATE TABLE items (id INT PRIMARY KEY, name STRING, value DECIMAL(8, 2), date DATE, seen TIMESTAMP(6))",
                "INSERT INTO items VALUES (1, 'tea', 2.5, DATE '2026-03-07', TIMESTAMP '2026-03-08 03:30:00.000001'), (2, NULL, 40, NULL, NULL)");
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    String url() {
        return "jdbc:paimon:" + warehouse;
    }

    DataSource dataSource() {
        return new SimpleDriverDataSource(Skiff.driver(), url(), "ann", "secret");
    }

    /** The table as Paimon's own reader finds it. */
    List<String> stored(String table) throws Exception {
        try (Paimon paimon = Paimon.open(warehouse)) {
            return paimon.rows(table);
        }
    }
}
