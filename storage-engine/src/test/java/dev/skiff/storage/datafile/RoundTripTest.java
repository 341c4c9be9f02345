package dev.skiff.storage.datafile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.Scalars;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** What every format must do with the files that it writes. */
class RoundTripTest {
    static final List<String> FORMATS = List.of("parquet", "orc", "avro");
    static final Map<String, String> SMALL_PARTS = Map.of(
            "parquet.page.row.count.limit", "170",
            "parquet.page.size", "3000",
            "parquet.dictionary.page.size", "2500",
            "parquet.block.row.count.limit", "3500",
            "orc.row.index.stride", "1000",
            "orc.stripe.row.count", "2500");

    @TempDir
    Path folder;

    static RowType everyType(String format) {
        return RandomRows.columnsOf(Stream.concat(RandomRows.SCALARS.stream(), RandomRows.NESTED.stream())
                .filter(type -> !(format.equals("avro") && type instanceof TimestampType time && time.precision() > 6))
                .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "parquet,zstd",
        "parquet,snappy",
        "parquet,lz4",
        "parquet,gzip",
        "parquet,none",
        "orc,zstd",
        "orc,zlib",
        "orc,snappy",
        "orc,lz4",
        "orc,lzo",
        "orc,none",
        "avro,zstd",
        "avro,snappy",
        "avro,deflate",
        "avro,bzip2",
        "avro,none"
    })
    void everyTypeComesBack(String format, String codec) {
        RowType type = everyType(format);
        Batch rows = RandomRows.batch(type, 1200, codec.hashCode());
        StoredFile file =
                StoredFile.write(folder, format, codec, SMALL_PARTS, type, rows.slice(0, 500), rows.slice(500, 700));
        assertThat(file.rows()).containsExactlyElementsOf(rows.rows());
    }

    @ParameterizedTest
    @FieldSource("FORMATS")
    void readsAnyRangesAndSelections(String format) {
        RowType type = everyType(format);
        Batch rows = RandomRows.batch(type, 6000, 1);
        StoredFile file = StoredFile.write(folder, format, "none", SMALL_PARTS, type, rows);
        Random random = new Random(2);
        for (int round = 0; round < 6; round++) {
            try (DataFileReader reader = file.open()) {
                List<ColumnReader> columns = file.columns(reader);
                for (int first = random.nextInt(900);
                        first < rows.size();
                        first += random.nextInt(3) * random.nextInt(700)) {
                    int span = Math.min(rows.size() - first, 1 + random.nextInt(900));
                    int oneIn = new int[] {1, 2, 40}[random.nextInt(3)];
                    int[] offsets = IntStream.range(0, span)
                            .filter(i -> random.nextInt(oneIn) == 0)
                            .toArray();
                    Batch expected = rows.slice(first, span).gather(offsets, offsets.length);
                    for (int i = 0; i < columns.size(); i++) {
                        if (random.nextInt(6) > 0) {
                            Vector read = oneIn == 1 && random.nextBoolean()
                                    ? columns.get(i).read(first, span)
                                    : columns.get(i).read(first, offsets, offsets.length);
                            assertThat(read.type()).isEqualTo(type.field(i).type());
                            assertThat(read.toList())
                                    .as("%s at %d", type.field(i), first)
                                    .isEqualTo(expected.column(i).toList());
                        }
                    }
                    first += span;
                }
            }
        }
    }

    @ParameterizedTest
    @FieldSource("FORMATS")
    void writesVectorsOfEveryShape(String format) {
        RowType type = everyType(format);
        Batch source = RandomRows.batch(type, 200, 3);
        int[] picks = new Random(4).ints(500, 0, 200).toArray();
        Batch views = new Batch(
                source.columns().stream().map(column -> column.view(picks, 500)).toList(), 500);
        Batch constants = new Batch(
                source.columns().stream()
                        .<Vector>map(
                                column -> new ConstantVector(column.flatten().slice(7, 1), 40))
                        .toList(),
                40);
        assertThat(StoredFile.write(folder, format, "zstd", Map.of(), type, views, source.slice(0, 0), constants)
                        .rows())
                .containsExactlyElementsOf(
                        Batch.concat(type.types(), List.of(views, constants)).rows());
    }

    @ParameterizedTest
    @FieldSource("FORMATS")
    void aFileMayHaveNoRows(String format) {
        try (DataFileReader reader = StoredFile.write(folder, format, "zstd", Map.of(), everyType(format))
                .open()) {
            assertThat(reader.rowCount()).isZero();
            assertThat(reader.candidateRows(Predicate.always())).isEmpty();
        }
    }

    @ParameterizedTest
    @FieldSource("FORMATS")
    void findsFieldsByNameAndReadsMissingOnesAsNull(String format) {
        Field x = new Field("x", SimpleType.INT);
        Field y = new Field("yé", StringType.STRING);
        Field absent = new Field("absent", SimpleType.DATE);
        RowType written = RowType.of(new Field("r", RowType.of(x, y)), new Field("s", RowType.of(x)), y);
        Batch rows = Batch.ofRows(
                written.types(), List.of(List.of(List.of(1, "a"), List.of(2), "b"), Arrays.asList(null, null, "c")));
        Path path = StoredFile.write(folder, format, "zstd", Map.of(), written, rows)
                .path();
        RowType wanted =
                RowType.of(y, absent, new Field("r", RowType.of(y, absent, x)), new Field("s", RowType.of(absent)));
        assertThat(new StoredFile(path, wanted).rows())
                .containsExactly(
                        Arrays.asList("b", null, Arrays.asList("a", null, 1), Arrays.asList((Object) null)),
                        Arrays.asList("c", null, null, null));
    }

    @ParameterizedTest
    @FieldSource("FORMATS")
    void refusesAColumnOfAnotherType(String format) {
        RowType written = RowType.of(new Field("x", StringType.STRING));
        Path path = StoredFile.write(
                        folder, format, "zstd", Map.of(), written, Batch.of(Vector.of(StringType.STRING, "a")))
                .path();
        assertThatThrownBy(new StoredFile(path, RowType.of(new Field("x", SimpleType.INT)))::rows)
                .hasMessageContainingAll("`x`", path.getFileName().toString());
    }

    @ParameterizedTest
    @FieldSource("FORMATS")
    void refusesAnUnknownCodecBeforeItMakesAFile(String format) {
        assertThatThrownBy(() -> StoredFile.write(folder, format, "rar", Map.of(), everyType(format)))
                .hasMessageContainingAll("rar", "file.compression");
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @FieldSource("FORMATS")
    void pruningKeepsEveryRowThatMatches(String format) {
        Random random = new Random(5);
        for (Field field : everyType(format).fields()) {
            DataType type = field.type();
            if (type.kind().isNested()) {
                continue;
            }
            List<Object> values = RandomRows.batch(RowType.of(field), 4000, field.id())
                    .column(0)
                    .toList();
            if (random.nextBoolean()) {
                values = values.stream()
                        .sorted((a, b) ->
                                a == null || b == null ? Boolean.compare(a == null, b == null) : Scalars.compare(a, b))
                        .toList();
            }
            StoredFile file = StoredFile.write(
                    folder, format, "none", SMALL_PARTS, RowType.of(field), Batch.of(Vector.ofList(type, values)));
            try (DataFileReader reader = file.open()) {
                assertKeeps(reader, new Predicate.IsNull(field), values, value -> value == null);
                assertKeeps(reader, new Predicate.IsNotNull(field), values, value -> value != null);
                for (Predicate.Operator operator : Predicate.Operator.values()) {
                    for (int i = 0; i < 4; i++) {
                        Object stored = values.get(random.nextInt(values.size()));
                        Object literal = stored == null || i == 0 ? RandomRows.value(type, random) : stored;
                        assertKeeps(
                                reader,
                                new Predicate.Comparison(field, operator, literal),
                                values,
                                value -> value != null && operator.holds(compareAsSql(value, literal)));
                    }
                }
            }
        }
    }

    private static int compareAsSql(Object left, Object right) {
        return left instanceof Double || left instanceof Float
                ? Double.compare(((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0)
                : Scalars.compare(left, right);
    }

    private interface Test {
        boolean passes(Object value);
    }

    private static void assertKeeps(DataFileReader reader, Predicate predicate, List<Object> values, Test test) {
        boolean[] kept = new boolean[values.size()];
        for (RowRange range : reader.candidateRows(predicate)) {
            Arrays.fill(kept, (int) range.start(), (int) range.end(), true);
        }
        assertThat(IntStream.range(0, kept.length)
                        .filter(row -> !kept[row] && test.passes(values.get(row)))
                        .limit(3))
                .as("rows lost by %s", predicate)
                .isEmpty();
    }
}
