package dev.skiff.sql.parser.dialect;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One line of the table.
 *
 * @param topic the heading that it stands under
 * @param engines the labels of those whose SQL it describes
 * @param rule a trait, names that mean the same in Skiff, a call and its meaning, or just the word "note"
 * @param note what the manual says of it
 */
record Difference(String topic, List<String> engines, String rule, String note) {
    private static final String TRAIT = "trait ";
    private static final String SAME = "same ";
    private static final String ARROW = " => ";

    /** Reads the table. */
    static List<Difference> all() {
        List<Difference> lines = new ArrayList<>();
        String topic = "";
        for (String line : Stream.of("syntax.txt", "functions.txt")
                .flatMap(part -> text(part).replaceAll("\\R +", " ").lines())
                .toList()) {
            if (line.startsWith("[")) {
                topic = line.substring(1, line.length() - 1);
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                int colon = line.indexOf(": ");
                String[] parts = line.substring(colon + 2).split(" -- ", 2);
                List<String> engines = List.of(line.substring(0, colon).split(" "));
                lines.add(new Difference(topic, engines, parts[0], parts.length > 1 ? parts[1] : ""));
            }
        }
        return lines;
    }

    private static String text(String part) {
        try (InputStream table = Objects.requireNonNull(Difference.class.getResourceAsStream("differences/" + part))) {
            return new String(table.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Optional<Trait> trait() {
        return rule.startsWith(TRAIT) ? Optional.of(Trait.valueOf(rule.substring(TRAIT.length()))) : Optional.empty();
    }

    /** One for each name that the line has. */
    List<Form> forms() {
        if (rule.startsWith(SAME)) {
            return Arrays.stream(rule.substring(SAME.length()).split(" "))
                    .map(Form::unchanged)
                    .toList();
        }
        if (trait().isPresent() || rule.equals("note")) {
            return List.of();
        }
        int open = rule.indexOf('(');
        int arrow = rule.indexOf(ARROW);
        return Arrays.stream(rule.substring(0, open).split(" "))
                .map(name ->
                        new Form(name, rule.substring(open + 1, arrow - 1), rule.substring(arrow + ARROW.length())))
                .toList();
    }
}
