package dev.skiff.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.paimon.catalog.Identifier;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the SQL scripts on the built jar. {@code -Dscripts=PATTERN} keeps those with the pattern in their path. */
class ScriptTest {
    private static final Path ROOT = Path.of("src/test/resources/scripts");

    @TempDir
    private Path warehouse;

    static List<Path> scripts() throws IOException {
        String wanted = ".*(" + System.getProperty("scripts", "") + ").*";
        try (Stream<Path> files = Files.walk(ROOT)) {
            return files.map(ROOT::relativize)
                    .filter(file ->
                            file.toString().endsWith(".slt") && file.toString().matches(wanted))
                    .sorted()
                    .toList();
        }
    }

    static List<Path> scriptsThatFlinkRan() throws IOException {
        return scripts().stream().filter(file -> file.startsWith("flink")).toList();
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void scriptGivesItsResultsAndPaimonReadsTheSameTables(Path file) throws Exception {
        // Such a script makes a table that Skiff must read, by statements that it refuses.
        assumeFalse(Files.readString(ROOT.resolve(file)).contains("# Only for the mode \"read\"."));
        Script script = Script.read(ROOT.resolve(file));
        if (file.startsWith("released")) {
            unpack(script.recordedWarehouse());
        }
        assertHolds(script, script.steps());
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("scriptsThatFlinkRan")
    void closingQueriesHoldOnTheWarehouseThatFlinkWrote(Path file) throws Exception {
        Script script = Script.read(ROOT.resolve(file));
        unpack(script.recordedWarehouse());
        assertHolds(script, script.closingQueries());
    }

    private void assertHolds(Script script, List<Script.Step> steps) throws Exception {
        try (Skiff skiff = Skiff.open(warehouse, "timeZone=UTC")) {
            List<String> problems = new Script(script.file(), steps).problemsOn(skiff);
            assertThat(problems)
                    .withFailMessage(() -> "\n" + String.join("\n", problems))
                    .isEmpty();
            assertPaimonAgrees(script, skiff);
        }
    }

    private void assertPaimonAgrees(Script script, Skiff skiff) throws Exception {
        try (Paimon paimon = Paimon.open(warehouse)) {
            for (String database : paimon.catalog().listDatabases()) {
                for (String table : paimon.catalog().listTables(database)) {
                    assertThat(skiff.query("SELECT * FROM " + quoted(database) + "." + quoted(table)).stream()
                                    .sorted()
                                    .toList())
                            .as("%s: Paimon's reader on %s.%s", script.file().getFileName(), database, table)
                            .isEqualTo(Paimon.rows(paimon.catalog().getTable(Identifier.create(database, table))));
                }
            }
        }
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private void unpack(Path archive) throws IOException {
        try (TarArchiveInputStream tar =
                new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(archive)), "UTF-8")) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                if (entry.isDirectory()) {
                    Files.createDirectories(entry.resolveIn(warehouse));
                } else {
                    Files.copy(tar, entry.resolveIn(warehouse));
                }
            }
        }
    }
}
