package dev.skiff.storage.snapshot;

import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestList;
import dev.skiff.storage.manifest.ManifestStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One commit, and the state of the table after it. An id can come again after a rollback; the name of the delta list
 * cannot.
 *
 * @param baseManifestList the manifests of the snapshot before
 * @param deltaManifestList the manifests of this commit
 * @param indexManifest the complete index state
 * @param totalRecordCount stored records, with old versions and deleted rows: not the number of rows
 * @param operation one of Paimon's names, such as WRITE or UPDATE; any other makes the snapshot unreadable for it
 */
public record Snapshot(
        long id,
        @Nullable String uuid,
        long schemaId,
        ManifestList baseManifestList,
        ManifestList deltaManifestList,
        @Nullable ManifestList changelogManifestList,
        @Nullable String indexManifest,
        String commitUser,
        long commitIdentifier,
        CommitKind commitKind,
        long timeMillis,
        long totalRecordCount,
        long deltaRecordCount,
        @Nullable Long changelogRecordCount,
        @Nullable Long watermark,
        @Nullable String statistics,
        Map<String, String> properties,
        @Nullable Long nextRowId,
        @Nullable String operation) {

    public static final long FIRST_ID = 1;
    /** The commit identifier of a writer that commits once. */
    public static final long BATCH_IDENTIFIER = Long.MAX_VALUE;

    public Snapshot {
        properties = Map.copyOf(properties);
    }

    public boolean isSameCommit(Snapshot other) {
        return deltaManifestList.fileName().equals(other.deltaManifestList.fileName());
    }

    /** The watermark, unless it is the lowest, which a Flink job commits until it has seen one. */
    public Optional<Long> eventTime() {
        return Optional.ofNullable(watermark).filter(mark -> mark != Long.MIN_VALUE);
    }

    /** The manifests that together give the live files, oldest first. */
    public List<ManifestFile> dataManifests(ManifestStore store) {
        List<ManifestFile> manifests = new ArrayList<>(store.read(baseManifestList));
        manifests.addAll(store.read(deltaManifestList));
        return manifests;
    }

    public List<ManifestFile> changelogManifests(ManifestStore store) {
        return changelogManifestList == null ? List.of() : store.read(changelogManifestList);
    }
}
