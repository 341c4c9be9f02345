package dev.skiff.tck.sql;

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

/**
 * A {@code .slt} file. Records are separated by blank lines and begin with {@code statement ok}, {@code statement error
 * WORD} (the message must contain WORD), {@code query} or {@code query rowsort}; a query's rows follow {@code ----}.
 */
public record Script(Path file, List<Step> steps) {
    public enum Kind {
        STATEMENT,
        FAILURE,
        QUERY,
        UNORDERED_QUERY
    }

    /** For a failure, {@code expected} holds the one word that the message must name. */
    public record Step(int line, Kind kind, String sql, List<String> expected) {}

    public static Script read(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        List<Step> steps = new ArrayList<>();
        int start = 0;
        while (start < lines.size()) {
            int end = start;
            if (!lines.get(start).isBlank() && !lines.get(start).startsWith("#")) {
                while (end < lines.size() && !lines.get(end).isBlank()) {
                    end++;
                }
                steps.add(step(file, start + 1, lines.get(start), lines.subList(start + 1, end)));
            }
            start = end + 1;
        }
        return new Script(file, steps);
    }

    /** The queries after the last change, which hold for the warehouse that the script leaves. */
    List<Step> closingQueries() {
        int start = steps.size();
        while (start > 0 && steps.get(start - 1).kind() != Kind.STATEMENT) {
            start--;
        }
        return steps.subList(start, steps.size()).stream()
                .filter(step -> step.kind() != Kind.FAILURE)
                .toList();
    }

    /** The warehouse that Flink left when it ran the script, if it did. */
    Path recordedWarehouse() {
        return file.resolveSibling(file.getFileName().toString().replace(".slt", ".tar.gz"));
    }

    /** Runs the steps, and describes each that does not give what it should. */
    public List<String> problemsOn(Skiff skiff) {
        List<String> problems = new ArrayList<>();
        for (Step step : steps) {
            problemOf(step, skiff)
                    .ifPresent(problem -> problems.add(file.getFileName() + ":" + step.line() + ": " + problem));
        }
        return problems;
    }

    private static Optional<String> problemOf(Step step, Skiff skiff) {
        try {
            List<String> rows = switch (step.kind()) {
                case QUERY -> skiff.query(step.sql());
                case UNORDERED_QUERY ->
                    skiff.query(step.sql()).stream().sorted().toList();
                case STATEMENT, FAILURE -> runToTheEnd(step.sql(), skiff);
            };
            if (step.kind() == Kind.FAILURE) {
                return Optional.of("succeeded, but must fail");
            }
            return rows.equals(step.expected())
                    ? Optional.empty()
                    : Optional.of("expected " + step.expected() + ", got " + rows);
        } catch (SQLException e) {
            boolean wanted = step.kind() == Kind.FAILURE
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

    private static Step step(Path file, int line, String head, List<String> body) {
        int rule = body.contains("----") ? body.indexOf("----") : body.size();
        String sql = String.join("\n", body.subList(0, rule));
        List<String> rows = body.subList(Math.min(rule + 1, body.size()), body.size());
        if (head.startsWith("statement error")) {
            return new Step(
                    line,
                    Kind.FAILURE,
                    sql,
                    List.of(head.substring("statement error".length()).strip()));
        }
        return switch (head) {
            case "statement ok" -> new Step(line, Kind.STATEMENT, sql, rows);
            case "query" -> new Step(line, Kind.QUERY, sql, rows);
            case "query rowsort" -> new Step(line, Kind.UNORDERED_QUERY, sql, rows);
            default -> throw new IllegalArgumentException(file + ":" + line + ": unknown record " + head);
        };
    }
}
