package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.paimon.blob.ManagedBlobReferenceFile;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Blob;
import org.apache.paimon.data.BlobDescriptor;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

/** BLOBs and vectors in files of their own, and BLOBs behind descriptors. Paimon reads what Skiff wrote, and the reverse. */
class BlobTest extends SharedWarehouse {
    private static final String EVOLVING = "'row-tracking.enabled' = 'true', 'data-evolution.enabled' = 'true'";

    @Test
    void anUpdateCopiesOnlyTheBlobsThatItChanges() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, pic BYTES COMMENT '__BLOB_FIELD') WITH (" + EVOLVING
                        + ", 'deletion-vectors.enabled' = 'true', 'blob.target-file-size' = '30 b')",
                "INSERT INTO t VALUES (1, x'01'), (2, x'0202'), (3, NULL), (4, x''), (5, x'05')");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(6, blob(6, 6))));
        skiff.execute("UPDATE t SET pic = x'ff' WHERE k = 3", "DELETE FROM t WHERE k = 5");
        assertThat(skiff.query("SELECT sum(file_size_in_bytes) < 30 FROM `t$files` WHERE max_sequence_number = 3"))
                .containsExactly("true");
        skiff.execute(
                "BEGIN",
                "UPDATE t SET pic = NULL WHERE k = 1",
                "UPDATE t SET pic = x'07' WHERE k = 2",
                "COMMIT",
                "CALL sys.compact('default.t')");

        assertThat(readByPaimon("t", row -> row.isNullAt(1) ? "NULL" : hex(row.getBlob(1))))
                .containsExactly("1 | NULL", "2 | x'07'", "3 | x'ff'", "4 | x''", "6 | x'0606'")
                .isEqualTo(skiff.query("SELECT * FROM t ORDER BY k"));
        assertThat(skiff.query("SELECT pic FROM t WHERE k IN (3, 6)")).containsExactly("x'ff'", "x'0606'");
        assertThat(String.join("\n", skiff.query("EXPLAIN ANALYZE SELECT k FROM t")))
                .contains("files opened=1,");
    }

    @Test
    void aColumnThatWasAddedLaterIsNullUntilItIsFilled() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT) WITH (" + EVOLVING + ")",
                "INSERT INTO t VALUES (1), (2)",
                "ALTER TABLE t ADD pic BYTES COMMENT '__BLOB_FIELD'",
                "INSERT INTO t VALUES (3, x'03')",
                "CALL sys.compact('default.t')");
        assertThat(readByPaimon("t", row -> row.isNullAt(1))).containsExactly("1 | true", "2 | true", "3 | false");

        skiff.execute("UPDATE t SET pic = x'02' WHERE k = 2");
        assertThat(readByPaimon("t", row -> row.isNullAt(1) ? "NULL" : hex(row.getBlob(1))))
                .containsExactly("1 | NULL", "2 | x'02'", "3 | x'03'");
    }

    @Test
    void arraysAndMapsNestInARecord() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, pages ARRAY<BYTES> COMMENT '__BLOB_FIELD', named MAP<STRING, BYTES> COMMENT '__BLOB_FIELD',"
                        + " numbered MAP<SMALLINT, BYTES> COMMENT '__BLOB_FIELD') WITH (" + EVOLVING + ")",
                "INSERT INTO t VALUES (1, ARRAY[x'01', NULL, x'0203'], MAP['é', x'04'], MAP[-2, x'05'])");
        paimon.write(
                paimon.table("t"),
                List.of(GenericRow.of(
                        2,
                        new GenericArray(new Object[] {blob(1), null, blob(2, 3)}),
                        new GenericMap(Map.of(BinaryString.fromString("é"), blob(4))),
                        new GenericMap(Map.of((short) -2, blob(5))))));

        assertThat(skiff.query("SELECT pages[2], pages[3], named['é'], numbered[-2] FROM t"))
                .hasSize(2)
                .containsOnly("NULL | x'0203' | x'04' | x'05'");
        assertThat(readByPaimon(
                        "t",
                        row -> List.of(
                                row.getArray(1).isNullAt(1),
                                hex(row.getArray(1).getBlob(2)),
                                row.getMap(2).keyArray().getString(0),
                                row.getMap(3).keyArray().getShort(0),
                                hex(row.getMap(3).valueArray().getBlob(0)))))
                .containsExactly("1 | [true, x'0203', é, -2, x'05']", "2 | [true, x'0203', é, -2, x'05']");
    }

    @Test
    void aDamagedFileIsNamed() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, pic BYTES COMMENT '__BLOB_FIELD') WITH (" + EVOLVING + ")",
                "INSERT INTO t VALUES (1, x'255044462d')");
        Path file = Path.of(skiff.query("SELECT file_path FROM `t$files` WHERE file_format = 'blob'")
                .get(0));
        String stored = "cf114e58255044462d15000000000000000390c8b32a0100000001";
        assertThat(HexFormat.of().formatHex(Files.readAllBytes(file))).isEqualTo(stored);

        Files.write(file, HexFormat.of().parseHex(stored.replace("b32a", "b32c")));

        assertThatThrownBy(() -> skiff.query("SELECT * FROM t")).hasMessageContaining(file + " is corrupt");
        assertThat(skiff.query("SELECT k FROM t")).containsExactly("1");
    }

    @Test
    void aDescriptorThatLeadsOutOfTheTableNeedsFileAccess() throws Exception {
        Path outside = Files.write(folder.resolve("outside.bin"), new byte[] {1, 2, 3});
        String uri = "file:" + outside;
        skiff.execute(
                "CREATE TABLE t (k INT, pic BYTES COMMENT '__BLOB_DESCRIPTOR_FIELD') WITH (" + EVOLVING + ")",
                "INSERT INTO t VALUES (1, x'" + HexFormat.of().formatHex(new BlobDescriptor(uri, 1, 1).serialize())
                        + "')",
                "INSERT INTO t VALUES (2, x'" + HexFormat.of().formatHex(new BlobDescriptor(uri, 0, -1).serialize())
                        + "')");
        assertThatThrownBy(() -> skiff.execute("INSERT INTO t VALUES (3, x'00')"))
                .hasMessageContaining("only descriptors");

        try (Skiff confined = Skiff.open(paimon.warehouse())) {
            confined.execute("CALL sys.compact('default.t')");
            for (int k = 1; k <= 2; k++) {
                String query = "SELECT CAST(pic AS BYTES) FROM t WHERE k = " + k;
                assertThatThrownBy(() -> confined.query(query)).hasMessageContaining("fileAccess=true");
            }
            assertThat(confined.query("SELECT count(pic) FROM t /*+ OPTIONS('blob-as-descriptor' = 'true') */"))
                    .containsExactly("2");
        }
        assertThat(readByPaimon("t", row -> hex(row.getBlob(1))))
                .containsExactly("1 | x'02'", "2 | x'010203'")
                .isEqualTo(skiff.query("SELECT * FROM t"));
    }

    @Test
    void aPrimaryKeyTableKeepsItsBlobsInPacksThatCompactionDoesNotCopy() throws Exception {
        Schema.Builder keyed = Schema.newBuilder()
                .column("k", DataTypes.INT())
                .column("pic", DataTypes.BLOB())
                .primaryKey("k")
                .option("bucket", "1")
                .option("blob-field", "pic");
        paimon.write(paimon.create("t", keyed), List.of(GenericRow.of(1, blob(1)), GenericRow.of(2, blob(2))));
        paimon.write(paimon.table("t"), List.of(GenericRow.of(1, blob(7, 7))));

        try (Skiff confined = Skiff.open(paimon.warehouse())) {
            assertThat(confined.query("SELECT * FROM t")).containsExactly("1 | x'0707'", "2 | x'02'");
            assertThat(confined.query("SELECT pic FROM t WHERE k = 1")).containsExactly("x'0707'");
        }
        skiff.execute(
                "BEGIN",
                "INSERT INTO t VALUES (3, x'03'), (4, NULL)",
                "UPDATE t SET k = 5 WHERE k = 3",
                "DELETE FROM t WHERE k = 2",
                "COMMIT",
                "BEGIN",
                "INSERT INTO t VALUES (9, x'09')",
                "ROLLBACK",
                "CALL sys.compact('default.t')",
                "CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1, retain_min => 1)",
                "CALL sys.remove_orphan_files(`table` => 'default.t', older_than => CAST(localtimestamp AS STRING))");

        assertThat(readByPaimon("t", row -> row.isNullAt(1) ? "NULL" : hex(row.getBlob(1))))
                .containsExactly("1 | x'0707'", "4 | NULL", "5 | x'03'")
                .isEqualTo(skiff.query("SELECT * FROM t"));
        String data = skiff.query("SELECT file_path FROM `t$files`").get(0);
        assertThat(Path.of(data).getParent().toFile().list((parent, name) -> name.endsWith(".managed.blob")))
                .hasSize(3);
        assertThat(ManagedBlobReferenceFile.read(
                        LocalFileIO.create(), new org.apache.paimon.fs.Path(data + ".blobref")))
                .hasSize(2);
        for (String move : List.of(
                "ALTER TABLE t RENAME TO u",
                "CREATE TABLE u WITH ('primary-key' = 'k', 'blob-field' = 'pic') AS SELECT * FROM t")) {
            assertThatThrownBy(() -> skiff.execute(move)).hasMessageContaining("absolute paths");
        }
    }

    @Test
    void packsHoldTheEntriesOfArraysToo() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY, pages ARRAY<BYTES> COMMENT '__BLOB_FIELD') WITH ('deletion-vectors.enabled' = 'true')",
                "INSERT INTO t VALUES (1, ARRAY[x'01']), (2, ARRAY[NULL, x'02'])",
                "INSERT INTO t VALUES (1, ARRAY[x'03', x'04'])");

        assertThat(readByPaimon("t", row -> hex(row.getArray(1).getBlob(1))))
                .containsExactly("1 | x'04'", "2 | x'02'")
                .isEqualTo(skiff.query("SELECT k, pages[2] FROM t ORDER BY k"));
        assertThatThrownBy(() -> skiff.execute("ALTER TABLE t SET ('changelog-producer' = 'lookup')"))
                .hasMessageContaining("BLOB");
    }

    @Test
    void vectorsHaveFilesOfTheirOwn() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, e ARRAY<FLOAT> COMMENT '__VECTOR_FIELD;2', f ARRAY<INT> COMMENT '__VECTOR_FIELD;1') WITH ("
                        + EVOLVING + ", 'vector.file.format' = 'parquet')",
                "INSERT INTO t VALUES (1, ARRAY[1, 2], ARRAY[1]), (2, NULL, ARRAY[2])",
                "INSERT INTO t VALUES (3, ARRAY[5, 6], ARRAY[3])",
                "CALL sys.compact('default.t')");
        assertThat(skiff.query("SELECT e[2], f[1] FROM t WHERE k <> 2")).containsExactly("2 | 1", "6 | 3");
        skiff.execute("UPDATE t SET e = ARRAY[3, 4] WHERE k = 2");

        assertThat(skiff.query("SELECT write_cols FROM `t$files` WHERE file_path LIKE '%.vector.parquet'"))
                .containsExactly("[e, f]");
        assertThat(readByPaimon(
                        "t",
                        row -> row.getVector(1).getFloat(1) + row.getVector(2).getInt(0)))
                .containsExactly("1 | 3.0", "2 | 6.0", "3 | 9.0");
    }

    @Test
    void aBlobLargerThanTheHeapIsCopiedAndRead() throws Exception {
        long bytes = 200L << 20;
        Path source = folder.resolve("large.bin");
        try (RandomAccessFile sparse = new RandomAccessFile(source.toFile(), "rw")) {
            sparse.setLength(bytes);
        }
        skiff.execute(
                "CREATE TABLE links (k INT, pic BYTES COMMENT '__BLOB_DESCRIPTOR_FIELD') WITH (" + EVOLVING + ")",
                "CREATE TABLE t (k INT, pic BYTES COMMENT '__BLOB_FIELD') WITH (" + EVOLVING + ")",
                "INSERT INTO links VALUES (1, x'"
                        + HexFormat.of().formatHex(new BlobDescriptor("file:" + source, 0, -1).serialize()) + "')");

        JavaProcess copy = JavaProcess.run(
                "INSERT INTO t SELECT * FROM links; INSERT INTO t SELECT 2, pic FROM t;",
                Skiff.shellArguments(List.of("-Xmx64m"), paimon.warehouse().toString()));

        assertThat(skiff.query("SELECT count(*) FROM `t$files` WHERE file_size_in_bytes > " + bytes))
                .as("%s", copy)
                .containsExactly("2");
    }

    private List<String> readByPaimon(String table, Function<InternalRow, Object> shown) throws Exception {
        ReadBuilder read = paimon.table(table).newReadBuilder();
        List<String> rows = new ArrayList<>();
        read.newRead()
                .createReader(read.newScan().plan())
                .forEachRemaining(row -> rows.add(row.getInt(0) + " | " + shown.apply(row)));
        return rows.stream().sorted().toList();
    }

    private static Blob blob(int... values) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) values[i];
        }
        return Blob.fromData(bytes);
    }

    private static String hex(Blob blob) {
        return "x'" + HexFormat.of().formatHex(blob.toData()) + "'";
    }
}
