package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.Timestamps;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The corners of the format that only other writers than Paimon reach. */
class ParquetJavaFileTest {
    @TempDir
    Path folder;

    @Test
    void readsTheListsOfOldWriters() throws IOException {
        Path file = write("""
                repeated int32 bare;
                optional group two (LIST) { repeated int32 element; }
                optional group avro (LIST) { repeated group array { required int32 x; } }
                optional group thrift (LIST) { repeated group thrift_tuple { required int32 x; } }
                optional group pairs (LIST) { repeated group element { required int32 x; optional int32 y; } }
                optional group twice (LIST) { repeated group array (LIST) { repeated int32 array; } }
                optional group hive (LIST) { repeated group bag { optional int32 array_element; } }
                optional group old (MAP_KEY_VALUE) { repeated group map { required binary k (UTF8); optional int32 v; } }
                """, 2, builder -> builder, (row, index) -> {
            if (index == 0) {
                row.append("bare", 1)
                        .append("bare", 2)
                        .addGroup("two")
                        .append("element", 3)
                        .append("element", 4);
                row.addGroup("avro").addGroup("array").append("x", 5);
                row.addGroup("thrift").addGroup("thrift_tuple").append("x", 6);
                row.addGroup("pairs").addGroup("element").append("x", 7);
                row.addGroup("twice").addGroup("array").append("array", 8).append("array", 9);
                row.addGroup("hive").addGroup("bag");
                row.addGroup("old").addGroup("map").append("k", "a").append("v", 10);
            }
        });
        assertThat(text(file))
                .containsExactly(
                        "[1, 2] | [3, 4] | [(5)] | [(6)] | [(7, NULL)] | [[8, 9]] | [NULL] | {a=10}",
                        "[] | NULL | NULL | NULL | NULL | NULL | NULL | NULL");
    }

    @ParameterizedTest
    @CsvSource({"v1,LZ4,false", "v2,LZ4_RAW,false", "v2,UNCOMPRESSED,true"})
    void readsEachEncodingOfEachPhysicalType(String version, CompressionCodecName codec, boolean split)
            throws IOException {
        Path file = write(
                """
                optional int32 a; required int64 b; optional fixed_len_byte_array(3) c; required binary d (ENUM);
                optional binary e (DECIMAL(12, 1)); required fixed_len_byte_array(2) f (FLOAT16); optional boolean g;
                """,
                2000,
                builder -> builder.withWriterVersion(ParquetProperties.WriterVersion.fromString(version))
                        .withCompressionCodec(codec)
                        .withDictionaryEncoding(false)
                        .withPageRowCountLimit(300)
                        .withByteStreamSplitEncoding("a", split)
                        .withByteStreamSplitEncoding("b", split)
                        .withByteStreamSplitEncoding("c", split),
                (row, i) -> {
                    row.append("b", i * 0x9E3779B97F4A7C15L >> i % 5)
                            .append("d", "state" + i / 9)
                            .append("f", bytes(0, 0xc1));
                    if (i % 3 > 0) {
                        row.append("a", i * 0x61C88647)
                                .append("c", bytes(0, 1, i))
                                .append("e", bytes(0xff, 0x01))
                                .append("g", i > 900);
                    }
                });
        assertThat(DataFiles.typeOf(file).types())
                .hasToString("[INT, BIGINT, BINARY(3), STRING, DECIMAL(12, 1), FLOAT, BOOLEAN]");
        DataFiles.assertSameRows(
                text(file),
                IntStream.range(0, 2000)
                        .mapToObj(i -> (i % 3 > 0
                                        ? "%1$d | %2$d | x'0001%3$02x' | state%4$d | -25.5 | -2.5 | %5$b"
                                        : "NULL | %2$d | NULL | state%4$d | NULL | -2.5 | NULL")
                                .formatted(i * 0x61C88647, i * 0x9E3779B97F4A7C15L >> i % 5, i & 0xff, i / 9, i > 900))
                        .toList());
    }

    @Test
    @SuppressWarnings("deprecation")
    void readsBitPackedLevelsAndARowThatSpansPages() throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { repeated int32 x; }");
        Path file = folder.resolve("old.parquet");
        ParquetFileWriter writer =
                new ParquetFileWriter(new LocalOutputFile(file), schema, ParquetFileWriter.Mode.CREATE, 1 << 20, 0);
        writer.start();
        writer.startBlock(3);
        writer.startColumn(schema.getColumns().get(0), 5, CompressionCodecName.UNCOMPRESSED);
        // Repetition levels, definition levels, values.
        byte[][] pages = {
            {0b0010_0000, 0b0110_0000, 1, 0, 0, 0, 2, 0, 0, 0}, {-0b1000_0000, -0b0100_0000, 3, 0, 0, 0, 4, 0, 0, 0}
        };
        for (int page = 0; page < 2; page++) {
            writer.writeDataPage(
                    3 - page,
                    10,
                    BytesInput.from(pages[page]),
                    Statistics.createStats(schema.getType(0)),
                    Encoding.BIT_PACKED,
                    Encoding.BIT_PACKED,
                    Encoding.PLAIN);
        }
        writer.endColumn();
        writer.endBlock();
        writer.end(Map.of());
        assertThat(text(file)).containsExactly("[]", "[1, 2, 3]", "[4]");
        try (DataFileReader reader = DataFiles.open(file, Map.of())) {
            assertThat(reader.columns(DataFiles.typeOf(file).fields(), List.of(new RowRange(2, 3)))
                            .get(0)
                            .read(2, 1)
                            .toList())
                    .containsExactly(List.of(4));
        }
    }

    @Test
    void trustsTruncatedBoundsAndNoMaximumThatMayHideNan() throws IOException {
        Path file = write(
                "required binary s (UTF8); required double d;",
                400,
                builder -> builder.withPageRowCountLimit(100)
                        .withColumnIndexTruncateLength(4)
                        .withStatisticsTruncateLength(4),
                (row, i) ->
                        row.append("s", (i < 200 ? "aaa" : "ééé") + "-suffix").append("d", i == 150 ? Double.NaN : i));
        RowType type = DataFiles.typeOf(file);
        try (DataFileReader reader = DataFiles.open(file, Map.of())) {
            assertThat(reader.candidateRows(
                            new Predicate.Comparison(type.field(0), Predicate.Operator.EQUAL, "ééé-suffix")))
                    .containsExactly(new RowRange(200, 400));
            assertThat(reader.candidateRows(
                            new Predicate.Comparison(type.field(1), Predicate.Operator.GREATER, 1000.0)))
                    .anyMatch(range -> range.start() <= 150 && 150 < range.end());
        }
    }

    /** Spark adds the days before 1970 in a long of microseconds, and divides what is left after the overflow. */
    @Test
    void readsAnInt96ThatSparkWrappedAround() throws IOException {
        long microsPerDay = 86_400_000_000L;
        long wrapped = Timestamps.toMicros(Instant.parse("+290000-12-30T23:00:00Z")) + 2_440_588 * microsPerDay;
        Path file = write(
                "required int96 t;",
                1,
                builder -> builder,
                (row, i) ->
                        row.append("t", new NanoTime((int) (wrapped / microsPerDay), wrapped % microsPerDay * 1000)));
        assertThat(text(file)).singleElement().asString().matches("\\+290000-12-30.23:00(:00)?");
    }

    @Test
    void refusesADecimalOfTooManyDigitsByName() throws IOException {
        Path file = write(
                "required binary vast (DECIMAL(50, 0));",
                1,
                builder -> builder,
                (row, i) -> row.append("vast", bytes(1)));
        assertThatThrownBy(() -> text(file)).hasMessageContainingAll("`vast`", "DECIMAL(50, 0)", "not supported");
    }

    private static List<String> text(Path file) {
        return DataFiles.text(DataFiles.read(file, DataFiles.typeOf(file), Map.of()));
    }

    private static Binary bytes(int... values) {
        byte[] bytes = new byte[values.length];
        IntStream.range(0, values.length).forEach(i -> bytes[i] = (byte) values[i]);
        return Binary.fromConstantByteArray(bytes);
    }

    private Path write(
            String columns, int rows, UnaryOperator<ExampleParquetWriter.Builder> options, ObjIntConsumer<Group> filler)
            throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + columns + "}");
        Path file = folder.resolve("file.parquet");
        try (ParquetWriter<Group> writer = options.apply(
                        ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(schema))
                .build()) {
            for (int index = 0; index < rows; index++) {
                Group row = new SimpleGroup(schema);
                filler.accept(row, index);
                writer.write(row);
            }
        }
        return file;
    }
}
