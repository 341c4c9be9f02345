package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which partitions expire, and when. */
class PartitionExpiryTest extends SharedWarehouse {
    private static final String OLD_AND_NEW = "INSERT INTO t VALUES (1, '2001-01-01'), (2, '2999-01-01')";

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "STRING; 'a' = 'b'; '2001-1-2', '2001-01-02 03:04:05.6', '2001-13-45', '20010102', '2001-01-02 03', '', NULL, '2999-01-01'",
                "INT; 'partition.timestamp-formatter' = 'yyyyMMdd'; 20010102, 20011301, 2001, 29990101, NULL",
                "STRING; 'partition.timestamp-formatter' = 'yyyyMM'; '200101', '299901'",
                "STRING; 'partition.timestamp-pattern' = '$dt-01 $id:00:00'; '2001-01', '2999-01', 'x', NULL",
                "DATE; 'a' = 'b'; DATE '2001-01-02'",
                "TIMESTAMP(3); 'a' = 'b'; TIMESTAMP '2001-01-02 03:04:05'",
                "STRING; 'partition.expiration-max-num' = '3', 'partition.expiration-batch-size' = '2'; '2004-1-1', '2001-1-1', '2003-1-1', '2002-1-1'"
            })
    void theSamePartitionsGoAsInPaimon(String type, String options, String values) throws Exception {
        for (String table : List.of("ours", "theirs")) {
            skiff.execute(
                    "CREATE TABLE " + table + " (id INT, dt " + type
                            + ") PARTITIONED BY (dt, id) WITH ('write-only' = 'true', "
                            + "'partition.expiration-time' = '1 d', 'partition.expiration-check-interval' = '0 s', "
                            + options + ")",
                    "INSERT INTO " + table + " VALUES (7, " + values.replace(", ", "), (7, ") + ")");
        }
        FileStoreTable theirs = (FileStoreTable) paimon.table("theirs");
        List<String> expected = theirs.store().newPartitionExpire("", theirs).expire(Long.MAX_VALUE).stream()
                .map(partition -> partition.toString().replaceAll("[{}]", ""))
                .toList();
        assertThat(skiff.query("CALL sys.expire_partitions('ours')"))
                .isEqualTo(expected.isEmpty() ? List.of("No expired partitions.") : expected);
        assertThat(agreedRows("ours")).isEqualTo(agreedRows("theirs"));
        assertThat(agreedRows("ours$snapshots")).hasSameSizeAs(agreedRows("theirs$snapshots"));
    }

    @Test
    void theFirstCommitOfAnIntervalExpiresAndSaysSo() throws Exception {
        create("'partition.expiration-time' = '1 d'");
        assertThat(told(OLD_AND_NEW)).isEmpty();
        for (String file : List.of("schema/schema-0", "snapshot/snapshot-1")) {
            Path path = folder.resolve("warehouse/default.db/t/" + file);
            long earlier = System.currentTimeMillis() - Duration.ofMinutes(61).toMillis();
            Files.writeString(path, Files.readString(path).replaceAll("(\"timeMillis\" : )\\d+", "$1" + earlier));
        }
        assertThat(told("INSERT INTO t VALUES (3, '2999-01-01')"))
                .singleElement()
                .asString()
                .contains("partition.expiration-time", "1 partition (dt=2001-01-01) with 1 file");
        assertThat(told("INSERT INTO t VALUES (4, '2001-01-01')")).isEmpty();
        assertThat(told("INSERT INTO t /*+ OPTIONS('end-input.check-partition-expire' = 'true') */ VALUES (5, 'x')"))
                .hasSize(1);
        assertThat(agreedRows("t")).containsExactly("2 | 2999-01-01", "3 | 2999-01-01", "5 | x");
    }

    @Test
    void theAgeMayBeThatOfTheNewestFileAndTheIndexGoesToo() throws Exception {
        create(
                "'primary-key' = 'dt,id', 'deletion-vectors.enabled' = 'true', 'snapshot.clean-empty-directories' = 'true'");
        skiff.execute(OLD_AND_NEW, "INSERT INTO t VALUES (3, '2999-01-01')", "DELETE FROM t WHERE id = 2");
        String call =
                "CALL sys.expire_partitions(`table` => 't', expire_strategy => 'update-time', expiration_time => '%s')";
        assertThat(skiff.query(call.formatted("1 d"))).containsExactly("No expired partitions.");
        assertThat(skiff.query(call.formatted("0 s"))).containsExactly("dt=2001-01-01", "dt=2999-01-01");
        assertThat(agreedRows("t$table_indexes")).isEmpty();
        skiff.execute("INSERT INTO t VALUES (2, '2999-01-01')", "CALL sys.expire_snapshots('t', 1)");
        assertThat(folder.resolve("warehouse/default.db/t/dt=2001-01-01")).doesNotExist();
        assertThat(agreedRows("t")).containsExactly("2 | 2999-01-01");
    }

    @Test
    void aStrictTableRefusesOnlyTheStatement() throws Exception {
        create("'partition.timestamp-formatter' = 'yyyy-MM-dd', 'partition.timestamp-format.strict' = 'true'");
        skiff.execute("BEGIN", OLD_AND_NEW);
        for (String sql : List.of("INSERT INTO t VALUES (3, NULL)", "UPDATE t SET dt = 'soon'")) {
            assertThatThrownBy(() -> skiff.execute(sql)).hasMessageContaining("partition.timestamp-format.strict");
        }
        skiff.execute("COMMIT");
        assertThat(agreedRows("t")).hasSize(2);
    }

    @Test
    void theFirstRowsOfATableExpireToo() throws Exception {
        assertThat(
                        told(
                                "CREATE TABLE t PARTITIONED BY (dt) WITH ('partition.expiration-time' = '1 d', "
                                        + "'partition.expiration-check-interval' = '0 s') AS SELECT * FROM (VALUES (1, '2001-01-01'), (2, 'x')) v(id, dt)"))
                .singleElement()
                .asString()
                .contains("dt=2001-01-01");
        assertThat(agreedRows("t")).containsExactly("2 | x");
    }

    private void create(String options) throws Exception {
        skiff.execute("CREATE TABLE t (id INT, dt STRING) PARTITIONED BY (dt) WITH (" + options + ")");
    }
}
