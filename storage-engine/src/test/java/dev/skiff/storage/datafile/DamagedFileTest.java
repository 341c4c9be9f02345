package dev.skiff.storage.datafile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamagedFileTest {
    private static final int MUTATIONS = Integer.getInteger("mutations", 120);

    @TempDir
    Path folder;

    /** Only Parquet's pages, and Avro's blocks under some codecs, have checksums; elsewhere a changed value goes unnoticed. */
    @ParameterizedTest
    @CsvSource({
        "parquet,none,true",
        "parquet,zstd,true",
        "avro,zstd,false",
        "avro,snappy,false",
        "avro,none,false",
        "orc,zstd,false",
        "orc,none,false"
    })
    void aChangedByteGivesAllTheRowsOrAnErrorThatNamesTheFile(String format, String codec, boolean keepsValues)
            throws IOException {
        RowType type = RoundTripTest.everyType(format);
        Batch rows = RandomRows.batch(type, 60, 1);
        List<List<Object>> expected = rows.rows();
        byte[] intact = Files.readAllBytes(
                StoredFile.write(folder, format, codec, Map.of("parquet.page.row.count.limit", "40"), type, rows)
                        .path());
        Random random = new Random(codec.hashCode());
        int refused = 0;
        for (int mutation = 0; mutation < MUTATIONS; mutation++) {
            byte[] bytes = intact.clone();
            bytes[random.nextInt(bytes.length)] ^=
                    (byte) (random.nextBoolean() ? 1 << random.nextInt(8) : 1 + random.nextInt(255));
            StoredFile damaged = new StoredFile(Files.write(folder.resolve(mutation + "." + format), bytes), type);
            try (DataFileReader reader = damaged.open()) {
                reader.candidateRows(new Predicate.Comparison(type.field(4), Predicate.Operator.LESS, 7));
                Batch read = damaged.readAll();
                assertThat(read.size()).as("mutation %d", mutation).isEqualTo(rows.size());
                if (keepsValues) {
                    assertThat(read.rows().equals(expected))
                            .as("mutation %d keeps the values", mutation)
                            .isTrue();
                }
            } catch (SkiffException e) {
                assertThat(e).hasMessageContaining(damaged.path().getFileName().toString());
                assertThat(e.code()).isIn(ErrorCode.CORRUPT_FILE, ErrorCode.UNSUPPORTED);
                refused++;
            }
            Files.delete(damaged.path());
        }
        assertThat(refused).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void aFileThatIsCutOffIsCorrupt(String format) throws IOException {
        RowType type = RoundTripTest.everyType(format);
        byte[] intact = Files.readAllBytes(
                StoredFile.write(folder, format, "zstd", Map.of(), type, RandomRows.batch(type, 400, 2))
                        .path());
        for (int length : new int[] {0, 3, 11, 100, intact.length / 2, intact.length - 9, intact.length - 1}) {
            for (long listedSize : new long[] {length, intact.length}) {
                Path path = Files.write(
                        folder.resolve(length + "-" + listedSize + "." + format), Arrays.copyOf(intact, length));
                assertThatThrownBy(() -> {
                            try (DataFileReader reader = FileFormats.named(format, Map.of())
                                    .open(StoredFile.IO, Location.of(path), listedSize, StoredFile.CONTEXT)) {
                                reader.columns(type.fields(), List.of(new RowRange(0, 400)))
                                        .forEach(column -> column.read(0, 400));
                            }
                        })
                        .isInstanceOfSatisfying(
                                SkiffException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CORRUPT_FILE))
                        .hasMessageContaining(path.getFileName().toString());
            }
        }
    }
}
