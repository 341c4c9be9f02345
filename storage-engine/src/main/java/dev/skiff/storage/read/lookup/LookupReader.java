package dev.skiff.storage.read.lookup;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.file.BatchSizes;
import dev.skiff.storage.read.file.FileCursor;
import dev.skiff.storage.read.file.ReadSpec;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.read.merge.FoundRecords;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatVector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds some keys in files of one bucket, and merges the records that it finds as a merge read would. */
public final class LookupReader implements BatchReader {
    /** Each file may hold a block, whatever the cache does with it. */
    private static final int MOST_HOLDING_FILES = 6;

    private final ReadSpec spec;
    private final TableFiles table;
    private final List<KeyedFile> files;
    private final List<FlatVector> keys;
    private final TaskContext context;
    private int nextKey;

    /** @param keys the key's columns, ascending, with no key twice */
    public static BatchReader open(ReadSpec spec, List<ManifestEntry> files, Batch keys, TaskContext context) {
        return new LookupReader(spec, KeyedFile.newestFirst(spec.table(), files), keys.flatColumns(), context);
    }

    LookupReader(ReadSpec spec, List<KeyedFile> newestFirst, List<FlatVector> keys, TaskContext context) {
        this.spec = spec;
        this.table = spec.table();
        this.files = newestFirst;
        this.keys = keys;
        this.context = context;
    }

    @Override
    public @Nullable Batch next() {
        while (nextKey < keys.get(0).size()) {
            context.checkCancelled();
            int from = nextKey;
            int rest = keys.get(0).size() - from;
            nextKey += rest == 1 ? 1 : Math.min(rest, keysAtOnce());
            Batch batch = read(from, nextKey);
            if (batch != null && batch.size() > 0) {
                return batch;
            }
        }
        return null;
    }

    private int keysAtOnce() {
        long rowBytes = files.stream()
                .mapToLong(file -> BatchSizes.guessRowBytes(file.entry()))
                .sum();
        return BatchSizes.rowsOf(Math.max(1, rowBytes), context);
    }

    private @Nullable Batch read(int from, int to) {
        List<Integer> wanted = spec.usedColumns();
        // For each key, the sequence number below which its records do not matter.
        long[] floors = new long[to - from];
        Arrays.fill(floors, Long.MIN_VALUE);
        CachedFile[] opened = new CachedFile[files.size()];
        FoundRecords[] found = new FoundRecords[files.size()];
        try {
            if (table.isRemote()) {
                // Asking all the files at once takes less time than asking two in turn.
                context.workers().forEach(found.length, context.threads(), file -> {
                    found[file] = search(file, opened, wanted, from, floors.clone());
                });
            } else {
                for (int file = 0; file < found.length; file++) {
                    found[file] = search(file, opened, wanted, from, floors);
                }
            }
            return FoundRecords.merge(found, spec, context);
        } finally {
            for (CachedFile file : opened) {
                if (file != null) {
                    file.close();
                }
            }
        }
    }

    /** The records of one file that may count. Where the newest record wins, it raises the floors of their keys. */
    private @Nullable FoundRecords search(
            int index, CachedFile[] opened, List<Integer> wanted, int firstKey, long[] floors) {
        KeyedFile file = files.get(index);
        DataFile data = file.entry().file();
        int[] rows = null;
        int count = 0;
        DeletionVector deleted = null;
        for (int i = 0; i < floors.length; i++) {
            if (data.maxSequenceNumber() < floors[i] || !file.mayHave(keys, firstKey + i)) {
                continue;
            }
            if (opened[index] == null) {
                opened[index] = new CachedFile(table, file, wanted, context);
            }
            int row = opened[index].find(keys, firstKey + i);
            if (row < 0) {
                continue;
            }
            deleted = deleted == null ? table.state().deletionVector(file.entry()) : deleted;
            if (!deleted.contains(row)) {
                rows = rows == null ? new int[floors.length - i] : rows;
                rows[count++] = row;
                floors[i] = newestDecides() ? Math.max(floors[i], data.minSequenceNumber()) : floors[i];
            }
        }
        if (opened[index] != null && (rows == null || index >= MOST_HOLDING_FILES)) {
            opened[index].holdNothing();
        }
        return rows == null ? null : new FoundRecords(opened[index].cursor(), new FileCursor.Span(0, rows, count));
    }

    private boolean newestDecides() {
        return table.engine().highestSequenceWins()
                && !table.engine().ignoresDeletes()
                && context.allows(FastPath.MERGE_SHORTCUTS);
    }
}
