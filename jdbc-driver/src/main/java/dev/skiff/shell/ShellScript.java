package dev.skiff.shell;

import dev.skiff.jdbc.SqlScript;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL statements mixed with the shell's own commands, which are lines that begin with a dot where a statement could.
 *
 * @param name where the text came from, for messages; empty if that is obvious
 */
record ShellScript(String name, String text) {
    private static final Pattern COMMAND_LINE =
            Pattern.compile("^[ \\t]*(\\.[a-z].*)$", Pattern.MULTILINE | Pattern.UNIX_LINES);

    /** A statement or command, and the line of the script on which it starts. */
    record Step(String text, int line, boolean isCommand) {}

    List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        int start = 0;
        int line = 1;
        Matcher command = COMMAND_LINE.matcher(text);
        while (command.find()) {
            String before = text.substring(start, command.start());
            SqlScript sql = SqlScript.split(before);
            if (sql.isComplete()) {
                addStatements(sql, line, steps);
                line += (int)
                        before.chars().filter(character -> character == '\n').count();
                steps.add(new Step(command.group(1).strip(), line, true));
                start = command.end();
            }
        }
        addStatements(SqlScript.split(text.substring(start)), line, steps);
        return steps;
    }

    /** Whether a person who typed this has finished: it ends with a command or with a statement's semicolon. */
    boolean isComplete() {
        List<Step> steps = steps();
        return (!steps.isEmpty() && steps.get(steps.size() - 1).isCommand())
                || SqlScript.split(text).isComplete();
    }

    private static void addStatements(SqlScript sql, int firstLine, List<Step> steps) {
        sql.statements()
                .forEach(statement -> steps.add(new Step(statement.sql(), firstLine + statement.line() - 1, false)));
    }
}
