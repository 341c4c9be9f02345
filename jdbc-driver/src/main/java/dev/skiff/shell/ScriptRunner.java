package dev.skiff.shell;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Goes through scripts: obeys the shell's own commands, hands on the statements, and reports errors. */
final class ScriptRunner implements AutoCloseable {
    static final List<String> COMMANDS =
            List.of(".doctor", ".format", ".help", ".layout", ".output", ".quit", ".read", ".schema", ".tables");

    private static final List<String> WITHOUT_ARGUMENT = List.of(".exit", ".help", ".quit", ".tables");
    private static final String HELP = """
            End a statement with a semicolon. Tab completes, Ctrl-C cancels, Ctrl-D leaves.
            .tables          List the tables of the current database
            .schema TABLE    Show a table's definition
            .layout TABLE    Draw a table's files, and whether reading them must merge
            .doctor [TABLE]  Say why tables are slow or big; also db.* and *
            .format FORMAT   Write results as table, vertical, csv, json or markdown
            .read FILE       Run the statements and commands of a file
            .output [FILE]   Write results to a file, or again to the screen
            .quit, exit      Leave""";

    private static final Pattern SHOW_CREATE = Pattern.compile("(?i)SHOW\\s+CREATE\\s");
    private final Connection connection;
    private final Screen screen;
    private final StatementRunner statements;
    private final ShellFiles files;
    private final Set<String> beingRead = new HashSet<>();
    private Screen results;
    private Format format;
    private boolean quit;

    ScriptRunner(Connection connection, Screen screen, Format format) throws SQLException {
        this.connection = connection;
        this.screen = screen;
        this.format = format;
        results = screen;
        files = new ShellFiles(connection);
        statements = new StatementRunner(connection, screen);
        screen.warn(connection.getWarnings());
    }

    /** Runs a script up to its first error; false if there was one. */
    boolean run(ShellScript script) {
        for (ShellScript.Step step : script.steps(connection)) {
            try {
                if (quit) {
                    break;
                } else if (step.isCommand()) {
                    if (!command(step.text())) {
                        return false;
                    }
                } else if (format.isForReading()
                        && SHOW_CREATE.matcher(step.text()).lookingAt()) {
                    showDefinition(step.text());
                } else {
                    statements.run(step.text(), format, results);
                }
            } catch (SQLException e) {
                screen.message(ErrorReport.of(e, script.name(), step, screen.width()));
                return false;
            }
        }
        return true;
    }

    /** Tells the user about a transaction that will be lost; false if there is one. */
    boolean finish() throws SQLException {
        if (!connection.getAutoCommit()) {
            screen.message("Error: the transaction was not committed, so it is rolled back");
        }
        return connection.getAutoCommit();
    }

    boolean hasQuit() {
        return quit;
    }

    /** Stops the running statement, from any thread. */
    void cancel() {
        statements.cancel();
    }

    @Override
    public void close() {
        if (results != screen) {
            results.out().close();
            results = screen;
        }
    }

    /** False if it ran a script whose error has been reported. */
    private boolean command(String line) throws SQLException {
        String[] words = line.replaceFirst("\\s*;$", "").split("\\s+", 2);
        if (words.length > 1 && !words[1].isEmpty() && WITHOUT_ARGUMENT.contains(words[0])) {
            throw new SQLException(words[0] + " takes no argument");
        }
        switch (words[0]) {
            case ".help" -> screen.out().println(HELP);
            case ".quit", ".exit" -> quit = true;
            case ".tables" -> statements.run("SHOW TABLES", format, results);
            case ".schema" -> showDefinition("SHOW CREATE TABLE " + argument(words, "a table"));
            case ".layout" ->
                new LayoutDrawing(TableLayout.read(connection, argument(words, "a table")), results).draw();
            case ".doctor" -> doctor(words.length < 2 || words[1].isEmpty() ? "*" : words[1]);
            case ".format" -> format = formatNamed(argument(words, "a format"));
            case ".output" -> output(words.length < 2 ? "stdout" : words[1]);
            case ".read" -> {
                return read(argument(words, "a file"));
            }
            default -> throw new SQLException("There is no command " + words[0] + "; .help lists them");
        }
        screen.out().flush();
        results.out().flush();
        return true;
    }

    private boolean read(String file) throws SQLException {
        ShellScript script = files.script(file);
        if (!beingRead.add(script.name())) {
            throw new SQLException(script.name() + " reads itself");
        }
        try {
            return run(script);
        } finally {
            beingRead.remove(script.name());
        }
    }

    private void output(String file) throws SQLException {
        Screen next = file.equals("stdout") ? screen : new Screen(files.output(file), screen.err(), null);
        close();
        results = next;
    }

    private void doctor(String tables) throws SQLException {
        String call = "CALL sys.doctor('" + tables.replace("'", "''") + "')";
        if (format.isForReading()) {
            statements.run(call, findings -> DoctorReport.write(findings, results.out()));
        } else {
            statements.run(call, format, results);
        }
    }

    /** As a statement that can be pasted. A file gets even its control characters as they are. */
    private void showDefinition(String query) throws SQLException {
        statements.run(query, definition -> {
            definition.next();
            String text = definition.getString(1);
            results.out().println((results.isTerminal() ? DisplayText.escapeKeepingLines(text) : text) + ";");
            results.out().flush();
            return 1;
        });
    }

    private static String argument(String[] words, String what) throws SQLException {
        if (words.length < 2) {
            throw new SQLException(words[0] + " needs " + what);
        }
        return words[1];
    }

    private static Format formatNamed(String name) throws SQLException {
        try {
            return Format.valueOf(name.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new SQLException("There is no format " + name + "; use table, vertical, csv, json or markdown", e);
        }
    }
}
