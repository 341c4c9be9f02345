package dev.skiff.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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
        Script script = Script.read(ROOT.resolve(file));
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
        List<String> problems = new ArrayList<>();
        try (Skiff skiff = Skiff.open(warehouse, "timeZone=UTC")) {
            for (Script.Step step : steps) {
                problemOf(step, skiff)
                        .ifPresent(problem ->
                                problems.add(ROOT.relativize(script.file()) + ":" + step.line() + ": " + problem));
            }
            assertThat(problems)
                    .withFailMessage(() -> "\n" + String.join("\n", problems))
                    .isEmpty();
            assertPaimonAgrees(script, skiff);
        }
    }

    private static Optional<String> problemOf(Script.Step step, Skiff skiff) {
        try {
            List<String> rows = switch (step.kind()) {
                case QUERY -> skiff.query(step.sql());
                case UNORDERED_QUERY ->
                    skiff.query(step.sql()).stream().sorted().toList();
                case STATEMENT, FAILURE -> runToTheEnd(step.sql(), skiff);
            };
            if (step.kind() == Script.Kind.FAILURE) {
                return Optional.of("succeeded, but must fail");
            }
            return rows.equals(step.expected())
                    ? Optional.empty()
                    : Optional.of("expected " + step.expected() + ", got " + rows);
        } catch (SQLException e) {
            boolean wanted = step.kind() == Script.Kind.FAILURE
                    && e.getMessage()
                            .toLowerCase(Locale.ROOT)
                            .contains(step.expected().get(0).toLowerCase(Locale.ROOT))
                    && !"XX000".equals(e.getSQLState());
            return wanted ? Optional.empty() : Optional.of(e.getSQLState() + " " + e.getMessage());
        }
    }

    private static List<String> runToTheEnd(String sql, Skiff skiff) throws SQLException {
        try (Statement statement = skiff.connection().createStatement()) {
            if (statement.execute(sql)) {
                Skiff.rows(statement.getResultSet());
            }
            return List.of();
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
