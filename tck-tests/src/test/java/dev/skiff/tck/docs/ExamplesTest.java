package dev.skiff.tck.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs each page's examples in order, in a folder of their own. docs/testing.md has the rules for authors. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The examples are written for a POSIX shell")
class ExamplesTest {
    private static final Pattern SHELL_CALL =
            Pattern.compile("(?m)^(?:\\./skiff|java .*-jar skiff-jdbc\\.jar) (?:.*\\\\\\n)*.*");
    private static final Pattern PROMPT = Pattern.compile("(?:\\w+\\*?| +)> (.*)");
    private static final Pattern REMOTE = Pattern.compile("\\b(?!file:)[a-z][a-z0-9]+://");

    /** Times and the sizes of files differ from run to run and from release to release. */
    private static final Pattern MEASURE = Pattern.compile("\\d+(\\.\\d+)? ([KMG]?B|m?s)\\b");

    @TempDir
    private Path scratch;

    private interface Example {
        void run(PageFolder folder) throws Exception;
    }

    @TestFactory
    List<DynamicNode> everyExampleWorks() throws IOException, InterruptedException {
        PageFolder.archiveClasses();
        List<DynamicNode> tests = new ArrayList<>();
        try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
            for (Path page : Stream.concat(Stream.of(Path.of("../README.md")), docs.sorted())
                    .toList()) {
                String name = page.getFileName().toString().replaceFirst("\\.md$", "");
                if (page.toString().endsWith(".md") && name.matches(System.getProperty("pages", ".*"))) {
                    tests.add(dynamicContainer(name, testsOf(name, Block.of(page))));
                }
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private List<DynamicNode> testsOf(String page, List<Block> blocks) throws IOException {
        Path path = Files.createDirectory(scratch.resolve(page));
        List<DynamicNode> tests = new ArrayList<>();
        for (Block block : blocks) {
            for (Example example : examplesIn(block)) {
                tests.add(dynamicTest(block.place(), () -> example.run(new PageFolder(path))));
            }
        }
        if (!tests.isEmpty()) {
            tests.add(0, dynamicTest(page + ": set-up", () -> new PageFolder(path).prepare(page)));
        }
        return tests;
    }

    private static List<Example> examplesIn(Block block) {
        String text = block.text();
        if (block.label().matches("sql .*\\.sql")) {
            return List.of(folder ->
                    Files.writeString(folder.folder().resolve(block.label().substring("sql ".length())), local(text)));
        }
        return switch (block.label()) {
            case "sql" -> List.of(folder -> folder.run("exec ./skiff lake", local(text), block.isEndless()));
            case "java" ->
                List.of(folder -> {
                    folder.compile(local(text));
                    folder.runCompiled(block.isEndless());
                });
            case "java compile-only" -> List.of(folder -> folder.compile(text));
            case "sh" ->
                SHELL_CALL
                        .matcher(text)
                        .results()
                        .<Example>map(call -> folder -> folder.run(
                                local(call.group()).replace("skiff-jdbc.jar", "'" + Skiff.jar() + "'"), "", false))
                        .toList();
            default ->
                text.startsWith("$ ") && text.contains("$ ./skiff")
                        ? Stream.of(text.substring(2).split("\n\\$ "))
                                .<Example>map(session -> folder -> replay(local(session), folder))
                                .toList()
                        : List.of();
        };
    }

    /** A command, and then what was typed at its prompts, mixed with what it printed. */
    private static void replay(String session, PageFolder folder) throws Exception {
        List<String> lines = session.lines().toList();
        List<String> typed = new ArrayList<>();
        List<String> shown = new ArrayList<>();
        for (String line : lines.subList(1, lines.size())) {
            Matcher prompt = PROMPT.matcher(line);
            if (prompt.matches()) {
                typed.add(prompt.group(1));
            } else {
                shown.add(line);
            }
        }
        assertThat(withoutMeasures(folder.run(lines.get(0), String.join("\n", typed), false)))
                .isEqualTo(withoutMeasures(shown));
    }

    private static String withoutMeasures(List<String> lines) {
        return MEASURE.matcher(String.join("\n", lines).strip()).replaceAll("<measure>");
    }

    private static String local(String example) {
        assertThat(example)
                .as("An example that needs a server must have a label that is not run")
                .doesNotContainPattern(REMOTE);
        return example;
    }
}
