package dev.skiff.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No argument of the shell is changed or dropped on its way. */
class ShellArgumentsTest {
    @TempDir
    private Path folder;

    @Test
    void argumentsWithoutEffectAreRefused() throws Exception {
        assertThat(Skiff.shell("", "demo", "-e", "SELECT 1").err()).contains("takes no options");
        assertThat(Skiff.shell("", folder.toString(), "-e", ".tables other").err())
                .contains("takes no argument");
    }

    @Test
    void fileAccessCanBeSwitchedOffInAnySpelling() throws Exception {
        assertThat(Skiff.shell("", folder.toString(), "-p", "file_access=false", "--format=csv", "-e", "SHOW SETTINGS")
                        .out())
                .contains("fileAccess,false");
    }

    @Test
    void propertiesComeFromAFileUnlessTheCommandLineHasThem() throws Exception {
        Path file = Files.writeString(
                folder.resolve("lake.properties"),
                "\uFEFF# The lake\r\nwarehouse = " + folder + "\r\n\r\n  'timeZone' = 'Asia/Tokyo',\r\nthreads=5\r\n");
        assertThat(Skiff.shell("SHOW SETTINGS", "--properties", file.toString(), "-p", "threads=3", "--format=csv")
                        .out())
                .contains("timeZone,Asia/Tokyo", "threads,3");
    }

    @Test
    void aLineOfPropertiesIsTakenAsItIsOrNamedByItsNumber() throws Exception {
        assertThat(PropertyText.read("f", "a=C:\\new=#1\n'b' = 'it''s '"))
                .isEqualTo(Map.of("a", "C:\\new=#1", "b", "it's "));
        for (String line :
                List.of("hunter2", "token: hunter2", "token=\"hunter2\"", "'token' = hunter2", "a=hunter2")) {
            assertThatThrownBy(() -> PropertyText.read("f", "a=1\n" + line))
                    .hasMessageStartingWith("line 2 of f")
                    .hasMessageNotContaining("hunter2");
        }
    }
}
