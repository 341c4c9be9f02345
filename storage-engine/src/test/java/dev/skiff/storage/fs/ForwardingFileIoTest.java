package dev.skiff.storage.fs;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ForwardingFileIoTest {
    /** A default of the interface would take several steps where the store behind the wrapper takes one. */
    @Test
    void leavesEachChangeToTheFileSystemBehindIt() {
        assertThat(Arrays.stream(ForwardingFileIo.class.getMethods())
                        .filter(method -> method.getDeclaringClass() == FileIo.class)
                        .map(Method::getName))
                .containsExactlyInAnyOrder("exists", "openRange", "watch", "close");
    }
}
