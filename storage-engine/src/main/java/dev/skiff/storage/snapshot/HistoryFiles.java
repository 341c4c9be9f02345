package dev.skiff.storage.snapshot;

import dev.skiff.storage.schema.SchemaFiles;
import java.util.Optional;

/** The schemas and snapshots of one branch as files that can be written and deleted. A {@link History} says who may. */
public record HistoryFiles(SchemaFiles schemas, SnapshotFiles snapshots, SnapshotFiles changelogs) {
    /** Those in the table's folder. */
    public static HistoryFiles of(TableHandle table) {
        return new HistoryFiles(
                new SchemaFiles(table.io(), table.name(), table.paths(), table.cache()),
                new SnapshotFiles(
                        table.io(), table.paths().snapshots(), newest -> CarriedSchema.lastCounting(table, newest)),
                new SnapshotFiles(table.io(), table.paths().changelogs(), Optional::of));
    }
}
