package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.codec.StreamCodec;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The options for quotes, escapes and comments, and those that Paimon's FILE_FORMAT stands for. */
class CsvMarksTest extends FileScenario {
    @Test
    void anotherQuoteOrNone() throws Exception {
        assertThat(read(csv("id,s\n1,'a,''b\"'\n2,\"x\n"), "quote => ''''")).containsExactly("1 | a,'b\"", "2 | \"x");
        assertThat(read(csv("id,s\n1,\"a\" b\n2,\"\n"), "quote => ''")).containsExactly("1 | \"a\" b", "2 | \"");
        assertRefused(() -> read(csv("a,b"), "quote => 'ab'"), "quote", "one visible");
        assertRefused(() -> read(csv("a,b"), "quote => ';'", "delimiter => ';'"), "delimiter", "quote");
    }

    @Test
    void escapesAndCommentsAreFoundAnywhereInALargeFile() throws Exception {
        String records = "1,\"a\\\"b,\\\\\"\n# it's \"open\n2,\"C:\\dir \"\"x\"\"\"\n3,#fff\n4,\"a\n#b\"\n5,a\\\n";
        Path file = csv("# made by hand\nid,s\n" + records.repeat(3000) + "#end");
        assertThat(skiff.query("SELECT id, s, COUNT(*) FROM (" + reading(file, "escape => '\\'", "comment => '#'")
                        + ") GROUP BY id, s ORDER BY id"))
                .containsExactly(
                        "1 | a\"b,\\ | 3000",
                        "2 | C:\\dir \"x\" | 3000",
                        "3 | #fff | 3000",
                        "4 | a\\n#b | 3000",
                        "5 | a\\ | 3000");
        assertRefused(() -> read(csv("id,s\n1,\"a\\\"b\"\n")), "line 2, column 2", "'escape'");
        assertRefused(
                () -> load("id INT, s STRING", csv("#\nid,s\n#\nx,y\n"), "'comment' = '#'"), "line 4, column 'id'");
    }

    @Test
    void aHeaderMayBePassedOverAndColumnsIgnored() throws Exception {
        assertThat(load(
                        "id INT, s STRING",
                        csv("s,\"two\nlines\"\n1,\"\"\n"),
                        "'header' = 'true'",
                        "'by-position' = 'true'",
                        "'empty-as-null' = 'true'"))
                .containsExactly("1 | NULL");
        for (String format : List.of("csv", "json", "parquet", "arrow")) {
            Path file =
                    export("SELECT 'x' AS other, 1 AS id, CAST(ROW(2, 3) AS ROW<a INT, b INT>) AS r", "in." + format);
            assertThat(load("id INT, r ROW<b INT>", file, "'ignore-extra-columns' = 'true'"))
                    .containsExactly("1 | (3)");
        }
        assertThat(load(
                        "a STRING, b STRING, c STRING",
                        write("in.json", "{\"a\":\"\",\"b\":\"NA\",\"c\":\"na\"}"),
                        "'null-string' = 'NA'",
                        "'empty-as-null' = 'true'"))
                .containsExactly("NULL | NULL | na");
    }

    @Test
    void compressionGoesByTheNameOrTheOption() throws Exception {
        for (StreamCodec codec : StreamCodec.values()) {
            Path file = folder.resolve("in.json" + codec.suffix());
            try (OutputStream out = codec.compress(Files.newOutputStream(file))) {
                out.write("{\"id\": 1}".getBytes(StandardCharsets.UTF_8));
            }
            assertThat(load("id INT", file)).containsExactly("1");
        }
        Path renamed = Files.copy(folder.resolve("in.json.zst"), folder.resolve("other.json"));
        assertThat(load("id INT", renamed, "'compression' = 'zstd'")).containsExactly("1");
        assertRefused(
                () -> load("id INT", write("in.json.zst", "{\"id\": 1, \"b\": 2}")), "in.json.zst", "not compressed");
    }
}
