package dev.skiff.shell;

import dev.skiff.jdbc.SqlScript;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text for a failed statement: the message, and under it the line of SQL with a mark at the place that it names. */
final class ErrorReport {
    private static final Pattern POSITION = Pattern.compile("(?i)line (\\d{1,9}), column (\\d{1,9})");
    private static final String INDENT = "  ";

    private ErrorReport() {}

    static String of(SQLException failure, String scriptName, ShellScript.Step step, int width) {
        String message = SqlScript.withoutSecrets(String.valueOf(failure.getMessage()));
        String report = "Error" + (scriptName.isEmpty() ? "" : " in the statement at " + scriptName + ":" + step.line())
                + ": " + message;
        Matcher position = POSITION.matcher(message);
        // Only errors about the statement itself count in its lines; others may speak of a file's.
        if (failure.getSQLState() == null || !failure.getSQLState().matches("(42|3F|0A|54).*") || !position.find()) {
            return report;
        }
        List<String> lines = SqlScript.withoutSecrets(step.text()).lines().toList();
        int line = Integer.parseInt(position.group(1));
        return line < 1 || line > lines.size()
                ? report
                : report + "\n"
                        + marked(lines.get(line - 1), Integer.parseInt(position.group(2)), width - INDENT.length());
    }

    private static String marked(String line, int column, int width) {
        String text = line.replace('\t', ' ');
        int at = Math.max(0, Math.min(column - 1, text.length()));
        int from = Math.max(0, at - width / 3);
        String before = (from > 0 ? "…" : "") + DisplayText.escape(text.substring(from, at));
        return INDENT + DisplayText.shorten(before + DisplayText.escape(text.substring(at)), width) + "\n" + INDENT
                + " ".repeat(DisplayText.width(before)) + "^";
    }
}
