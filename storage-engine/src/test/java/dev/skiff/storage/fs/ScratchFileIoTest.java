package dev.skiff.storage.fs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchFileIoTest {
    private static final Location FOLDER = new Location("/a");

    @TempDir
    Path temporary;

    @Test
    void filesKeepTheirBytesWhileOthersComeAndGo() throws IOException {
        Random random = new Random(1);
        Map<Location, byte[]> expected = new HashMap<>();
        try (ScratchFileIo io = new ScratchFileIo(temporary)) {
            for (int step = 0; step < 200; step++) {
                Location file = FOLDER.resolve("f" + random.nextInt(12));
                byte[] old = expected.remove(file);
                if (old == null) {
                    byte[] content =
                            new byte[random.nextInt(4) == 0 ? 4096 * random.nextInt(3) : random.nextInt(200_000)];
                    random.nextBytes(content);
                    try (OutputStream out = io.create(file)) {
                        out.write(content);
                    }
                    expected.put(file, content);
                    continue;
                }
                try (InputFile input = io.open(file, old.length)) {
                    io.delete(file);
                    io.replace(new Location("/other"), new byte[random.nextInt(50_000)]);
                    int from = random.nextInt(old.length + 1);
                    assertThat(input.read(from, old.length - from))
                            .isEqualTo(Arrays.copyOfRange(old, from, old.length));
                }
            }
            assertThat(io.list(FOLDER)).extracting(FileStatus::location).hasSameElementsAs(expected.keySet());
            expected.forEach((file, content) -> assertThat(io.read(file)).isEqualTo(content));
        }
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aHoldKeepsDeletedFilesAndAnInterruptLosesNone() throws IOException {
        Location file = FOLDER.resolve("f");
        try (ScratchFileIo io = new ScratchFileIo(temporary)) {
            try (OutputStream out = io.create(file)) {
                out.write(7);
            }
            Runnable release = io.keepFiles();
            io.deleteTree(FOLDER);
            Thread.currentThread().interrupt();
            byte[] content = io.read(file);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(content).containsExactly(7);
            assertThat(io.exists(file)).isFalse();
            release.run();
            assertThatThrownBy(() -> io.read(file)).hasMessageContaining("no such file");
        }
    }
}
