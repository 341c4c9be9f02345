package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that span many of the blocks in which CSV is parsed, and many of the steps in which an append table is written. */
class LargeLoadTest extends FileScenario {
    private static final int ROWS = 24_000;
    private static final String NOTE = "é, \"so\"\r\n" + "x".repeat(400);

    @ParameterizedTest
    @ValueSource(strings = {"threads=4", "disable=streamed_appends", "memory=12mb"})
    void rowsKeepTheirOrderAndTheLastOneCountsForTheTypes(String property) throws Exception {
        Path file = csv(records() + ROWS + ".5,no,\"a\rb\"\n");
        try (Skiff other = Skiff.open(folder.resolve("warehouse"), "fileAccess=true", property)) {
            other.execute("CREATE TABLE t AS " + reading(file));
            List<String> expected = IntStream.range(0, ROWS)
                    .mapToObj(id -> id + " | " + (id % 2 == 0) + " | " + (id % 7 == 0 ? "NULL" : "true"))
                    .collect(Collectors.toCollection(ArrayList::new));
            expected.add(ROWS + ".5 | false | false");
            assertThat(other.query("SELECT id, even, note = '" + NOTE + "' FROM t"))
                    .isEqualTo(expected);
        }
    }

    @Test
    void aLateFaultNamesItsLineAndLeavesTheTransactionAsItWas() throws Exception {
        Path good = write("good.csv", records());
        Path bad = csv(records() + "x,true,\n");
        long lastLine = records().lines().count() + 1;
        skiff.execute(
                "CREATE TABLE t (id INT, even BOOLEAN, note STRING)",
                "BEGIN",
                "INSERT INTO t (id) VALUES (-1)",
                "COPY t FROM '" + good + "'");
        assertRefused(() -> skiff.execute("COPY t FROM '" + bad + "'"), "line " + lastLine + ",", "'x'");
        skiff.execute("COMMIT");

        assertThat(skiff.query("SELECT id FROM t"))
                .isEqualTo(IntStream.range(-1, ROWS).mapToObj(String::valueOf).toList());
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> file.toString().endsWith(".parquet")))
                    .hasSize(2);
        }
    }

    private static String records() {
        String quoted = '"' + NOTE.replace("\"", "\"\"") + '"';
        return IntStream.range(0, ROWS)
                .mapToObj(id -> id + "," + (id % 2 == 0) + "," + (id % 7 == 0 ? "" : quoted) + "\n")
                .collect(Collectors.joining("", "id,even,note\n", ""));
    }
}
