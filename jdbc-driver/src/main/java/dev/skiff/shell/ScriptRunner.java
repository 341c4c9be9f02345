package dev.skiff.shell;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;

/** Goes through scripts: obeys the shell's own commands, hands on the statements, and reports errors. */
final class ScriptRunner {
    static final List<String> COMMANDS =
            List.of(".doctor", ".format", ".help", ".layout", ".quit", ".schema", ".tables");

    private static final List<String> WITHOUT_ARGUMENT = List.of(".exit", ".help", ".quit", ".tables");
    private static final String HELP = """
            End a statement with a semicolon. Tab completes, Ctrl-C cancels, Ctrl-D leaves.
            .tables          List the tables of the current database
            .schema TABLE    Show a table's definition
            .layout TABLE    Draw a table's files, and whether reading them must merge
            .doctor [TABLE]  Say why tables are slow or big; also db.* and *
            .format FORMAT   Write results as table, csv, json or markdown
            .quit            Leave""";
    private final Connection connection;
    private final Screen screen;
    private final StatementRunner statements;
    private Format format;
    private boolean quit;

    ScriptRunner(Connection connection, Screen screen, Format format) throws SQLException {
        this.connection = connection;
        this.screen = screen;
        this.format = format;
        statements = new StatementRunner(connection, screen);
        screen.warn(connection.getWarnings());
    }

    /** Runs a script up to its first error; false if there was one. */
    boolean run(ShellScript script) {
        for (ShellScript.Step step : script.steps()) {
            try {
                if (quit) {
                    break;
                } else if (step.isCommand()) {
                    command(step.text());
                } else {
                    statements.run(step.text(), format);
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

    private void command(String line) throws SQLException {
        String[] words = line.replaceFirst(";$", "").split("\\s+", 2);
        if (words.length > 1 && !words[1].isEmpty() && WITHOUT_ARGUMENT.contains(words[0])) {
            throw new SQLException(words[0] + " takes no argument");
        }
        switch (words[0]) {
            case ".help" -> screen.out().println(HELP);
            case ".quit", ".exit" -> quit = true;
            case ".tables" -> statements.run("SHOW TABLES", format);
            case ".schema" -> showText("SHOW CREATE TABLE " + argument(words, "a table"));
            case ".layout" ->
                new LayoutDrawing(TableLayout.read(connection, argument(words, "a table")), screen).draw();
            case ".doctor" -> doctor(words.length < 2 || words[1].isEmpty() ? "*" : words[1]);
            case ".format" -> format = formatNamed(argument(words, "a format"));
            default -> throw new SQLException("There is no command " + words[0] + "; .help lists them");
        }
        screen.out().flush();
    }

    private void doctor(String tables) throws SQLException {
        String call = "CALL sys.doctor('" + tables.replace("'", "''") + "')";
        if (format == Format.TABLE) {
            statements.run(call, findings -> DoctorReport.write(findings, screen.out()));
        } else {
            statements.run(call, format);
        }
    }

    private void showText(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                screen.out().println(DisplayText.escapeKeepingLines(result.getString(1)));
            }
        }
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
            throw new SQLException("There is no format " + name + "; use table, csv, json or markdown", e);
        }
    }
}
