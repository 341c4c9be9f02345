package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.ColumnChanges;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.write.FileChanges;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the indexes that span files true to the rows, whoever built them. A stale one would make Paimon's queries lose rows. */
final class IndexUpkeep {
    private static final String ON_UPDATE = "global-index.column-update-action";

    private IndexUpkeep() {}

    /** The changes, which have their row ids, and the removal of the index files that they make stale. */
    static FileChanges complete(FileChanges changes, TableState base) {
        if (!RowTracking.spreadsRows(base.schema())) {
            return changes;
        }
        List<ManifestEntry> updates = changes.added().stream()
                .filter(entry -> entry.file().source() == DataFile.Source.APPEND
                        && ColumnChanges.hasOldRows(entry.file(), base.snapshot())
                        && entry.file().maxSequenceNumber() == base.nextSnapshotId())
                .toList();
        return updates.isEmpty()
                ? changes
                : changes.then(FileChanges.ofIndex(List.of(), updated(updates, changes, base)));
    }

    private static List<IndexEntry> updated(List<ManifestEntry> updates, FileChanges changes, TableState base) {
        String action =
                base.schema().options().choice(ON_UPDATE, List.of("throw_error", "drop_partition_index", "ignore"));
        List<IndexEntry> stale = new ArrayList<>();
        for (IndexEntry index :
                action.equals("ignore") ? List.<IndexEntry>of() : changes.applyTo(base.indexEntries())) {
            Field column = updatedColumn(index, updates, base);
            if (column != null && action.equals("throw_error")) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "Cannot update the column '" + column.name() + "' of "
                                + base.store().name() + ": it has a global "
                                + index.indexType() + " index. Drop that with sys.drop_global_index, or set '"
                                + ON_UPDATE
                                + "' to 'drop_partition_index'");
            } else if (column != null) {
                stale.add(index);
            }
        }
        return stale;
    }

    private static @Nullable Field updatedColumn(IndexEntry index, List<ManifestEntry> updates, TableState base) {
        IndexEntry.GlobalIndex global = index.globalIndex();
        if (global == null) {
            return null;
        }
        for (Field column : base.schema().rowType().fields()) {
            if (global.covers(column)
                    && updates.stream()
                            .anyMatch(entry -> entry.partition().equals(index.partition())
                                    && entry.file().positionOf(column, base.schemaOf(entry)) >= 0)) {
                return column;
            }
        }
        return null;
    }
}
