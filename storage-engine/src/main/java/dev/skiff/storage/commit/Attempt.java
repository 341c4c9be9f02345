package dev.skiff.storage.commit;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.write.FileChanges;
import java.util.Set;

/**
 * A snapshot that is ready to be published.
 *
 * @param manifests the manifests and lists that were written for it, and are of no use to another attempt
 */
record Attempt(TableState parent, Snapshot snapshot, FileChanges changes, Set<Location> manifests) {

    /** Every file that the snapshot adds. */
    Set<Location> files() {
        Set<Location> files = changes.addedLocations(parent.store().paths().data(parent.schema()));
        files.addAll(manifests);
        return files;
    }
}
