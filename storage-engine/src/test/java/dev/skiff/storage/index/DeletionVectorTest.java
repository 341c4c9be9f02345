package dev.skiff.storage.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.rules.NewSchemas;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletionVectorTest {
    private static final BucketId BUCKET = new BucketId(BinaryRow.EMPTY, 0);
    private static final String BITMAP = "3a3000000100000000000000100000000100";

    @TempDir
    Path folder;

    @Test
    void filesHaveTheBytesThatPaimonWrites() throws IOException {
        assertFile(false, "01000000165e43f2d0" + BITMAP + "fa2b5192", 22);
        assertFile(true, "0100000022d1d33964010000000000000000000000" + BITMAP + "eebd85f4", 42);
    }

    @Test
    void theMagicAndNotTheOptionTellsTheWidth() {
        Map<String, DeletionVector> vectors = Map.of(
                "sparse", DeletionVector.of(0, 70_000, Integer.MAX_VALUE),
                "dense", DeletionVector.of(LongStream.range(5, 200_000).toArray()),
                "none", DeletionVector.EMPTY);
        for (boolean wide : List.of(false, true)) {
            assertThat(files(!wide).readVectors(files(wide).writeVectors(BUCKET, vectors)))
                    .isEqualTo(vectors);
        }
    }

    @Test
    void findsTheRowsOfARange() {
        DeletionVector vector = DeletionVector.of(3, 10, 11, 14, 15);
        int[] rows = new int[5];
        assertThat(Arrays.copyOf(rows, vector.survivors(10, 5, rows))).containsExactly(2, 3);

        assertThat(vector.countBetween(10, 15)).isEqualTo(3);
        assertThat(vector.union(DeletionVector.of(1, 10))).isEqualTo(DeletionVector.of(1, 3, 10, 11, 14, 15));
    }

    @Test
    void aDamagedFileGivesTheSameVectorOrAnErrorThatNamesIt() throws IOException {
        Random random = new Random(2);
        DeletionVector vector = DeletionVector.of(random.longs(60, 0, 300_000).toArray());
        for (boolean wide : List.of(false, true)) {
            IndexFiles files = files(wide);
            IndexEntry entry = files.writeVectors(BUCKET, Map.of("data", vector));
            Path file = Path.of(files.location(entry).path());
            byte[] valid = Files.readAllBytes(file);
            for (int round = 0; round < 500; round++) {
                byte[] damaged = Arrays.copyOf(valid, round % 5 == 0 ? 1 + random.nextInt(valid.length) : valid.length);
                damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
                Files.write(file, damaged);
                try {
                    assertThat(files.readVectors(entry)).containsEntry("data", vector);
                } catch (SkiffException e) {
                    assertThat(e).hasMessageContaining(entry.fileName());
                }
            }
        }
    }

    @Test
    void hashesAreBigEndianAndCounted() throws IOException {
        IndexEntry entry = files(false).writeHashes(BUCKET, null, new int[] {1465514398, -1});
        Path file = Path.of(files(false).location(entry).path());
        assertThat(HexFormat.of().formatHex(Files.readAllBytes(file))).isEqualTo("5759f99effffffff");
        assertThat(files(false).readHashes(entry, 0, 10)).containsExactly(1465514398, -1);
        Files.write(file, new byte[4]);
        assertThatThrownBy(() -> files(false).readHashes(entry, 0, 10)).hasMessageContaining(entry.fileName());
    }

    private void assertFile(boolean wide, String hex, int length) throws IOException {
        IndexEntry entry = files(wide).writeVectors(BUCKET, Map.of("data", DeletionVector.of(1)));
        byte[] content = Files.readAllBytes(Path.of(files(wide).location(entry).path()));
        assertThat(HexFormat.of().formatHex(content)).isEqualTo(hex);
        assertThat(entry.vectors()).containsExactly(new IndexEntry.VectorRange("data", 1, length, 1L));
    }

    private IndexFiles files(boolean wide) {
        TableDefinition definition = new TableDefinition(
                List.of(new Field("n", SimpleType.INT)),
                List.of(),
                List.of(),
                Map.of("deletion-vectors.bitmap64", Boolean.toString(wide)),
                null);
        return new IndexFiles(
                FileHistory.tableAt(new TableName("db", "t"), new LocalFileIo(), Location.of(folder)),
                NewSchemas.create(definition));
    }
}
