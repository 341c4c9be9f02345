package dev.skiff.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** No argument of the shell is changed or dropped on its way. */
class ShellArgumentsTest {
    @TempDir
    private Path folder;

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

    @Test
    void argumentsWithoutEffectAreRefused() throws Exception {
        assertThat(shell("demo", "-e", "SELECT 1").err()).contains("takes no options");
        assertThat(shell(folder.toString(), "-e", ".tables other").err()).contains("takes no argument");
    }

    @Test
    void fileAccessCanBeSwitchedOffInAnySpelling() throws Exception {
        assertThat(shell(folder.toString(), "-p", "file_access=false", "--format=csv", "-e", "SHOW SETTINGS")
                        .out())
                .contains("fileAccess,false");
    }

    private static JavaProcess shell(String... arguments) throws Exception {
        List<String> command = Stream.concat(Stream.of("-jar", Skiff.jar().toString()), Stream.of(arguments))
                .toList();
        return JavaProcess.run("", command);
    }
}
