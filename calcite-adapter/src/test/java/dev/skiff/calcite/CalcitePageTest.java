package dev.skiff.calcite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example of docs/calcite.md from its text, in a JVM of its own. */
class CalcitePageTest {
    @Test
    void theExamplePrintsWhatThePageSays(@TempDir Path folder) throws Exception {
        String page = Files.readString(Path.of("../docs/calcite.md"));
        new Lake(folder.resolve("lake")).driver(block(page, "sql").strip().split(";"));
        Files.writeString(folder.resolve("model.json"), block(page, "json"));
        Files.writeString(folder.resolve("Report.java"), block(page, "java calcite"));
        String classPath = System.getProperty("java.class.path");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                classPath,
                                folder.resolve("Report.java").toString()))
                .isZero();
        Path output = folder.resolve("output.txt");
        Process program = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath + File.pathSeparator + folder,
                        "Report")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(program.waitFor(5, TimeUnit.MINUTES)).isTrue();
        } finally {
            program.destroyForcibly();
        }
        assertThat(Files.readString(output)).isEqualToNormalizingNewlines(block(page, "text"));
    }

    private static String block(String page, String label) {
        Matcher block = Pattern.compile("(?s)```" + label + "\\R(.*?)```").matcher(page);
        assertThat(block.find()).as(label).isTrue();
        return block.group(1);
    }
}
