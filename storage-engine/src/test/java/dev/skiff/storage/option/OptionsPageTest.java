package dev.skiff.storage.option;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Writes the reference part of the page on options from their declarations. */
class OptionsPageTest {
    private static final Path PAGE = Path.of("..", "docs", "options.md");
    private static final String MARK =
            "<!-- OptionsPageTest writes the rest from the package dev.skiff.storage.option. -->\n";

    @Test
    void thePageShowsTheDeclarations() throws IOException {
        String page = Files.readString(PAGE).replace("\r\n", "\n");
        assertThat(page).contains(MARK);
        String expected = page.substring(0, page.indexOf(MARK))
                + MARK
                + KnownOptions.SUBJECTS.stream().map(OptionsPageTest::section).collect(Collectors.joining());
        if (System.getProperty("regenerate") != null) {
            Files.writeString(PAGE, expected);
        }
        assertThat(Files.readString(PAGE))
                .as("docs/options.md is stale. Run this test with -Dregenerate")
                .isEqualToNormalizingNewlines(expected);
    }

    private static String section(Subject subject) {
        StringBuilder text = new StringBuilder("\n## " + subject.title() + "\n");
        List<Option> rows =
                subject.options().stream().filter(OptionsPageTest::hasRow).toList();
        if (!rows.isEmpty()) {
            text.append("\n| Option | Values | Default | Changes | In Skiff |\n|---|---|---|---|---|\n");
            rows.forEach(option -> text.append(row(option)));
        }
        subject.options().stream()
                .filter(option -> !hasRow(option))
                .collect(Collectors.groupingBy(Option::note, LinkedHashMap::new, Collectors.toList()))
                .forEach((why, options) -> text.append("\n**Harmless:** ")
                        .append(options.stream()
                                .map(option ->
                                        names(option) + (option.change() == Change.NEVER ? " (cannot be set)" : ""))
                                .collect(Collectors.joining(", ")))
                        .append(". ")
                        .append(why)
                        .append('\n'));
        return text.toString();
    }

    private static boolean hasRow(Option option) {
        return option.support() != Support.HARMLESS || !option.limits().isEmpty();
    }

    private static String row(Option option) {
        String defaultValue = option.defaultValue() == null ? "" : code(option.defaultValue());
        return Stream.of(names(option), values(option), defaultValue, changes(option), treatment(option))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String names(Option option) {
        return code(option.key()) + (option.olderNames().isEmpty() ? "" : " (also " + codes(option.olderNames()) + ")");
    }

    private static String values(Option option) {
        return switch (option.type()) {
            case TEXT -> "text";
            case FLAG -> "flag";
            case INTEGER, LONG -> "integer";
            case COUNT, LONG_COUNT -> "1 or more";
            case FRACTION -> "number";
            case SIZE -> "size";
            case DURATION -> "duration";
            case CHOICE -> codes(option.choices());
            case COLUMNS -> "columns";
            case PER_LEVEL -> "per level";
        };
    }

    private static String changes(Option option) {
        if (option.support() == Support.REFUSED) {
            return "";
        }
        return switch (option.change()) {
            case ANY_TIME -> "ALTER; " + hints(option);
            case NOT_BY_HINT -> "ALTER";
            case STAYS_ON -> "ALTER; " + hints(option) + "; stays on";
            case WHILE_EMPTY -> "while empty";
            case HINT_ONLY -> hints(option);
            case NEVER -> "never";
        };
    }

    private static String hints(Option option) {
        return option.uses().size() == Use.values().length ? "hint" : "hint on " + uses(option.uses());
    }

    private static String treatment(Option option) {
        List<String> sentences = new ArrayList<>();
        sentences.add(
                switch (option.support()) {
                    case FOLLOWED, HARMLESS -> option.note();
                    case LEFT_TO_PAIMON -> "**Warning:** " + option.note() + ".";
                    case REFUSED -> "**Refused for " + uses(option.uses()) + ".** " + option.note();
                });
        if (option.support() != Support.REFUSED) {
            for (Option.Limit limit : option.limits()) {
                List<String> allowed = Stream.concat(Stream.ofNullable(option.defaultValue()), limit.values().stream())
                        .distinct()
                        .toList();
                sentences.add("**Refused for " + uses(limit.uses()) + "**"
                        + (allowed.isEmpty() ? "." : " unless it is " + codes(allowed) + "."));
            }
        }
        if (option.needs() != Needs.NOTHING) {
            sentences.add("Needs " + option.needs().description().replace('\'', '`') + ".");
        }
        return String.join(" ", sentences);
    }

    private static String uses(Set<Use> uses) {
        return Arrays.stream(Use.values())
                .filter(use -> uses.contains(use) && !(use == Use.AUDIT_LOG && uses.contains(Use.QUERY)))
                .map(use -> switch (use) {
                    case QUERY -> "queries";
                    case AUDIT_LOG -> "`$audit_log`";
                    case STREAM -> "streams";
                    case FILE_LISTING -> "file lists";
                    case HISTORY_LISTING -> "other system tables";
                    case WRITE -> "writes";
                    case EXPIRY -> "expiry";
                })
                .collect(Collectors.joining(", "));
    }

    private static String codes(List<String> words) {
        return words.stream().map(OptionsPageTest::code).collect(Collectors.joining(", "));
    }

    private static String code(String word) {
        return "`" + word + "`";
    }
}
