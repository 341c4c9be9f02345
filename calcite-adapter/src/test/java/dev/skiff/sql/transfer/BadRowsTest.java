package dev.skiff.sql.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.convert.TypedConversion;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A load that goes on gets every sound row, and is told of each other one once. */
class BadRowsTest {
    private static final RowType TABLE =
            RowType.of(new Field("id", SimpleType.INT, false), new Field("n", SimpleType.INT));

    @TempDir
    Path folder;

    private final List<BadRow> bad = new ArrayList<>();

    @Test
    void csv() throws Exception {
        assertThat(ids("in.csv", "id,n\n1,1\nx,y\n2\n3,3,3\n\"4\"x,\"4\n5,é\n,6\n7,\n"))
                .containsExactly(1, 7);
        assertThat(places())
                .containsExactly("3 id x,y", "4 n 2", "5 3 3,3,3", "6 1 \"4\"x,\"4", "7 2 5,\uFFFD", "8 id ,6");
        assertThat(bad.get(0).cause()).contains("'x'").doesNotContain("line");
        assertThat(bad.get(0).refusal()).hasMessageContaining("in.csv, line 3, column 'id': ");
    }

    @Test
    void jsonLines() throws Exception {
        String lines = """
                {"id": 1}
                {"id": "x", "n": "y"}
                {"id": 2, "n":
                {"id": 3}
                [INFO] started
                {"id": 4, "other": {"a": [1]}}
                {"id": 5, "n": "é"}
                12 monkeys
                {"id": 6, "id": 6}
                {"id": 7, "n": "open
                {"id": 8}
                {
                  "id": 9,
                  "n": [oops,
                    {"id": 10}
                  ]
                }
                {"id": 11}
                {"id": 12""";
        assertThat(ids("in.json", lines)).containsExactly(1, 3, 8, 11);
        assertThat(bad.stream().map(BadRow::line)).containsExactly(2L, 3L, 5L, 6L, 7L, 8L, 9L, 10L, 14L, 19L);
        assertThat(places())
                .contains("2 id {\"id\": \"x\", \"n\": \"y\"}", "3 null {\"id\": 2, \"n\":", "8 null 12 monkeys");
        assertThat(bad.get(4).cause()).contains("encoding");
    }

    @Test
    void linesAreRightInEveryLayoutOfALargeFile() throws Exception {
        for (String separator : List.of("\n", "\r\n", "\r", ",\n", " ", ",")) {
            for (String inner : List.of("", "\n  ")) {
                boolean isArray = separator.startsWith(",");
                String text = IntStream.range(0, 6000)
                        .mapToObj(i ->
                                "{" + inner + "\"id\": " + i + ", \"n\": " + (i % 1000 == 999 ? "\"}{\"" : i) + "}")
                        .collect(Collectors.joining(separator, isArray ? "[" : "", isArray ? "]" : ""));
                long linesEach = (inner + separator + "x").lines().count() - 1;
                assertThat(ids("in.json", text))
                        .isEqualTo(IntStream.range(0, 6000)
                                .filter(i -> i % 1000 != 999)
                                .boxed()
                                .toList());
                assertThat(bad.stream().map(BadRow::line))
                        .isEqualTo(LongStream.rangeClosed(1, 6)
                                .mapToObj(i -> 1 + (1000 * i - 1) * linesEach)
                                .toList());
            }
        }
        assertThat(ids("in.json", "no JSON at all\n".repeat(3000) + "{\"id\": 1}"))
                .containsExactly(1);
        assertThat(bad).hasSize(3000);
    }

    @Test
    void whatHasBeenLoadedOfALineIsNotAlsoReported() throws Exception {
        assertThat(ids("in.json", "{\"id\": 1},\n{\"id\": 2} {\"id\": }\n")).containsExactly(1, 2);
        assertThat(places()).containsExactly("1 null ,", "2 null {\"id\": }");
    }

    @Test
    void aDamagedLineCostsOnlyItself() throws Exception {
        Random random = new Random(3);
        for (int round = 0; round < 20; round++) {
            StringBuilder text = new StringBuilder();
            List<Object> sound = new ArrayList<>();
            List<Long> damaged = new ArrayList<>();
            for (int id = 0; id < 1500; id++) {
                String line = "{\"id\": " + id + "," + " ".repeat(random.nextInt(100)) + "\"n\": \"7\"}";
                if (random.nextInt(id == 0 ? 2 : 30) == 0) {
                    line = random.nextInt(5) == 0
                            ? "[WARN] late"
                            : line.substring(0, 1 + random.nextInt(line.length() - 1));
                    damaged.add(id + 1L);
                } else {
                    sound.add(id);
                }
                text.append(line).append(round % 2 == 0 ? "\n" : "\r\n");
            }
            assertThat(ids("in.json", text.toString())).isEqualTo(sound);
            assertThat(bad.stream().map(BadRow::line)).isEqualTo(damaged);
        }
    }

    @Test
    void whatLeavesNoPlaceToGoOnSpoilsTheFile() {
        assertThatThrownBy(() -> ids("in.json", "[{\"id\": 1},\n{\"id\": oops},\n{\"id\": 2}]"))
                .hasMessageContainingAll("line 2", "oops");
        assertThatThrownBy(() -> ids("in.csv", "id,n\n1,\"2\n3,4\n")).hasMessageContainingAll("line 2", "never closed");
    }

    @Test
    void theColumnsOfFilesAreFoundPastTheirBadRows() throws Exception {
        Files.writeString(folder.resolve("a.csv"), "id,s\n1,x\n2\n");
        Files.writeString(folder.resolve("b.json"), "{\"ID\": 2.5}\noops\n{\"tags\": [true]}");
        RowType columns =
                load(FileSearch.find(new LocalFileIo(), folder + "/*")).columns();
        assertThat(columns.fields().stream().map(field -> field.name() + " " + field.type()))
                .containsExactly("id DECIMAL(20, 1)", "s STRING", "tags ARRAY<BOOLEAN>");
    }

    @Test
    void typedRowsAreNamedByTheirNumbers() {
        RowType stored = RowType.of(new Field("id", SimpleType.BIGINT));
        Deque<Batch> batches = new ArrayDeque<>(List.of(
                Batch.of(Vector.of(SimpleType.BIGINT, 1L << 40)), Batch.of(Vector.of(SimpleType.BIGINT, null, 3L))));
        Destination destination = load(List.of()).destination(TABLE);
        try (BatchReader rows = new TypedConversion(
                batches::poll, stored, "in.parquet", destination, Map.of(), bad::add, TaskContext.standalone())) {
            assertThat(rows.next().rows()).containsExactly(Arrays.asList(3, null));
        }
        assertThat(places()).containsExactly("1 id null", "2 id null");
        assertThat(bad.get(1).refusal()).hasMessageContainingAll("in.parquet, row 2", "NOT NULL");
    }

    private static FileImport load(List<UserFile> files) {
        return new FileImport(files, FileOptions.parse(Map.of(), FileOption.Use.LOAD), TaskContext.standalone());
    }

    private List<String> places() {
        return bad.stream()
                .map(row -> row.line() + " " + row.column() + " " + row.text())
                .toList();
    }

    /** The text is saved in a code page, and read as UTF-8. */
    private List<Object> ids(String name, String text) throws IOException {
        Path path = Files.writeString(folder.resolve(name), text, StandardCharsets.ISO_8859_1);
        List<UserFile> files = FileSearch.find(new LocalFileIo(), path.toString());
        FileImport load = load(files);
        List<Object> ids = new ArrayList<>();
        bad.clear();
        try (BatchReader rows = load.open(files.get(0), load.destination(TABLE), bad::add)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                batch.rows().forEach(row -> ids.add(row.get(0)));
            }
        }
        return ids;
    }
}
