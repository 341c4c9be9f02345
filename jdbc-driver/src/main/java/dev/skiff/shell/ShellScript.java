package dev.skiff.shell;

import dev.skiff.jdbc.SqlScript;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * SQL statements mixed with the shell's own commands, which are lines that begin with a dot where a statement could, and {@code exit}.
 *
 * @param name where the text came from, for messages; empty if that is obvious
 */
record ShellScript(String name, String text) {
    private static final String EXIT = "(?i:exit|quit)";
    private static final Pattern COMMAND_LINE =
            Pattern.compile("(?<![^\\r\\n])[ \\t]*(\\.[a-z][^\\r\\n]*|" + EXIT + "[ \\t]*)(?![^\\r\\n])");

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

    /** The steps up to and with a command, or to the end of the text, and where the next such stretch starts. */
    private record Stretch(List<Step> steps, int end, int line) {}

    /** What follows a command is cut only when it is reached, since a file that was read may have changed the dialect. */
    Iterable<Step> steps(Connection connection) {
        return () -> Stream.iterate(
                        stretch(0, 1, connection),
                        Objects::nonNull,
                        last -> last.end() < text.length() ? stretch(last.end(), last.line(), connection) : null)
                .flatMap(stretch -> stretch.steps().stream())
                .iterator();
    }

    private Stretch stretch(int start, int firstLine, Connection connection) {
        List<Step> steps = new ArrayList<>();
        int line = firstLine;
        Matcher command = COMMAND_LINE.matcher(text).region(start, text.length());
        while (command.find()) {
            String before = text.substring(start, command.start());
            SqlScript sql = split(before, connection);
            if (sql.isComplete()) {
                addStatements(sql, line, steps);
                line += (int) before.concat(".").lines().count() - 1;
                steps.add(Step.of(command.group(1).strip(), line, true));
                return new Stretch(steps, command.end(), line);
            }
        }
        addStatements(split(text.substring(start), connection), line, steps);
        return new Stretch(steps, text.length(), line);
    }

    private static SqlScript split(String sql, Connection connection) {
        try {
            return SqlScript.split(sql, connection);
        } catch (SQLException e) {
            throw new IllegalStateException("The shell's connection is not Skiff's", e);
        }
    }

    /** Whether a person who typed this has finished: it ends with a command or with a statement's semicolon. */
    boolean isComplete(Connection connection) {
        List<Step> steps = new ArrayList<>();
        steps(connection).forEach(steps::add);
        return (!steps.isEmpty() && steps.get(steps.size() - 1).isCommand())
                || split(text, connection).isComplete();
    }

    private static void addStatements(SqlScript sql, int firstLine, List<Step> steps) {
        sql.statements()
                .forEach(statement -> steps.add(Step.of(statement.sql(), firstLine + statement.line() - 1, false)));
    }
}
