package dev.skiff.storage.commit;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.write.FileChanges;
import java.util.Set;

/**
 * A snapshot that is ready to be published.
 *
 * @param schema the one under which its files lie; the parent's, unless it replaces the table
 * @param manifests the manifests and lists that were written for it, and are of no use to another attempt
 */
public record Attempt(
        TableState parent, TableSchema schema, Snapshot snapshot, FileChanges changes, Set<Location> manifests) {
    /** Every file that the snapshot adds. */
    public Set<Location> files() {
        Set<Location> files = changes.addedLocations(parent.store().paths().data(schema));
        files.addAll(manifests);
        return files;
    }

    /** The table once the snapshot has landed. */
    public TableState result() {
        return new TableState(parent.store(), schema, snapshot);
    }
}
