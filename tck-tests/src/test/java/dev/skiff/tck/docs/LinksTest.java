package dev.skiff.tck.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever names a page of the docs, or a heading in one, finds it. */
class LinksTest {
    private static final Path ROOT = Path.of("..");
    private static final Path README = ROOT.resolve("README.md");
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)\\s]+)\\)");
    private static final Pattern PAGE_NAME = Pattern.compile("\\b(docs/[\\w-]+\\.md(#[\\w-]+)?)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : Stream.concat(Stream.of(README, ROOT.resolve("CHANGELOG.md")), pages().stream())
                .toList()) {
            for (String link : matches(LOCAL_LINK, prose(page))) {
                if (!exists(page, link)) {
                    broken.add(page + ": " + link);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void everyPageThatTheCodeNamesExists() throws IOException {
        List<String> broken = new ArrayList<>();
        for (String module : List.of("storage-engine", "calcite-adapter", "jdbc-driver", "tck-tests")) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(module).resolve("src"))) {
                for (Path source :
                        files.filter(file -> file.toString().endsWith(".java")).toList()) {
                    for (String name : matches(PAGE_NAME, Files.readString(source))) {
                        if (!exists(README, name)) {
                            broken.add(source + ": " + name);
                        }
                    }
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(matches(LOCAL_LINK, prose(README)))
                .containsAll(pages().stream()
                        .map(page -> "docs/" + page.getFileName())
                        .toList());
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    private static boolean exists(Path from, String link) throws IOException {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? from : from.resolveSibling(parts[0]);
        return Files.exists(target) && (parts.length == 1 || anchors(target).contains(parts[1]));
    }

    /** As GitHub makes them from the headings. */
    private static List<String> anchors(Path page) throws IOException {
        return matches(HEADING, prose(page)).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }

    private static List<String> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(found -> found.group(1)).toList();
    }
}
