package dev.skiff.shell;

import dev.skiff.jdbc.Progress;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Runs statements and the shell's commands, and shows their results and errors. */
final class Runner {
    static final List<String> COMMANDS = List.of(".format", ".help", ".layout", ".quit", ".schema", ".tables");

    private static final String HELP = """
            End a statement with a semicolon. Tab completes, Ctrl-C cancels, Ctrl-D leaves.
            .tables          List the tables of the current database
            .schema TABLE    Show a table's definition
            .layout TABLE    Draw a table's files, and whether reading them must merge
            .format FORMAT   Write results as table, csv, json or markdown
            .quit            Leave""";
    private static final int ROWS_BETWEEN_CHECKS = 4096;

    private final Connection connection;
    private final Screen screen;
    private Format format;
    private boolean quit;
    private volatile @Nullable Statement running;

    Runner(Connection connection, Screen screen, Format format) throws SQLException {
        this.connection = connection;
        this.screen = screen;
        this.format = format;
        show(connection.getWarnings());
    }

    /** Runs a script up to its first error; false if there was one. */
    boolean run(Script script) {
        for (Script.Step step : script.steps()) {
            try {
                if (quit) {
                    break;
                } else if (step.isCommand()) {
                    command(step.text());
                } else {
                    execute(step.text());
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
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            screen.message("Error: " + e.getMessage());
        }
    }

    private void command(String line) throws SQLException {
        String[] words = line.replaceFirst(";$", "").split("\\s+", 2);
        switch (words[0]) {
            case ".help" -> screen.out().println(HELP);
            case ".quit", ".exit" -> quit = true;
            case ".tables" -> execute("SHOW TABLES");
            case ".schema" -> showText("SHOW CREATE TABLE " + argument(words, "a table"));
            case ".layout" ->
                new LayoutDrawing(TableLayout.read(connection, argument(words, "a table")), screen).draw();
            case ".format" -> format = formatNamed(argument(words, "a format"));
            default -> throw new SQLException("There is no command " + words[0] + "; .help lists them");
        }
        screen.out().flush();
    }

    private void showText(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                screen.out().println(DisplayText.escapeKeepingLines(result.getString(1)));
            }
        }
    }

    private void execute(String sql) throws SQLException {
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement();
                ProgressBar bar = new ProgressBar(screen, statement.unwrap(Progress.class))) {
            running = statement;
            String summary;
            if (statement.execute(sql)) {
                summary = DisplayText.count(print(statement, bar), "row");
            } else {
                long changed = statement.getLargeUpdateCount();
                summary = changed == 0 ? "OK" : DisplayText.count(changed, "row") + " affected";
            }
            bar.close();
            show(statement.getWarnings());
            if (screen.isTerminal()) {
                screen.message(String.format(Locale.ROOT, "%s (%.2f s)", summary, (System.nanoTime() - start) / 1e9));
            }
        } finally {
            running = null;
        }
    }

    private long print(Statement statement, ProgressBar bar) throws SQLException {
        ResultSet result = statement.getResultSet();
        List<Column> columns = Column.of(result.getMetaData());
        boolean endless = statement.unwrap(Progress.class).isEndless();
        if (endless || format != Format.TABLE) {
            bar.close();
        }
        Printer printer = format.start(columns, screen, endless);
        long rows = 0;
        try {
            // Asking for errors also flushes, and an error means that the reader of a pipe has gone.
            while (!((endless || rows % ROWS_BETWEEN_CHECKS == 0)
                            && screen.out().checkError())
                    && result.next()) {
                List<@Nullable String> values = new ArrayList<>(columns.size());
                for (int i = 1; i <= columns.size(); i++) {
                    values.add(result.getString(i));
                }
                printer.row(values);
                rows++;
                if (endless) {
                    show(statement.getWarnings());
                    statement.clearWarnings();
                }
            }
        } finally {
            bar.close();
            printer.finish();
        }
        if (screen.out().checkError()) {
            throw new SQLException("Cannot write to standard output");
        }
        return rows;
    }

    private void show(@Nullable SQLWarning first) {
        for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
            screen.message("Warning: " + warning.getMessage());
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
