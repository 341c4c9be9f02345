package dev.skiff.shell;

import dev.skiff.jdbc.SqlScript;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL statements mixed with the shell's own commands, which are lines that begin with a dot where a statement could, and {@code exit}.
 *
 * @param name where the text came from, for messages; empty if that is obvious
 */
record ShellScript(String name, String text) {
    private static final String EXIT = "(?i:exit|quit)";
    private static final Pattern COMMAND_LINE =
            Pattern.compile("^[ \\t]*(\\.[a-z].*|" + EXIT + "[ \\t\\r]*)$", Pattern.MULTILINE | Pattern.UNIX_LINES);

    /** A statement or command, and the line of the script on which it starts. */
    record Step(String text, int line, boolean isCommand) {
        static Step of(String text, int line, boolean isCommand) {
            return text.matches(EXIT) ? new Step(".quit", line, true) : new Step(text, line, isCommand);
        }
    }

    static ShellScript read(Path file) throws IOException {
        return decode(file.toString(), Files.readAllBytes(file));
    }

    static ShellScript decode(String name, byte[] bytes) throws IOException {
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            return new ShellScript(name, text.replaceFirst("^\uFEFF", ""));
        } catch (CharacterCodingException e) {
            throw new IOException(name + " is not UTF-8 text; save it as UTF-8", e);
        }
    }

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
                steps.add(Step.of(command.group(1).strip(), line, true));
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
                .forEach(statement -> steps.add(Step.of(statement.sql(), firstLine + statement.line() - 1, false)));
    }
}
