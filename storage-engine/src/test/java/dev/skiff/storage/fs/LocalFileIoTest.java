package dev.skiff.storage.fs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.Workers;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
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
        try (Workers workers = new Workers(64)) {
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

    @Test
    void withoutHardLinksOnlyADeclaredSingleWriterWrites() {
        LocalFileIo.Linker exFat = (name, file) -> {
            throw new FileSystemException(name.toString(), null, "Operation not permitted");
        };
        Location file = Location.of(folder).resolve("snapshot-1");
        assertThatThrownBy(() -> new LocalFileIo(false, exFat).createIfAbsent(file, new byte[] {1}))
                .hasMessageContainingAll("hard link", "single-writer=true");
        FileIo single = new LocalFileIo(true, exFat);
        assertThat(single.createIfAbsent(file, new byte[] {2})).isTrue();
        assertThat(single.createIfAbsent(file, new byte[] {3})).isFalse();
        assertThat(io.read(file)).containsExactly(2);
        assertThat(io.names(file.parent())).containsExactly(file.name());
    }

    @Test
    void anInterruptCancelsButNeverLeavesACommitInDoubt() {
        Location file = Location.of(folder).resolve("snapshot").resolve("snapshot-1");
        Thread.currentThread().interrupt();
        try {
            assertThat(io.createIfAbsent(file, new byte[1])).isTrue();
            assertThatThrownBy(() -> io.sync(List.of(file)))
                    .isInstanceOfSatisfying(
                            SkiffException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void anInterruptOfOneReaderLeavesTheFileToTheOthers() throws Exception {
        Location file = Location.of(folder).resolve("data");
        io.replace(file, new byte[1 << 20]);
        try (InputFile shared = io.open(file, 1 << 20)) {
            for (int round = 0; round < 20; round++) {
                FutureTask<Void> reading = new FutureTask<>(() -> {
                    while (true) {
                        shared.read(0, 1 << 20);
                    }
                });
                Thread reader = new Thread(reading);
                reader.start();
                shared.read(0, 1 << 20);
                reader.interrupt();
                assertThat(shared.read(0, 1 << 20)).hasSize(1 << 20);
                assertThatThrownBy(reading::get)
                        .cause()
                        .isInstanceOfSatisfying(
                                SkiffException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "..", "a/b", "..\\b"})
    void noNameLeadsOutOfItsFolder(String name) {
        assertThatThrownBy(() -> Location.of(folder).resolve(name)).isInstanceOf(SkiffException.class);
    }
}
