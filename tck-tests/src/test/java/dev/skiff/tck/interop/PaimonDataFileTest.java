package dev.skiff.tck.interop;

import static dev.skiff.tck.interop.DataFiles.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Skiff writes a file, Paimon reads it and writes what it has read, and Skiff reads that. */
class PaimonDataFileTest {
    private static RowType sampleType;
    private static Batch sample;

    @TempDir
    Path folder;

    @BeforeAll
    static void makeSample(@TempDir Path shared) throws SQLException {
        try (Connection duckDb = DataFiles.duckDb()) {
            Path file = DataFiles.copy(duckDb, DataFiles.SAMPLE, shared.resolve("sample.parquet"), "");
            List<Field> fields = new ArrayList<>();
            for (Field field : DataFiles.typeOf(file).fields()) {
                fields.add((field.type() instanceof TimeType ? field.withType(new TimeType(3)) : field)
                        .withId(fields.size()));
            }
            sampleType = new RowType(fields);
            sample = DataFiles.read(file, sampleType, Map.of());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "parquet,zstd,",
        "parquet,snappy,parquet.writer.version=v2",
        "parquet,gzip,parquet.enable.dictionary=false",
        "parquet,lz4,parquet.dictionary.page.size=2000",
        "parquet,none,parquet.writer.version=v2 parquet.enable.dictionary=false parquet.enable.bytestreamsplit=true",
        "orc,zstd,",
        "orc,zlib,",
        "orc,lz4,",
        "orc,lzo,",
        "orc,snappy,orc.timestamp-ltz.legacy.type=false",
        "orc,none,orc.create.index=false",
        "avro,zstd,",
        "avro,snappy,",
        "avro,deflate,",
        "avro,bzip2,",
        "avro,null,"
    })
    void everyTypeGoesBothWays(String format, String codec, String settings) throws IOException {
        Map<String, String> options =
                new HashMap<>(Map.of("parquet.page.row.count.limit", "200", "orc.row.index.stride", "1000"));
        for (String setting : settings == null ? new String[0] : settings.split(" ")) {
            options.put(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
        }
        List<Integer> columns = IntStream.range(0, sampleType.size())
                .filter(i ->
                        !(format.equals("avro") && sampleType.field(i).name().equals("nanos")))
                .boxed()
                .toList();
        assertGoesBothWays(format, codec, options, sampleType.project(columns), sample.project(columns));
    }

    @ParameterizedTest
    @CsvSource({"parquet", "orc", "avro"})
    void multisetsAndOldTimestampsGoBothWays(String format) throws IOException {
        RowType type = RowType.of(
                new Field(0, "bag", new MultisetType(StringType.STRING, true), true),
                new Field(1, "code", new StringType(4, true), false),
                new Field(2, "at", new TimestampType(6, false), true));
        Batch rows = Batch.ofRows(
                type.types(),
                List.of(
                        List.of(Map.of("a", 2), "ab", LocalDateTime.parse("1969-12-31T23:59:58.999999")),
                        List.of(Map.of(), "abcd", LocalDateTime.parse("1600-02-29T01:02:03.000004"))));
        assertGoesBothWays(format, "zstd", Map.of(), type, rows);
    }

    @Test
    void paimonReadsOurOrcTimestampsThatItCannotWriteItself() throws IOException {
        RowType type = RowType.of(new Field(0, "at", new TimestampType(3, false), true));
        Batch rows = Batch.of(Vector.of(
                type.field(0).type(),
                LocalDateTime.parse("1500-01-01T00:00"),
                LocalDateTime.parse("1969-12-31T23:59:59.250")));
        Path ours = DataFiles.write(folder.resolve("ours.orc"), type, rows, "zstd", Map.of());
        assertThat(new PaimonFiles("orc", Map.of(), type).text(ours.toFile()))
                .containsExactly("1500-01-01 00:00:00", "1969-12-31 23:59:59.25");
    }

    @Test
    void orcInstantsAreShiftedByTheZoneOfTheJvmAsPaimonShiftsThem() {
        RowType type = RowType.of(new Field(0, "at", new TimestampType(3, true), true));
        Batch rows = Batch.of(Vector.of(
                type.field(0).type(), Instant.parse("2024-01-05T10:20:00Z"), Instant.parse("2024-07-05T10:20:00Z")));
        Batch skipped = Batch.of(Vector.of(type.field(0).type(), Instant.parse("2024-03-31T02:30:00Z")));
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
        try {
            Path file = DataFiles.write(folder.resolve("ours.orc"), type, rows, "zstd", Map.of());
            assertThat(DataFiles.read(file, type, Map.of()).rows()).isEqualTo(rows.rows());
            assertThat(DataFiles.text(DataFiles.read(file, type, Map.of("orc.timestamp-ltz.legacy.type", "false"))))
                    .containsExactly("2024-01-05 09:20:00", "2024-07-05 08:20:00");
            assertThatThrownBy(() -> DataFiles.write(folder.resolve("gap.orc"), type, skipped, "zstd", Map.of()))
                    .hasMessageContainingAll("2024-03-31T02:30:00Z", "orc.timestamp-ltz.legacy.type");
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    void parquetSchemaAndFieldIdsArePaimons() throws Exception {
        Path ours = DataFiles.write(folder.resolve("ours.parquet"), sampleType, sample, "zstd", Map.of());
        Path theirs = folder.resolve("theirs.parquet");
        new PaimonFiles("parquet", Map.of(), sampleType).rewrite(ours.toFile(), theirs.toFile(), "zstd");
        String schema =
                "SELECT name, type, type_length, repetition_type, num_children, converted_type, logical_type, scale, precision,"
                        + " nullif(field_id, -1)"
                        + " FROM parquet_schema(%s) WHERE name NOT IN ('key_value', 'element') OR field_id > 536870911";
        try (Connection duckDb = DataFiles.duckDb()) {
            assertSameRows(
                    DataFiles.query(duckDb, schema.formatted(DataFiles.literal(ours))),
                    DataFiles.query(duckDb, schema.formatted(DataFiles.literal(theirs))));
        }
        assertThat(ours.toFile().length()).isLessThanOrEqualTo(theirs.toFile().length());
    }

    @Test
    void paimonFindsRowsByOurPageIndexes() throws IOException {
        Map<String, String> options =
                Map.of("parquet.page.row.count.limit", "100", "parquet.block.row.count.limit", "1000");
        Path ours = DataFiles.write(folder.resolve("ours.parquet"), sampleType, sample, "zstd", options);
        assertSameRows(
                new PaimonFiles("parquet", Map.of(), sampleType).textOfPagesWith(ours.toFile(), 1234L),
                DataFiles.text(sample.slice(1200, 100)));
    }

    private void assertGoesBothWays(String format, String codec, Map<String, String> options, RowType type, Batch rows)
            throws IOException {
        PaimonFiles paimon = new PaimonFiles(format, options, type);
        Path ours = DataFiles.write(folder.resolve("ours." + format), type, rows, codec, options);
        assertSameRows(paimon.text(ours.toFile()), DataFiles.text(rows));
        Path theirs = folder.resolve("theirs." + format);
        paimon.rewrite(ours.toFile(), theirs.toFile(), codec);
        assertSameRows(DataFiles.read(theirs, type, options).rows(), rows.rows());
    }
}
