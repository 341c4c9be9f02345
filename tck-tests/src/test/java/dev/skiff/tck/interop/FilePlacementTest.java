package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Skiff puts each row in the folder and the bucket where Paimon puts it. */
class FilePlacementTest extends SharedWarehouse {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void partitionsOfEveryTypeHaveTheSameFolders(boolean legacy) throws Exception {
        skiff.execute("""
                CREATE TABLE t (n INT, `s=1` STRING, d DATE, t3 TIME(3), t0 TIME(0), ts0 TIMESTAMP(0), ts3 TIMESTAMP(3),
                  ts9 TIMESTAMP(9), z TIMESTAMP_LTZ(6), m DECIMAL(20, 10), b BOOLEAN, f FLOAT, x DOUBLE, i TINYINT)
                PARTITIONED BY (`s=1`, d, t3, t0, ts0, ts3, ts9, z, m, b, f, x, i)
                WITH ('partition.legacy-name' = '%s')""".formatted(legacy), """
                INSERT INTO t VALUES
                  (1, '../a b:+%{}\\', DATE '1969-12-31', TIME '01:02:03.040', TIME '01:02:03', TIMESTAMP '2024-01-15 10:20:00',
                   TIMESTAMP '2024-01-15 10:20:30.120', TIMESTAMP '0987-01-15 10:20:30.000000120',
                   TIMESTAMP '2024-01-15 10:20:30.123456', 0.0000000001, TRUE, 0.1, 1E10, -1),
                  (2, ' ', DATE '0001-01-01', TIME '00:00:00', TIME '00:00:00', TIMESTAMP '1965-01-01 00:00:01',
                   TIMESTAMP '2024-01-15 00:00:00', TIMESTAMP '2024-01-15 00:00:00', TIMESTAMP '2024-01-15 00:00:00', 0,
                   FALSE, -1E-7, 1, 0)""", "INSERT INTO t (n) VALUES (3)");
        writeAgainWithPaimon("t");
        assertThat(agreedRows("t")).hasSize(6);
        // Under legacy names Paimon fails on its own $partitions of timestamps.
        assertThat(agreedRows(legacy ? "t$buckets" : "t$partitions")).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"default; i,l,s,m,x,f,d,b,y,t,z", "hive; i,l,s,m,x,f,d,b,y,t", "mod; i", "mod; l"})
    void everyBucketFunctionChoosesTheSameBuckets(String function, String key) throws Exception {
        skiff.execute("""
                CREATE TABLE t (i INT, l BIGINT, s STRING, m DECIMAL(22, 3), x DOUBLE, f FLOAT, d DATE, b BOOLEAN, y TINYINT,
                  t TIME(3), z TIMESTAMP(9)) WITH ('bucket' = '7', 'bucket-key' = '%s', 'bucket-function.type' = '%s')""".formatted(key, function), """
                INSERT INTO t SELECT n, n * 5000000001, REPEAT('é', ABS(n)), n * 12.5, n * -1E0, n / 3E0, DATE '1960-01-01', n > 0,
                  n, TIME '01:02:03.004', TIMESTAMP '1965-01-02 03:04:05.000000678'
                FROM (VALUES (-9), (-8), (-3), (-1), (0), (1), (2), (4), (5), (8), (13), (80), (NULL)) AS v (n)""");
        String perBucket = "SELECT bucket, SUM(record_count) * %d FROM t$files GROUP BY bucket ORDER BY bucket";
        List<String> doubled = skiff.query(perBucket.formatted(2));
        writeAgainWithPaimon("t");
        assertThat(skiff.query(perBucket.formatted(1))).isEqualTo(doubled).hasSizeGreaterThan(3);
    }

    @Test
    void filesUnderExternalPathsAreReadWrittenAndExpired() throws Exception {
        Path external = folder.resolve("far away");
        skiff.execute("""
                CREATE TABLE t (k INT PRIMARY KEY NOT ENFORCED, v INT) WITH ('data-file.external-paths' = 'file://%s',
                  'data-file.external-paths.strategy' = 'round-robin', 'data-file.path-directory' = 'in/side',
                  'index-file-in-data-file-dir' = 'true', 'deletion-vectors.enabled' = 'true', 'bucket' = '1')""".formatted(external), "INSERT INTO t VALUES (1, 1), (2, 1), (3, 1)");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(2, 2)));
        skiff.execute("DELETE FROM t WHERE k = 3");
        assertThat(agreedRows("t")).containsExactly("1 | 1", "2 | 2");
        skiff.execute(
                "CALL sys.compact('default.t')", "CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1)");
        assertThat(agreedRows("t")).containsExactly("1 | 1", "2 | 2");
        try (Stream<Path> files = Files.list(external.resolve("in/side/bucket-0"))) {
            assertThat(files.map(file -> file.getFileName().toString().split("-")[0]))
                    .containsExactly("data");
        }
    }

    private void writeAgainWithPaimon(String name) throws Exception {
        Table table = paimon.table(name);
        ReadBuilder read = table.newReadBuilder();
        InternalRowSerializer copier = new InternalRowSerializer(table.rowType());
        List<InternalRow> rows = new ArrayList<>();
        read.newRead().createReader(read.newScan().plan()).forEachRemaining(row -> rows.add(copier.copy(row)));
        paimon.write(table, rows);
    }
}
