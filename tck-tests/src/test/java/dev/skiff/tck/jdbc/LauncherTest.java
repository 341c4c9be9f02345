package dev.skiff.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The jar as a program: {@code java -jar} finds the shell, its resources and its relocated libraries. */
class LauncherTest {
    @TempDir
    private Path folder;

    @Test
    void theDemoPlaysItsScene() throws Exception {
        JavaProcess demo = Skiff.shell("", "demo");
        assertThat(demo.err()).isEmpty();
        assertThat(demo.out())
                .contains(
                        "│        1 │     101 │  99.90 │ PAID    │ 2026-09-24 │",
                        "│           3 │ APPEND      │                  8 │");
    }

    @Test
    void wrongUsageIsExplained() throws Exception {
        assertThat(Skiff.shell("", "--version").out()).startsWith("Skiff 0.");
        JavaProcess run = Skiff.shell("", folder.toString(), "--format", "xml");
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("xml", "--help");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void anArgumentThatTheLocaleCannotDecodeIsRefused() throws Exception {
        // The bytes of 杭州 come from printf, whatever the locale of this JVM.
        String command = "LC_ALL=C \"$0\" -jar \"$1\" \"$2\" -e "
                + "\"CREATE TABLE t AS SELECT '$(printf '\\346\\235\\255\\345\\267\\236')' AS city\"";
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process shell = new ProcessBuilder(
                        "sh", "-c", command, java, Skiff.jar().toString(), folder.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("locale", "LC_ALL=C.UTF-8");
        assertThat(shell.waitFor()).isEqualTo(2);
        assertThat(folder).isEmptyDirectory();
    }
}
