package dev.skiff.tck.engines;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Expressions that are asked of the same rows. */
public record Questions(String with, String from, List<String> expressions) {
    /**
     * Reads a dialect's list. A line that starts with WITH defines the tables, and one that starts with FROM ends the queries of
     * the lines after it, which have expressions with {@code " ;; "} between them. An indented line goes on.
     */
    public static List<Questions> of(String dialect) throws IOException {
        List<Questions> groups = new ArrayList<>();
        String with = "";
        String text = Files.readString(Path.of("src/test/resources/dialects", dialect + ".txt"));
        for (String line : text.replaceAll("\\R +", " ").lines().toList()) {
            if (line.startsWith("WITH ")) {
                with = line;
            } else if (line.startsWith("FROM ")) {
                groups.add(new Questions(with, line, new ArrayList<>()));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                groups.get(groups.size() - 1).expressions().addAll(List.of(line.split(" ;; ")));
            }
        }
        return groups;
    }

    public String query(String items) {
        return with + " SELECT " + items + " " + from;
    }
}
