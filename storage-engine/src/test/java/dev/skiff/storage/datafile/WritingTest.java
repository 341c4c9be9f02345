package dev.skiff.storage.datafile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WritingTest {
    private static final FileFormat.Compression ZSTD = new FileFormat.Compression("zstd", 1);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void staysNearItsBudgetAndKnowsItsSize(String format) {
        MemoryPool budget = new MemoryPool(8 << 20);
        RowType type = RowType.of(new Field("x", SimpleType.BIGINT));
        Random random = new Random(1);
        try (DataFileWriter writer = FileFormats.named(format, Map.of())
                .create(
                        StoredFile.IO,
                        Location.of(folder.resolve("large")),
                        type,
                        ZSTD,
                        StoredFile.CONTEXT.withMemory(budget))) {
            for (int batch = 0; batch < 400; batch++) {
                writer.write(Batch.of(
                        new LongVector(SimpleType.BIGINT, random.longs(5000).toArray(), null, 5000)));
                assertThat(budget.used()).isLessThanOrEqualTo(budget.limit());
            }
            long estimate = writer.estimatedSize();
            assertThat(folder.resolve("large").toFile().length())
                    .as("written so far")
                    .isGreaterThan(budget.limit() / 2);
            assertThat(writer.finish()).isBetween(estimate * 9 / 10, estimate * 11 / 10);
        }
        assertThat(budget.used()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void keepsValuesThatAreLargerThanAPage(String format) {
        Object[] values = {"a".repeat(3 << 20), "", null, "\uDBFF\uDFFF".repeat(300_000)};
        assertThat(write(format, StringType.STRING, values)
                        .readAll()
                        .column(0)
                        .toList()
                        .equals(Arrays.asList(values)))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "avro"})
    void refusesANullKey(String format) {
        assertThatThrownBy(() -> write(
                        format, new MapType(StringType.STRING, SimpleType.INT), Collections.singletonMap(null, 1)))
                .hasMessageContainingAll("key", "`x`", "NULL");
    }

    @Test
    void orcKeepsOrRefusesTheLastSecondOf1969() {
        LocalDateTime millis = LocalDateTime.parse("1969-12-31T23:59:59.500");
        DataType type = new TimestampType(9, false);
        assertThat(write("orc", type, millis, millis.minusSeconds(1).plusNanos(1))
                        .rows())
                .containsExactly(List.of(millis), List.of(millis.minusSeconds(1).plusNanos(1)));
        assertThatThrownBy(() -> write("orc", type, millis.plusNanos(1)))
                .hasMessageContaining("1969-12-31T23:59:59.500000001");
    }

    @Test
    void saysBeforehandWhatCannotBeWritten() {
        RowType plain = RowType.of(new Field("x", SimpleType.INT));
        assertRefused("avro", Map.of(), RowType.of(new Field("at", new TimestampType(9, false))), "`at`");
        assertRefused("avro", Map.of(), RowType.of(new Field("a b", SimpleType.INT)), "`a b`");
        assertRefused("parquet", Map.of("parquet.page.size", "-1"), plain, "parquet.page.size");
        assertRefused("parquet", Map.of("parquet.compression", "lzo"), plain, "lzo");
        assertRefused("orc", Map.of("orc.stripe.size", "large"), plain, "large");
    }

    private static void assertRefused(String format, Map<String, String> options, RowType type, String cause) {
        assertThatThrownBy(() -> FileFormats.named(format, options).checkCanWrite(type, ZSTD))
                .hasMessageContaining(cause);
    }

    private StoredFile write(String format, DataType type, Object... values) {
        return StoredFile.write(
                folder, format, "zstd", Map.of(), RowType.of(new Field("x", type)), Batch.of(Vector.of(type, values)));
    }
}
