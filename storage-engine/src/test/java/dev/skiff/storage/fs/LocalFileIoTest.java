package dev.skiff.storage.fs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.Workers;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalFileIoTest {
    private final FileIo io = new LocalFileIo();

    @TempDir
    private Path folder;

    @Test
    void exactlyOneOfRacingWritersCreatesAFile() {
        Location file = Location.of(folder).resolve("snapshot").resolve("snapshot-1");
        try (Workers workers = new Workers()) {
            List<Boolean> won = workers.map(
                    IntStream.range(0, 8).boxed().toList(),
                    8,
                    i -> io.createIfAbsent(file, new byte[] {i.byteValue()}));
            assertThat(won).containsOnlyOnce(true);
            assertThat(io.read(file)).containsExactly(won.indexOf(true));
            assertThat(io.list(file.parent())).extracting(FileStatus::location).containsExactly(file);
        }
    }

    @Test
    void aMissingOrShortFileIsNamed() {
        Location file = Location.of(folder).resolve("data");
        assertThatThrownBy(() -> io.read(file))
                .hasMessageContaining(file.path())
                .isInstanceOfSatisfying(
                        SkiffException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.FILE_NOT_FOUND));
        io.replace(file, new byte[3]);
        try (InputFile input = io.open(file, 10)) {
            assertThatThrownBy(() -> input.read(0, 10))
                    .hasMessageContaining(file.path())
                    .hasMessageContaining("3 of 10 bytes");
        }
    }

    @Test
    void aRenameNeverReplaces() {
        Location first = Location.of(folder).resolve("first");
        Location second = Location.of(folder).resolve("second");
        io.replace(first, new byte[] {1});
        io.replace(second, new byte[] {2});
        assertThatThrownBy(() -> io.rename(first, second)).hasMessageContaining("already exists");
        assertThat(io.read(second)).containsExactly(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "..", "a/b", "..\\b"})
    void noNameLeadsOutOfItsFolder(String name) {
        assertThatThrownBy(() -> Location.of(folder).resolve(name)).isInstanceOf(SkiffException.class);
    }
}
