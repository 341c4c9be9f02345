package dev.skiff.tck.engines;

import dev.skiff.tck.RowText;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/**
 * An engine, and Skiff under its dialect, to be asked the same. The engine's program takes {@code check QUERY}, which only
 * validates, and {@code run QUERY}. With {@code -Danswers=FOLDER} its answers are kept there, and it starts only for new questions.
 */
final class Oracle implements AutoCloseable {
    /** Starts the text of a failure. */
    static final String FAILS = "FAILS ";

    /** One that is not UTC, and moves its clocks. */
    private static final String ZONE = "America/Los_Angeles";

    private static final int COLUMNS_IN_A_QUERY = 80;
    private static final List<String> FLAGS = List.of(
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED", "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED");

    private final String dialect;
    private final String program;
    private final Path folder;
    private final Path kept;
    private final Properties answers = new Properties();
    private final Skiff skiff;
    private ChildEngine engine;

    Oracle(String dialect, String program, Path folder) throws IOException, SQLException {
        this.dialect = dialect;
        this.program = program;
        this.folder = folder;
        kept = Path.of(System.getProperty("answers", folder.toString()), dialect + ".answers");
        if (Files.exists(kept)) {
            try (Reader file = Files.newBufferedReader(kept)) {
                answers.load(file);
            }
        }
        skiff = Skiff.open(folder.resolve("lake"), "dialect=" + dialect, "timeZone=" + ZONE);
    }

    /** The rows, each on a line, or the failure. An internal error is no refusal. */
    String ofSkiff(String query) {
        try {
            return String.join("\n", skiff.query(query)).replace("\t", "\\t");
        } catch (SQLException e) {
            return "XX000".equals(e.getSQLState()) ? e.toString() : FAILS + e.getMessage();
        }
    }

    String ofEngine(String query) throws IOException, InterruptedException {
        return tell("run", query).replace("\t", " | ");
    }

    String tell(String... command) throws IOException, InterruptedException {
        String key = String.join(" ", command);
        if (!answers.containsKey(key)) {
            answers.put(key, String.join("\n", engine().ask(command)));
        }
        return answers.getProperty(key);
    }

    /** Describes each expression that the two do not both answer alike. */
    List<String> differences(List<Questions> groups) throws IOException, InterruptedException {
        List<String> differences = new ArrayList<>();
        for (Questions group : groups) {
            List<String> open = group.expressions().stream()
                    .filter(expression -> !answers.containsKey("run " + group.query(expression)))
                    .toList();
            for (int from = 0; from < open.size(); from += COLUMNS_IN_A_QUERY) {
                askTogether(group, open.subList(from, Math.min(open.size(), from + COLUMNS_IN_A_QUERY)), false);
            }
            for (String expression : group.expressions()) {
                String theirs = ofEngine(group.query(expression));
                String ours = ofSkiff(group.query(expression));
                if (!ours.equals(theirs)) {
                    differences.add(describe(expression, theirs, ours));
                }
            }
        }
        return differences;
    }

    String describe(String question, String theirs, String ours) {
        return question + "\n  " + dialect + ": " + theirs.replace("\n", " ; ") + "\n  skiff: "
                + ours.replace("\n", " ; ");
    }

    /** If the query fails, the invalid expressions are taken out, and then the rest is halved until the culprits stand alone. */
    private void askTogether(Questions group, List<String> expressions, boolean valid)
            throws IOException, InterruptedException {
        if (expressions.size() < 2) {
            return;
        }
        List<String> rows = engine().ask("run", group.query(String.join(", ", expressions)));
        if (rows.stream().noneMatch(row -> row.startsWith(FAILS))) {
            for (int i = 0; i < expressions.size(); i++) {
                int column = i;
                answers.put(
                        "run " + group.query(expressions.get(i)),
                        rows.stream().map(row -> row.split("\t", -1)[column]).collect(Collectors.joining("\n")));
            }
        } else if (valid) {
            askTogether(group, expressions.subList(0, expressions.size() / 2), true);
            askTogether(group, expressions.subList(expressions.size() / 2, expressions.size()), true);
        } else {
            List<String> checked = new ArrayList<>();
            for (String expression : expressions) {
                if (engine().ask("check", group.query(expression)).isEmpty()) {
                    checked.add(expression);
                }
            }
            askTogether(group, checked, true);
        }
    }

    private ChildEngine engine() throws IOException {
        if (engine == null) {
            List<String> flags = new ArrayList<>(EngineProgram.QUICK_START);
            flags.addAll(FLAGS);
            engine = EngineProgram.compile(dialect, program, folder, RowText.class)
                    .start(flags, program, ZONE);
        }
        return engine;
    }

    @Override
    public void close() throws IOException, SQLException {
        try (skiff;
                Writer file = Files.newBufferedWriter(kept)) {
            if (engine != null) {
                engine.close();
            }
            answers.store(file, null);
        }
    }
}
