package dev.skiff.tck.sql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@code .slt} file. Records are separated by blank lines and begin with {@code statement ok}, {@code statement error
 * WORD} (the message must contain WORD), {@code query} or {@code query rowsort}; a query's rows follow {@code ----}.
 */
record Script(Path file, List<Step> steps) {
    enum Kind {
        STATEMENT,
        FAILURE,
        QUERY,
        UNORDERED_QUERY
    }

    /** For a failure, {@code expected} holds the one word that the message must name. */
    record Step(int line, Kind kind, String sql, List<String> expected) {}

    static Script read(Path file) throws IOException {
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
