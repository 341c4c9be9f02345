package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A CHAR key is one key, whatever its trailing spaces. Paimon's library stores what it is given, so it stands in both for
 * Flink, which pads, and for writers that do not.
 */
class CharKeysTest extends SharedWarehouse {
    private static final List<String> KEYS = List.of("", "a", "ab", "ab c", "b", "cd", "数据", "whole");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            parquet | k       |                    | 'bucket' = '3'
            orc     | k       |                    | 'bucket' = '3'
            avro    | k       |                    | 'bucket' = '1', 'changelog-producer' = 'input'
            orc     | k, p    |                    | 'bucket' = '1'
            orc     | k, p    | PARTITIONED BY (p) | 'bucket' = '2', 'deletion-vectors.enabled' = 'true'
            parquet | k, p    | PARTITIONED BY (p) | 'bucket' = '2'
            """)
    void changesReachAKeyInAnySpelling(String format, String key, String partitions, String options) throws Exception {
        create(key, partitions == null ? "" : partitions, options + ", 'file.format' = '" + format + "'");
        Map<String, Integer> model = new TreeMap<>();
        List<GenericRow> rows = new ArrayList<>();
        for (int i = 0; i < KEYS.size(); i++) {
            rows.add(row(spelled(KEYS.get(i), i % 3, 5), spelled("x", i % 2 * 2, 3), i));
            model.put(KEYS.get(i), i);
        }
        paimon.write(paimon.table("t"), rows);
        changeAtRandom(model);
    }

    @ParameterizedTest
    @CsvSource({"parquet, ''", "orc, ''", "orc, PARTITIONED BY (p)"})
    void changesReachAKeyInDynamicBuckets(String format, String partitions) throws Exception {
        create("k", partitions, "'dynamic-bucket.target-row-num' = '2', 'file.format' = '" + format + "'");
        Map<String, Integer> model = new TreeMap<>();
        BatchWriteBuilder builder = paimon.table("t").newBatchWriteBuilder();
        try (BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            for (int i = 0; i < KEYS.size(); i++) {
                write.write(row(spelled(KEYS.get(i), i % 3, 5), "x", i), i / 2);
                model.put(KEYS.get(i), i);
            }
            commit.commit(write.prepareCommit());
        }
        changeAtRandom(model);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void flinkFindsTheKeysThatSkiffWrote(String format) throws Exception {
        create("k, p", "PARTITIONED BY (p)", "'bucket' = '4', 'file.format' = '" + format + "'");
        for (String key : KEYS) {
            skiff.execute("INSERT INTO t VALUES ('" + key + "', 'x', 1)");
        }
        skiff.execute("CALL sys.compact('default.t')");
        Table table = paimon.table("t");
        paimon.write(
                table,
                KEYS.stream().map(key -> row(spelled(key, 5, 5), "x  ", 2)).toList());
        assertThat(agreedRows("t")).hasSameSizeAs(KEYS).allMatch(row -> row.endsWith("| 2"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void aSumGoesOnFromTheStoredKey(String format) throws Exception {
        create(
                "k",
                "",
                "'bucket' = '4', 'merge-engine' = 'aggregation', 'fields.v.aggregate-function' = 'sum', 'file.format' = '"
                        + format + "'");
        paimon.write(paimon.table("t"), List.of(row("ab", "x", 1), row("cd   ", "x", 10)));
        skiff.execute("INSERT INTO t VALUES ('ab ', 'x', 2), ('cd', 'x', 20), ('ab', 'x', 4)");
        assertThat(bareRows()).containsExactly("ab=7", "cd=30");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void aWriteThatLosesARaceStillFindsItsKey(String format) throws Exception {
        create("k", "", "'bucket' = '3', 'file.format' = '" + format + "'");
        paimon.write(paimon.table("t"), List.of(row("ab", "x", 1), row("cd   ", "x", 2)));
        skiff.execute("BEGIN", "INSERT INTO t VALUES ('ab', 'x', 3), ('cd', 'x', 4), ('ef', 'x', 5)");
        // Other hints make the first statement's rows go to files, which must be written again.
        skiff.execute("INSERT INTO t /*+ OPTIONS('file.compression' = 'lz4') */ VALUES ('gh', 'x', 6)");
        try (Skiff other = Skiff.open(paimon.warehouse())) {
            other.execute("INSERT INTO t VALUES ('ab', 'x', 0), ('cd', 'x', 0), ('ef', 'x', 0)");
        }
        skiff.execute("COMMIT");
        assertThat(bareRows()).containsExactly("ab=3", "cd=4", "ef=5", "gh=6");
    }

    @Test
    void anOverwritePadsAllKeys() throws Exception {
        create("k, p", "PARTITIONED BY (p)", "'bucket' = '3'");
        paimon.write(paimon.table("t"), List.of(row("ab", "x", 1)));
        skiff.execute("INSERT OVERWRITE t SELECT * FROM t");
        assertThat(agreedRows("t")).containsExactly("'ab   ' | 'x  ' | 1");
    }

    @Test
    void aKeyCannotMoveOntoAnotherSpellingOfAStoredOne() throws Exception {
        create("k", "", "'bucket' = '4'");
        paimon.write(paimon.table("t"), List.of(row("ab", "x", 1), row("cd", "x", 2)));
        assertThatThrownBy(() -> skiff.execute("UPDATE t SET k = 'ab' WHERE v = 2"))
                .hasMessageContaining("two rows");
        skiff.execute("UPDATE t SET k = 'cd  ' WHERE v = 2", "UPDATE t SET k = 'ef' WHERE v = 1");
        assertThat(agreedRows("t")).containsExactly("'ef   ' | 'x  ' | 1", "cd | 'x  ' | 2");
    }

    @Test
    void twinsThatOthersLeftAreChangedOneByOneAndReplacedTogether() throws Exception {
        create("k", "", "'bucket' = '4'");
        paimon.write(
                paimon.table("t"),
                List.of(row("ab", "x", 1), row("ab   ", "x", 2), row("cd", "x", 3), row("cd ", "x", 4)));
        skiff.execute("UPDATE t SET v = v + 10", "DELETE FROM t WHERE v = 14");
        assertThat(bareRows()).containsExactly("ab=11", "ab=12", "cd=13");
        skiff.execute("INSERT INTO t VALUES ('ab', 'x', 5)");
        assertThat(bareRows()).containsExactly("ab=5", "cd=13");
    }

    @Test
    void twinsThatOrcCannotTellApartMustBeDeleted() throws Exception {
        create("k", "", "'bucket' = '7', 'file.format' = 'orc'");
        paimon.write(paimon.table("t"), List.of(row("ab", "x", 1), row("ab   ", "x", 2)));
        assertThatThrownBy(() -> skiff.execute("INSERT INTO t VALUES ('ab', 'x', 3)"))
                .hasMessageContainingAll("[ab]", "more than once", "DELETE");
        skiff.execute("DELETE FROM t WHERE v = 1", "UPDATE t SET v = v + 10");
        assertThat(bareRows()).containsExactly("ab=12");
    }

    @Test
    void aPaddedKeyIsNotChangedThroughAnOrcFile() throws Exception {
        create("k", "", "'bucket' = '2'");
        skiff.execute("INSERT INTO t VALUES ('ab', 'x', 1)", "ALTER TABLE t SET ('file.format' = 'orc')");
        assertThatThrownBy(() -> skiff.execute("DELETE FROM t WHERE v = 1")).hasMessageContaining("sys.compact");
        skiff.execute("CALL sys.compact('default.t')", "DELETE FROM t WHERE v = 1");
        assertThat(agreedRows("t")).isEmpty();
    }

    @Test
    void aPartitionIsReplacedAndDroppedInEverySpelling() throws Exception {
        skiff.execute("CREATE TABLE t (k CHAR(5), p CHAR(3), v INT) PARTITIONED BY (p)");
        paimon.write(
                paimon.table("t"), List.of(row("a", "x", 1), row("b", "x  ", 2), row("c", "y", 3), row("d", "y  ", 4)));
        skiff.execute("INSERT OVERWRITE t VALUES ('e', 'x', 5)", "ALTER TABLE t DROP PARTITION (p = 'y')");
        assertThat(agreedRows("t")).containsExactly("'e    ' | 'x  ' | 5");
    }

    private void changeAtRandom(Map<String, Integer> model) throws Exception {
        Random random = new Random(7);
        for (int step = 100; step < 116; step++) {
            String key = KEYS.get(random.nextInt(KEYS.size()));
            String literal = "'" + spelled(key, random.nextInt(3), 5) + "'";
            switch (step % 4) {
                case 0 -> {
                    skiff.execute("UPDATE t SET v = " + step + " WHERE k = " + literal + " AND p = 'x'");
                    model.replace(key, step);
                }
                case 1 -> {
                    skiff.execute("DELETE FROM t WHERE k = " + literal);
                    model.remove(key);
                }
                default -> {
                    skiff.execute("INSERT INTO t VALUES (" + literal + ", 'x', " + step + ")");
                    model.put(key, step);
                }
            }
            if (step == 108) {
                skiff.execute("CALL sys.compact('default.t')");
            }
            assertThat(bareRows())
                    .as("after step %d, on %s", step, literal)
                    .containsExactlyInAnyOrderElementsOf(
                            model.entrySet().stream().map(Object::toString).toList());
        }
        assertThat(skiff.execute("UPDATE t SET v = -v")).isEqualTo(model.size());
        assertThat(bareRows()).hasSize(model.size());
        skiff.execute("DELETE FROM t WHERE v <= 0");
        assertThat(bareRows()).isEmpty();
    }

    private void create(String key, String partitions, String options) throws Exception {
        skiff.execute("CREATE TABLE t (k CHAR(5), p CHAR(3), v INT, PRIMARY KEY (%s) NOT ENFORCED) %s WITH (%s)"
                .formatted(key, partitions, options));
    }

    /** Each row that both readers see, as its key without trailing spaces and its value. */
    private List<String> bareRows() throws Exception {
        return agreedRows("t").stream()
                .map(row -> row.replace("'", "").replaceAll(" *\\|.*\\| ", "="))
                .sorted()
                .toList();
    }

    /** With no space, with one, or from two on padded in full. */
    private static String spelled(String value, int spaces, int length) {
        int room = length - value.length();
        return value + " ".repeat(spaces < 2 ? Math.min(spaces, room) : room);
    }

    private static GenericRow row(String key, String partition, int value) {
        return GenericRow.of(BinaryString.fromString(key), BinaryString.fromString(partition), value);
    }
}
