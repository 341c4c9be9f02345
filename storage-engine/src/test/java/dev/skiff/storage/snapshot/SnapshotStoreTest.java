package dev.skiff.storage.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotStoreTest {
    private FakeHistory table;
    private SnapshotFiles snapshots;
    private Path folder;

    @BeforeEach
    void commitFive(@TempDir Path warehouse) {
        table = FakeHistory.create(warehouse, Map.of());
        snapshots = table.store().files().snapshots();
        folder = warehouse.resolve("default.db/t/snapshot");
        for (int i = 1; i <= 5; i++) {
            table.commit("+f" + i);
        }
        snapshots.delete(1);
    }

    @Test
    void hintsAndStrayFilesChangeNothing() throws IOException {
        for (String stray :
                List.of(".DS_Store", "snapshot-2.tmp", "snapshot-007", "snapshot-", "snapshot-99999999999999999999")) {
            Files.writeString(folder.resolve(stray), "x");
        }
        for (String hint : List.of("", "0", "1", "3", "5\n", "6", "900", "-4", "soon")) {
            Files.writeString(folder.resolve("LATEST"), hint);
            Files.writeString(folder.resolve("EARLIEST"), hint);
            assertThat(snapshots.latestId()).as(hint).hasValue(5);
            assertThat(snapshots.earliestId()).as(hint).hasValue(2);
        }
    }

    @Test
    void aLostNewestSnapshotIsAWarning() {
        snapshots.delete(5);
        List<String> warnings = new ArrayList<>();
        assertThat(snapshots.latest(warnings::add)).map(Snapshot::id).contains(4L);
        assertThat(warnings).singleElement().asString().contains("snapshot 5");
    }

    @Test
    void aMissingOrCorruptSnapshotIsNamed() throws IOException {
        assertThatThrownBy(() -> snapshots.byId(1)).hasMessageContaining("snapshots 2 to 5");
        snapshots.delete(3);
        assertThatThrownBy(() -> snapshots.byId(3)).hasMessageContaining("snapshot-3");
        Files.writeString(folder.resolve("snapshot-5"), "{\"version\": 3, \"id\"");
        assertThatThrownBy(snapshots::latest).hasMessageContaining("snapshot-5 is corrupt");
    }

    @Test
    void anIdIsPublishedOnceAndReadsBackWhole() {
        Snapshot sixth = table.commit("+f6", "~c6");
        assertThat(snapshots.publish(sixth)).isFalse();
        assertThat(snapshots.latest()).contains(sixth);
        assertThat(snapshots.lastMatching(snapshot -> snapshot.id() <= 3))
                .map(Snapshot::id)
                .contains(3L);
        assertThat(snapshots.atOrBefore(0)).isEmpty();
    }
}
