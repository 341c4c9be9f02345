package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** VARIANT at the edges: getters, exports, imports, and how much of a file a query on a path reads. */
class VariantColumnsTest {
    private static final String INFERRED = " WITH ('variant.inferShreddingSchema' = 'true')";

    @TempDir
    private Path folder;

    @Test
    void gettersGiveJsonOrTheScalarThatItHolds() throws SQLException {
        try (Skiff skiff = Skiff.open(folder);
                Statement statement = skiff.connection().createStatement();
                ResultSet row =
                        statement.executeQuery("SELECT parse_json('\"a\"'), parse_json('7'), parse_json('null')")) {
            assertThat(row.next()).isTrue();
            assertThat(row.getMetaData().getColumnType(1)).isEqualTo(Types.VARCHAR);
            assertThat(row.getMetaData().getColumnTypeName(1)).isEqualTo("VARIANT");
            assertThat(row.getObject(1)).isEqualTo("\"a\"");
            assertThat(row.getInt(2)).isEqualTo(7);
            assertThat(row.getDouble(2)).isEqualTo(7);
            assertThat(row.getString(3)).isEqualTo("null");
            assertThatThrownBy(() -> row.getDouble(3))
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("null");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "parquet", "arrow"})
    void anExportIsLoadedAsTheSameValues(String extension) throws SQLException {
        Path file = folder.resolve("out." + extension);
        try (Skiff skiff = Skiff.open(folder.resolve("lake"), "fileAccess=true")) {
            skiff.execute(
                    "CREATE TABLE t (id INT, v VARIANT, a ARRAY<VARIANT>)",
                    "INSERT INTO t VALUES (1, '{\"a\": [1.25, null]}', '[{\"b\": 1}, \"2\"]'), (2, '\"12\"', NULL),"
                            + " (3, '12', '[]'), (4, NULL, NULL), (5, '\"\"', '[null]')",
                    "CREATE TABLE copied LIKE t",
                    "COPY t TO '" + file + "'",
                    "COPY copied FROM '" + file + "'");
            assertThat(skiff.query("SELECT * FROM copied ORDER BY id"))
                    .isEqualTo(skiff.query("SELECT * FROM t ORDER BY id"));
        }
    }

    @Test
    void aLineThatIsNoJsonIsNamed() throws Exception {
        Path file = Files.writeString(folder.resolve("in.csv"), "id,v\n1,true\n2,oops\n");
        try (Skiff skiff = Skiff.open(folder.resolve("lake"), "fileAccess=true")) {
            skiff.execute("CREATE TABLE t (id INT, v VARIANT)");
            assertThatThrownBy(() -> skiff.execute("COPY t FROM '" + file + "'"))
                    .hasMessageContainingAll("line 3", "not JSON");
        }
    }

    @Test
    void aQueryOnAShreddedPathReadsOnlyItsColumn() throws SQLException {
        try (Skiff skiff = Skiff.open(folder)) {
            skiff.execute(
                    "CREATE TABLE t (v VARIANT)" + INFERRED,
                    "INSERT INTO t SELECT json_object('n', i % 9, 'at', json_object('x', i % 5, 'note', sha256('' || i)),"
                            + " sha256('-' || i), 1) FROM range(20000) r(i)");
            assertThat(bytesRead(skiff, "SELECT MAX(v -> 'at' ->> 'note') FROM t"))
                    .isBetween(500_000L, 999_000L);
            for (String query : List.of(
                    "SELECT SUM(variant_get(v, '$.n', 'int')) FROM t",
                    "SELECT COUNT(*) FROM t WHERE v ->> 'n' = '3'",
                    "SELECT SUM(CAST(p -> 'x' AS INT)) FROM (SELECT v -> 'at' AS p FROM t LIMIT 19999) u")) {
                assertThat(bytesRead(skiff, query)).as(query).isLessThan(100_000);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {")", ", PRIMARY KEY (id))"})
    void answersAreThoseOfAWholeRead(String ending) throws SQLException {
        try (Skiff skiff = Skiff.open(folder);
                Skiff plain = Skiff.open(folder, "disable=field_pruning")) {
            skiff.execute(
                    "CREATE TABLE t (id BIGINT, v VARIANT" + ending + INFERRED,
                    "INSERT INTO t SELECT i, json_object('n', i, 'at', json_object('x', i % 5, '0', 'zero')) FROM range(50) r(i)",
                    "INSERT INTO t VALUES (3, '{\"at\": [7, {\"x\": 8}], \"n\": \"3\"}'), (60, '[1]'), (61, NULL)",
                    "UPDATE t SET id = id WHERE v ->> 'n' = '4'");
            for (String query : List.of(
                    "SELECT v -> 'at' -> 0, v ->> 'n' FROM t",
                    "SELECT v -> '$.at[1]' -> 'x' FROM t",
                    "SELECT v -> 'n', v IS NULL FROM t",
                    "SELECT v -> 'n', v FROM t WHERE id = 4",
                    "SELECT v -> '/at/x', v -> 'none' FROM t",
                    "SELECT p, p -> 'x' FROM (SELECT v -> 'at' AS p FROM t ORDER BY id LIMIT 3) u",
                    "SELECT a.v -> 'at' FROM t a JOIN t b ON CAST(b.v -> 'n' AS INT) = a.id",
                    "SELECT id FROM t o WHERE EXISTS (SELECT 1 FROM t WHERE t.v ->> 'n' > o.v ->> '$.at.x')")) {
                assertThat(skiff.query(query))
                        .as(query)
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(plain.query(query));
            }
        }
    }

    private static long bytesRead(Skiff skiff, String query) throws SQLException {
        String plan = String.join("\n", skiff.query("EXPLAIN ANALYZE " + query));
        Matcher read = Pattern.compile("bytes read=(\\d+) (k?)B").matcher(plan);
        assertThat(read.find()).as(plan).isTrue();
        return Long.parseLong(read.group(1)) * (read.group(2).isEmpty() ? 1 : 1000);
    }
}
