package dev.skiff.storage.write;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.DataFileBuilder;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.ColumnChanges;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives a tracked table's new files their row ids and sequence numbers. Both depend on the snapshot that the files follow, so
 * each attempt to commit does it afresh. Until then a file has no first id, and 0 for a sequence number that is still to come.
 */
public final class RowIds {
    /** Stands for the id of the snapshot that will add the file. */
    public static final long PENDING_SEQUENCE = 0;

    private final long snapshotId;
    private long next;
    private long lastOrdinaryStart;

    /** For each set of columns, how far its dedicated files have covered the last ordinary file. */
    private final Map<@Nullable List<String>, Long> covered = new HashMap<>();

    private RowIds(TableState base) {
        snapshotId = base.nextSnapshotId();
        next = ColumnChanges.nextRowId(base.snapshot());
    }

    /** The changes as the snapshot after the state has them. A partition's new rows get adjacent ids, so that they can be joined. */
    public static FileChanges assign(FileChanges changes, TableState base) {
        if (changes.added().isEmpty() || !RowTracking.isOn(base.schema())) {
            return changes;
        }
        RowIds ids = new RowIds(base);
        List<ManifestEntry> added = new ArrayList<>();
        for (List<ManifestEntry> partition : FileScan.byBucket(changes.added()).values()) {
            partition.forEach(entry -> added.add(entry.withFile(ids.stamp(entry.file()))));
        }
        return new FileChanges(
                added, changes.removed(), changes.changelog(), changes.addedIndex(), changes.removedIndex());
    }

    /** The first id that is free once the state has these files too, which have theirs. */
    public static long nextAfter(List<ManifestEntry> files, TableState base) {
        long next = ColumnChanges.nextRowId(base.snapshot());
        for (ManifestEntry entry : files) {
            next = entry.file().firstRowId() == null
                    ? next
                    : Math.max(next, entry.file().rowIds().end());
        }
        return next;
    }

    /** Refuses to bring an old state back if files that it shares with the present one have been renumbered since. */
    public static void checkNotReassigned(TableState old, TableState present, TaskContext context) {
        if (!RowTracking.spreadsRows(present.schema())) {
            return;
        }
        Map<String, RowRange> ids = new HashMap<>();
        present.liveFiles(context)
                .forEach(entry -> ids.put(entry.file().fileName(), entry.file().rowIds()));
        for (ManifestEntry entry : old.liveFiles(context)) {
            if (!ids.getOrDefault(entry.file().fileName(), entry.file().rowIds())
                    .equals(entry.file().rowIds())) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "Cannot bring back that state of " + present.store().name()
                                + ": its row ids have been reassigned since. Use sys.rollback_to, or INSERT OVERWRITE");
            }
        }
    }

    private DataFile stamp(DataFile file) {
        DataFileBuilder stamped = file.toBuilder();
        if (file.minSequenceNumber() == PENDING_SEQUENCE) {
            stamped.sequences(snapshotId, snapshotId);
        } else if (file.maxSequenceNumber() == PENDING_SEQUENCE) {
            stamped.sequences(file.minSequenceNumber(), snapshotId);
        }
        if (file.firstRowId() == null && file.source() == DataFile.Source.APPEND && !file.storesRowIds()) {
            stamped.firstRowId(file.isDedicated() ? coverNext(file) : takeNext(file));
        }
        return stamped.build();
    }

    private long takeNext(DataFile file) {
        covered.clear();
        lastOrdinaryStart = next;
        next += file.rowCount();
        return lastOrdinaryStart;
    }

    /** Dedicated files follow the ordinary file whose rows they complete. */
    private long coverNext(DataFile file) {
        return lastOrdinaryStart + covered.merge(file.writeColumns(), file.rowCount(), Long::sum) - file.rowCount();
    }
}
