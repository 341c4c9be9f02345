package dev.skiff.storage.commit;

import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;

/**
 * The table that a commit puts in the place of the one before it. Its snapshot carries the schema: see {@link
 * dev.skiff.storage.snapshot.CarriedSchema}.
 *
 * @param keepsHistory false if the old manifests would be misread under the schema, so that the snapshot inherits none
 */
public record Successor(TableSchema schema, boolean keepsHistory) {
    /** What the commit's changes apply to. */
    TableState base(TableState parent) {
        return new TableState(parent.store(), schema, keepsHistory ? parent.snapshot() : null);
    }
}
