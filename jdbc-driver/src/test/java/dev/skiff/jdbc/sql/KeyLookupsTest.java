package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A prepared lookup answers as a scan does, and sees every change, however much it keeps from run to run. */
class KeyLookupsTest {
    private static final String PLAIN = "disable=key_lookups,unchanged_tables";
    private static final String CREATE = "CREATE TABLE t (k BIGINT PRIMARY KEY, v INT)";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INT           | n - 20                          | 'bucket' = '3'
            SMALLINT      | n                               | 'bucket' = '2', 'bucket-function.type' = 'hive', 'file.format' = 'orc'
            BIGINT        | n                               | 'deletion-vectors.enabled' = 'true'
            VARCHAR(99)   | CONCAT(REPEAT('é', 70), n)      | 'bucket' = '2'
            CHAR(4)       | n                               | 'bucket' = '2'
            DOUBLE        | n                               | 'bucket' = '1'
            DECIMAL(30,2) | n / 4.0                         | 'bucket' = '2', 'sequence.field' = 'v'
            TIMESTAMP(3)  | DATE '2020-01-01' + CAST(n AS INT) | 'bucket' = '2'
            DATE          | DATE '2020-01-01' + CAST(n AS INT) | 'bucket' = '1', 'file.format' = 'avro'
            """)
    void agreesWithThePlainPath(String type, String key, String options) throws SQLException {
        Random random = new Random(type.hashCode());
        try (Skiff skiff = Skiff.open(folder);
                Skiff plain = Skiff.open(folder, PLAIN)) {
            String keyOfN = "CAST(" + key + " AS " + type + ")";
            skiff.execute("CREATE TABLE t (k " + type + ", p INT, v INT, s STRING, f DOUBLE, a ARRAY<INT>,"
                    + " PRIMARY KEY (p, k)) PARTITIONED BY (p) WITH ('parquet.page.row.count.limit' = '4', " + options
                    + ")");
            for (int commit = 0; commit < 3; commit++) {
                String numbers =
                        random.ints(30, 0, 40).mapToObj(n -> "(" + n + ")").collect(Collectors.joining(", "));
                skiff.execute("INSERT INTO t SELECT " + keyOfN + ", MOD(n, 2), NULLIF(MOD(n + " + commit + ", 5), 0),"
                        + " NULLIF(CONCAT('ü', MOD(n, 3)), 'ü0'), CAST(IF(n < 9, 'NaN', '-0.0') AS DOUBLE), ARRAY[n, "
                        + commit
                        + "] FROM (VALUES " + numbers + ") AS s (n)");
            }
            skiff.execute(
                    "DELETE FROM t WHERE v = 3",
                    "ALTER TABLE t ADD added STRING",
                    "ALTER TABLE t RENAME s TO text",
                    "ALTER TABLE t MODIFY f STRING");
            String numbers = " FROM generate_series(0, 41) AS s (n)";
            for (String sql : List.of(
                    "SELECT * FROM t WHERE k = ? AND p = ?",
                    "SELECT text, v + 1, k FROM T WHERE ? = k AND p = ? AND (v > 1 OR added = 'x') LIMIT 1",
                    "SELECT COUNT(*), MAX(v) FROM t WHERE k = ? AND p >= ?",
                    "SELECT * FROM t$audit_log WHERE k = ? AND p = ?")) {
                try (PreparedStatement quick = skiff.connection().prepareStatement(sql);
                        PreparedStatement slow = plain.connection().prepareStatement(sql);
                        Statement listing = plain.connection().createStatement();
                        ResultSet keys = listing.executeQuery("SELECT " + keyOfN + ", MOD(n, 2)" + numbers)) {
                    while (keys.next()) {
                        assertThat(rows(quick, keys.getObject(1), keys.getObject(2)))
                                .as("%s for %s", sql, keys.getObject(1))
                                .isEqualTo(rows(slow, keys.getObject(1), keys.getObject(2)));
                    }
                }
            }
            String join = "SELECT t.* FROM t JOIN (SELECT " + keyOfN + " AS k" + numbers
                    + " WHERE MOD(n, 4) = 1) AS few" + " ON t.k = few.k ORDER BY p, t.k";
            assertThat(skiff.query(join)).isNotEmpty().isEqualTo(plain.query(join));
        }
    }

    @Test
    void aValueOutsideTheKeysTypeFindsNothing() throws SQLException {
        try (Skiff skiff = Skiff.open(folder)) {
            skiff.execute("CREATE TABLE t (k TINYINT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 10)");
            try (PreparedStatement lookup = skiff.connection().prepareStatement("SELECT v FROM t WHERE k = ?")) {
                for (Object one : List.of(1L, 1, "1", 1.0, new BigDecimal("1.00"))) {
                    assertThat(rows(lookup, one)).containsExactly("10");
                }
                for (Object other : Arrays.<Object>asList(257, (1L << 32) + 1, 1.5, null)) {
                    assertThat(rows(lookup, other)).isEmpty();
                }
            }
        }
    }

    @Test
    void seesWhatAnotherWriterHasJustDone() throws SQLException, IOException {
        try (Skiff reader = Skiff.open(folder);
                Skiff writer = Skiff.open(folder)) {
            writer.execute(CREATE, "INSERT INTO t VALUES (1, 1)");
            try (PreparedStatement lookup = reader.connection().prepareStatement("SELECT * FROM t WHERE k = ?")) {
                expect(lookup, "1 | 1");
                writer.execute("DROP TABLE t", CREATE, "INSERT INTO t VALUES (1, 2)");
                expect(lookup, "1 | 2");
                writer.execute("INSERT INTO t VALUES (1, 3)");
                expect(lookup, "1 | 3");
                writer.execute("CALL sys.rollback_to('default.t', snapshot_id => 1)", "INSERT INTO t VALUES (1, 4)");
                expect(lookup, "1 | 4");
                writer.execute("CALL sys.rollback_to('default.t', snapshot_id => 1)");
                expect(lookup, "1 | 2");
                writer.execute(
                        "INSERT INTO t VALUES (1, 5)",
                        "INSERT INTO t VALUES (1, 6)",
                        "CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1)");
                expect(lookup, "1 | 6");
                writer.execute("ALTER TABLE t ADD w INT");
                expect(lookup, "1 | 6 | NULL");
                writer.execute(
                        "CREATE OR REPLACE TABLE t (v STRING, k INT PRIMARY KEY)", "INSERT INTO t VALUES ('a', 1)");
                expect(lookup, "a | 1");
                writer.execute("ALTER TABLE t RENAME TO u");
                assertThatThrownBy(() -> rows(lookup, 1L)).hasMessageContaining("not found");
            }
        }
    }

    @Test
    void inATransactionItSeesOneSnapshotAndItsOwnChanges() throws SQLException, IOException {
        try (Skiff skiff = Skiff.open(folder);
                Skiff other = Skiff.open(folder)) {
            skiff.execute(CREATE, "INSERT INTO t VALUES (1, 1)");
            try (PreparedStatement lookup = skiff.connection().prepareStatement("SELECT * FROM t WHERE k = ?")) {
                expect(lookup, "1 | 1");
                skiff.execute("BEGIN", "UPDATE t SET v = 2 WHERE k = 1");
                expect(lookup, "1 | 2");
                skiff.execute("UPDATE t SET v = 3 WHERE k = 1");
                expect(lookup, "1 | 3");
                skiff.execute("ROLLBACK");
                expect(lookup, "1 | 1");

                skiff.execute("BEGIN");
                expect(lookup, "1 | 1");
                other.execute("INSERT INTO t VALUES (1, 4)");
                expect(lookup, "1 | 1");
                skiff.execute("INSERT INTO t VALUES (2, 1)");
                assertThatThrownBy(() -> skiff.execute("COMMIT")).isInstanceOf(SQLTransactionRollbackException.class);
                expect(lookup, "1 | 4");
            }
        }
    }

    /** The later runs keep what the first has found, and the last ones trust the files' times. */
    private void expect(PreparedStatement lookup, String row) throws SQLException, IOException {
        for (int run = 0; run < 4; run++) {
            if (run == 2) {
                try (Stream<Path> files = Files.walk(folder)) {
                    for (Path file : files.toList()) {
                        Files.setLastModifiedTime(
                                file,
                                FileTime.from(Files.getLastModifiedTime(file)
                                        .toInstant()
                                        .minusSeconds(60)));
                    }
                }
            }
            assertThat(rows(lookup, 1L)).containsExactly(row);
        }
    }

    private static List<String> rows(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return Skiff.rows(statement.executeQuery());
    }
}
