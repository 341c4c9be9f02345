package dev.skiff.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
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
}
