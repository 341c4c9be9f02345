package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.ColumnChanges;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.KeyIndexRules;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.write.FileChanges;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the indexes that span files true to the rows, whoever built them. A stale one would make Paimon's queries lose rows. */
public final class IndexUpkeep {
    private static final String ON_UPDATE = "global-index.column-update-action";

    private IndexUpkeep() {}

    /** The changes, which have their row ids, and the removal of the index files that they make stale. */
    static FileChanges complete(FileChanges changes, TableState base) {
        if (KeyIndexRules.asksForAny(base.schema().options())) {
            return changes.then(FileChanges.ofIndex(List.of(), ofChangedLevels(changes, base)));
        }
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

    /** Refuses to drop an indexed column or change its type, since Paimon would then fail on the index or misread its keys. */
    public static void checkAlter(TableState state, TableSchema next) {
        TableSchema schema = state.schema();
        if (!RowTracking.spreadsRows(schema) && !KeyIndexRules.asksForAny(schema.options())) {
            return;
        }
        for (Field column : schema.rowType().fields()) {
            int position = next.rowType().indexOfId(column.id());
            if (position >= 0 && next.rowType().field(position).type().equals(column.type())) {
                continue;
            }
            for (IndexEntry index : state.indexEntries()) {
                if (index.globalIndex() != null && index.globalIndex().covers(column)) {
                    throw new SkiffException(
                            ErrorCode.UNSUPPORTED,
                            "Cannot drop the column '" + column.name() + "' of "
                                    + state.store().name() + " or change its type: it has a " + index.indexType()
                                    + " index"
                                    + (schema.hasPrimaryKey() ? "" : ". Drop that with sys.drop_global_index"));
                }
            }
        }
    }

    /** An index of a primary-key table is of all the files that one level of a bucket had. Paimon builds it again as it compacts. */
    private static List<IndexEntry> ofChangedLevels(FileChanges changes, TableState base) {
        Map<BucketId, Set<Integer>> levels = changes.entries().stream()
                .filter(entry -> entry.file().level() > 0)
                .collect(Collectors.groupingBy(
                        ManifestEntry::bucketId,
                        Collectors.mapping(entry -> entry.file().level(), Collectors.toSet())));
        return levels.isEmpty()
                ? List.of()
                : changes.applyTo(base.indexEntries()).stream()
                        .filter(index -> index.globalIndex() != null
                                && levels.getOrDefault(index.bucketId(), Set.of())
                                        .contains(index.globalIndex().level()))
                        .toList();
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
