package dev.skiff.storage.datafile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.LongVector;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Readers and writers reserve what they hold, and make do with less when the pool is full. */
class FileMemoryTest {
    private static final RowType TYPE =
            RowType.of(new Field("a", SimpleType.BIGINT, false), new Field("b", SimpleType.BIGINT, false));
    private static final long POOL_BYTES = 1 << 30;
    private static final int STEP = 10_000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void aReaderHoldsLessWhenThePoolIsFull(String format) {
        Batch rows = rows(100_000);
        StoredFile file = StoredFile.write(
                folder,
                format,
                "zstd",
                Map.of("parquet.page.row.count.limit", "1000", "orc.compress.size", "4096"),
                TYPE,
                rows);
        assertThat(mostHeldByReader(file, rows, POOL_BYTES)).isPositive().isLessThan(mostHeldByReader(file, rows, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void aWriterEndsItsRowGroupsEarlyWhenThePoolIsFull(String format) {
        Batch rows = rows(600_000);
        assertThat(mostHeldByWriter(format, rows, true)).isPositive().isLessThan(mostHeldByWriter(format, rows, false));
    }

    /** It reads one column after the other, so that Avro has blocks to keep. */
    private static long mostHeldByReader(StoredFile file, Batch rows, long taken) {
        MemoryPool pool = new MemoryPool(POOL_BYTES);
        pool.newReservation().resize(taken);
        long most = 0;
        try (DataFileReader reader = file.open(StoredFile.CONTEXT.withMemory(pool))) {
            List<ColumnReader> columns = file.columns(reader);
            for (int column = 0; column < columns.size(); column++) {
                for (int row = 0; row < rows.size(); row += STEP) {
                    assertThat(columns.get(column).read(row, STEP).toList())
                            .isEqualTo(rows.column(column).slice(row, STEP).toList());
                    most = Math.max(most, pool.used() - taken);
                }
            }
        }
        assertThat(pool.used()).isEqualTo(taken);
        return most;
    }

    private long mostHeldByWriter(String format, Batch rows, boolean full) {
        MemoryPool pool = new MemoryPool(32 << 20);
        long taken = full ? pool.limit() : 0;
        pool.newReservation().resize(taken);
        StoredFile file = new StoredFile(folder.resolve(full + "." + format), TYPE);
        long most = 0;
        try (DataFileWriter writer = FileFormats.named(format, Map.of("orc.compress.size", "16384"))
                .create(
                        StoredFile.IO,
                        Location.of(file.path()),
                        TYPE,
                        new FileFormat.Compression("zstd", 1),
                        TaskContext.standalone(TaskContext.Settings.defaults().withThreads(1))
                                .withMemory(pool))) {
            for (int row = 0; row < rows.size(); row += STEP) {
                writer.write(rows.slice(row, STEP));
                most = Math.max(most, pool.used() - taken);
            }
            writer.finish();
        }
        assertThat(pool.used()).isEqualTo(taken);
        assertThat(file.readAll().column(1).toList()).isEqualTo(rows.column(1).toList());
        return most;
    }

    private static Batch rows(int count) {
        Random random = new Random(1);
        return new Batch(
                List.of(
                        new LongVector(SimpleType.BIGINT, random.longs(count).toArray(), null, count),
                        new LongVector(SimpleType.BIGINT, random.longs(count).toArray(), null, count)),
                count);
    }
}
