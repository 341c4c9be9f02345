package dev.skiff.storage.transaction;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.read.file.ChainedReader;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.sort.SortedRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.write.BufferedKinds;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.WriteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Writes records once more, which routes and numbers them for a draft: its own for a newer state, or stored ones. */
final class Replay {
    private final TableSchema schema;
    private final BucketReader reader;
    private final WriteBuffer buffer;
    private final long sequenceGap;
    private final TaskContext context;
    private Draft draft;

    /** Whether a delete must not be folded with its key's later rows, which would bring the deleted values back. */
    private boolean keepsDeletesApart;

    Replay(Draft draft, long sequenceGap, TaskContext context) {
        this.draft = draft;
        this.schema = draft.base().schema().withoutPostponing();
        this.reader = new BucketReader(draft.base(), context);
        this.buffer = new WriteBuffer(context.memory(), WriteBuffer.limitOf(schema));
        this.sequenceGap = sequenceGap;
        this.context = context;
    }

    /** Replays each bucket's first file, then each one's second, and so on: records that were not folded stay apart. */
    Draft inRounds(FileChanges changes) {
        try (buffer) {
            changes.changelog().forEach(entry -> add(reader.records(entry), false, BufferedKinds.LOG_ONLY));
            flush();
            List<List<ManifestEntry>> buckets =
                    new ArrayList<>(FileScan.byBucket(changes.added()).values());
            while (!buckets.isEmpty()) {
                buckets.forEach(files -> add(reader.records(files.get(0)), false, BufferedKinds.STORE_ONLY));
                flush();
                buckets.replaceAll(files -> files.subList(1, files.size()));
                buckets.removeIf(List::isEmpty);
            }
            return draft;
        }
    }

    /**
     * For keys that move between partitions, where one can have records in several buckets: it is deleted in all but at
     * most one of them, so that one comes last.
     */
    Draft deletesFirst(List<ManifestEntry> files) {
        try (buffer) {
            if (MergeEngine.of(schema).deletesRows()) {
                files.stream()
                        .filter(entry -> entry.file().mayHaveRetractions())
                        .forEach(entry -> add(reader.records(entry), true, 0));
                flush();
                FileScan.byBucket(files).values().forEach(bucket -> add(reader.merged(bucket, false), false, 0));
            } else {
                files.forEach(entry -> add(reader.records(entry), false, 0));
            }
            flush();
            return draft;
        }
    }

    /** Moves the records of pending files into their buckets. */
    Draft place(List<ManifestEntry> pending) {
        // One snapshot's number could not order a delete and a later row.
        keepsDeletesApart = !MergeEngine.of(schema).keepsRecordsWhole()
                && !SnapshotOrder.rules(schema)
                && pending.stream().anyMatch(entry -> entry.file().mayHaveRetractions());
        try (buffer) {
            pending.forEach(entry -> add(reader.records(entry), false, 0));
            flush();
            // They go last, since a new partition's number of buckets is estimated from them.
            return draft.with(FileChanges.ofData(List.of(), pending));
        }
    }

    /** Writes the rows that some whole buckets show, and no changelog of them. */
    Draft rowsOf(List<ManifestEntry> files) {
        try (buffer) {
            if (schema.hasPrimaryKey()) {
                FileScan.byBucket(files)
                        .values()
                        .forEach(bucket -> add(reader.merged(bucket, false), false, BufferedKinds.STORE_ONLY));
            } else {
                try (BatchReader batches = ChainedReader.of(files, reader::rows)) {
                    for (Batch rows = batches.next(); rows != null; rows = batches.next()) {
                        add(rows);
                    }
                }
            }
            flush();
            return draft;
        }
    }

    private void add(RecordReader source, boolean onlyRetractions, int flags) {
        try (source) {
            for (Records records = source.next(); records != null; records = source.next()) {
                Batch rows = BufferedKinds.attach(records, flags);
                add(onlyRetractions ? rows.where(records::isRetraction) : rows);
            }
        }
    }

    private void add(Batch rows) {
        buffer.add(rows);
        if (buffer.isFull()) {
            flush();
        }
    }

    private void flush() {
        if (!buffer.isEmpty()) {
            Batch rows = buffer.rows(context);
            for (Batch part : keepsDeletesApart ? cutAfterDeletes(rows) : List.of(rows)) {
                draft = part.size() == 0 ? draft : draft.flush(part, schema, sequenceGap, context);
            }
            buffer.close();
        }
    }

    /** Each key's rows up to its last delete, and then the others. */
    private List<Batch> cutAfterDeletes(Batch rows) {
        List<Integer> place = new ArrayList<>(schema.partitionPositions());
        place.addAll(schema.keyPositions());
        SortedRows byKey = RowSorter.sort(rows.project(place).columns(), rows.size(), context);
        int[] kinds = BufferedKinds.of(rows);
        BitSet early = new BitSet();
        boolean deleteFollows = false;
        for (int position = rows.size() - 1; position >= 0; position--) {
            int row = byKey.order()[position];
            deleteFollows |= kinds[row] == Records.DELETE;
            early.set(row, deleteFollows);
            deleteFollows &= !byKey.startsGroup(position);
        }
        return List.of(rows.where(early::get), rows.where(row -> !early.get(row)));
    }
}
