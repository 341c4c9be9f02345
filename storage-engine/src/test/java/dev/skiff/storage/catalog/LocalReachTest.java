package dev.skiff.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.fs.StorageProperties;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalReachTest {
    @TempDir
    private Path folder;

    @Test
    void aRemoteCatalogReachesOnlyTheFolderThatTheUserNamed() {
        Location warehouse = Location.of(folder.resolve("lake"));
        Predicate<Location> reach = LocalReach.of(List.of("127.0.0.1", "metastore.example.com"), warehouse.toUri());
        try (FileIo io = Storage.anywhere(new StorageProperties(Map.of()), reach)) {
            assertThat(io.exists(warehouse.resolve("t"))).isFalse();
            for (String uri : List.of(
                    warehouse + "-other/t",
                    warehouse + "/../t",
                    "FILE://" + folder,
                    "har://" + folder + "/a.har",
                    "t")) {
                assertThatThrownBy(() -> io.exists(Location.ofUri(uri)))
                        .as(uri)
                        .hasMessageContaining("cannot use the local file");
            }
        }
        assertThat(LocalReach.of(List.of("catalog.example.com"), "lake")).rejects(Location.of(Path.of("lake", "t")));
        assertThat(LocalReach.of(List.of("localhost", "[::1]"), "lake")).accepts(warehouse);
    }

    @Test
    void aNameThatOnlyLooksLocalIsNot() {
        assertThat(List.of("localhost.example.com", "127.0.0.1.example.com", "[::11]", "[1::1]"))
                .noneMatch(LocalReach::isLoopback);
    }
}
