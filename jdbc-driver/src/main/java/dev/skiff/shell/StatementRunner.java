package dev.skiff.shell;

import dev.skiff.jdbc.Progress;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Runs one SQL statement at a time, and shows its progress, rows, warnings and time. */
final class StatementRunner {
    private static final int ROWS_BETWEEN_CHECKS = 4096;

    private final Connection connection;
    private final Screen screen;
    private volatile @Nullable Statement running;

    /** Writes a result in a way of its own, and returns the number of rows. */
    interface Report {
        long write(ResultSet result) throws SQLException;
    }

    private interface Output {
        long write(Statement statement, ProgressBar bar) throws SQLException;
    }

    StatementRunner(Connection connection, Screen screen) {
        this.connection = connection;
        this.screen = screen;
    }

    /** @param results where the rows go, which after {@code .output} is not the screen */
    void run(String sql, Format format, Screen results) throws SQLException {
        execute(sql, (statement, bar) -> print(statement, format, results, bar));
    }

    void run(String sql, Report report) throws SQLException {
        execute(sql, (statement, bar) -> {
            bar.close();
            long rows = report.write(statement.getResultSet());
            screen.out().flush();
            return rows;
        });
    }

    private void execute(String sql, Output output) throws SQLException {
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement();
                ProgressBar bar = new ProgressBar(screen, statement.unwrap(Progress.class))) {
            running = statement;
            String summary;
            if (statement.execute(sql)) {
                summary = DisplayText.count(output.write(statement, bar), "row");
            } else {
                long changed = statement.getLargeUpdateCount();
                summary = changed == 0 ? "OK" : DisplayText.count(changed, "row") + " affected";
            }
            bar.close();
            screen.warn(statement.getWarnings());
            long failures = statement.unwrap(Progress.class).failures();
            if (failures > 0) {
                throw new SQLException(DisplayText.count(failures, "table") + " failed; the result says why");
            }
            if (screen.isTerminal()) {
                screen.message(String.format(Locale.ROOT, "%s (%.2f s)", summary, (System.nanoTime() - start) / 1e9));
            }
        } finally {
            running = null;
        }
    }

    /** Stops the running statement, from any thread. */
    void cancel() {
        Statement statement = running;
        try {
            if (statement != null && !statement.isClosed()) {
                statement.cancel();
            }
        } catch (SQLException e) {
            screen.message("Error: " + e.getMessage());
        }
    }

    private long print(Statement statement, Format format, Screen results, ProgressBar bar) throws SQLException {
        ResultSet result = statement.getResultSet();
        List<Column> columns = Column.of(result.getMetaData());
        boolean endless = statement.unwrap(Progress.class).isEndless();
        if (endless || (results.isTerminal() && format != Format.TABLE)) {
            bar.close();
        }
        Printer printer = format.start(columns, results, endless);
        long rows = 0;
        try {
            // Asking for errors also flushes, and an error means that the reader of a pipe has gone.
            while (!((endless || rows % ROWS_BETWEEN_CHECKS == 0)
                            && results.out().checkError())
                    && result.next()) {
                List<@Nullable String> values = new ArrayList<>(columns.size());
                for (int i = 1; i <= columns.size(); i++) {
                    values.add(result.getString(i));
                }
                printer.row(values);
                rows++;
                if (endless) {
                    screen.warn(statement.getWarnings());
                    statement.clearWarnings();
                }
            }
        } finally {
            bar.close();
            printer.finish();
        }
        if (results.out().checkError()) {
            throw new SQLException(
                    "Cannot write to " + (results == screen ? "standard output" : "the file of .output"));
        }
        return rows;
    }
}
