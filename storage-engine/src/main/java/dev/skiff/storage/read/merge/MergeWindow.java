package dev.skiff.storage.read.merge;

import dev.skiff.storage.merge.KeyCodes;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Merged;
import dev.skiff.storage.merge.RunMerger;
import dev.skiff.storage.merge.Versions;
import dev.skiff.storage.read.file.Kinds;
import dev.skiff.storage.read.file.LazyRows;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.read.merge.RunCursor.Slice;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Merges all the records of one range of keys. It chooses on as few columns as it can, and leaves the rest for later. */
final class MergeWindow {
    private final TableFiles table;
    private final MergeEngine engine;
    private final WindowRecords records;
    private final RunMerger merger;
    private final TaskContext context;

    /** The route of the rows that are left, kept until a filter drops some. */
    private WindowRecords.@Nullable Route route;

    MergeWindow(TableFiles table, List<Slice> slices, MergeBuffers buffers, TaskContext context) {
        this.table = table;
        this.engine = table.engine();
        this.records = new WindowRecords(table, slices, buffers);
        this.merger = buffers.merger();
        this.context = context;
    }

    LazyRows merge(boolean keepsRetractions) {
        LazyRows rows;
        if (records.sliceCount() == 1 && context.allows(FastPath.MERGE_SHORTCUTS)) {
            rows = new LazyRows(this::readUnmerged, null, records.size());
        } else {
            Merged merged = choose();
            rows = new LazyRows(
                    (column, results, count) -> read(merged, column, results, count), null, merged.records().length);
        }
        if (!keepsRetractions && records.mayHaveRetractions()) {
            rows.filter(List.of(Kinds.NOT_RETRACTED));
        }
        return rows;
    }

    private Merged choose() {
        boolean shortcuts = context.allows(FastPath.MERGE_SHORTCUTS);

        KeyCodes keys = context.allows(FastPath.SPECIALIZED_KEYS)
                ? records.keyCodes()
                : KeyCodes.plain(records.keyColumns(), records.size());
        boolean inSequence = shortcuts && records.isInSequence();
        if (inSequence && engine.highestSequenceWins() && !(engine.ignoresDeletes() && records.mayHaveRetractions())) {
            return new Merged(merger.newestVersions(keys, records.starts()), null);
        }
        Versions versions = merger.allVersions(keys, records.starts());
        if (engine.completesLiftedRecords() && records.spansLevelsAboveZero()) {
            versions = versions.withoutSuperseded(records.levels());
        }
        if (!inSequence && versions.keyCount() < records.size()) {
            long[] sequences =
                    ((LongVector) records.column(RecordColumns.SEQUENCE).flatten()).values();
            versions.sortEachKey((row, otherRow) -> Long.compare(sequences[row], sequences[otherRow]));
        }
        return engine.merge(versions, records);
    }

    private Vector readUnmerged(int column, int @Nullable [] rows, int count) {
        return rows == null ? records.leading(column, count) : fetch(column, rows, count);
    }

    private Vector read(Merged merged, int column, int @Nullable [] results, int count) {
        Merged.Fold fold = merged.fold();
        if (fold != null && column >= 0 && !engine.isFixedByKey(column)) {
            Vector folded = fold.columns().apply(column);
            return results == null ? folded : folded.gather(results, count);
        }
        int[] winners = merged.records();
        if (results != null) {
            winners = new int[count];
            for (int i = 0; i < count; i++) {
                winners[i] = merged.records()[results[i]];
            }
        }
        Vector values = fetch(column, winners, count);
        return fold != null && column == RecordColumns.KIND ? foldedKinds(fold, values, results) : values;
    }

    private static Vector foldedKinds(Merged.Fold fold, Vector recordKinds, int @Nullable [] results) {
        IntVector own = (IntVector) recordKinds.flatten();
        int[] kinds = new int[own.size()];
        for (int i = 0; i < kinds.length; i++) {
            kinds[i] = fold.kind(results == null ? i : results[i], own.get(i));
        }
        return new IntVector(SimpleType.TINYINT, kinds, null, kinds.length);
    }

    private Vector fetch(int column, int[] winners, int count) {
        if (records.isDecoded(column)) {
            return records.column(column).gather(winners, count);
        }
        if (table.partitionPositions().contains(column)) {
            return new ConstantVector(records.leading(column, 1).flatten(), count);
        }
        WindowRecords.Route current = route;
        if (current == null || current.count() != count) {
            current = records.route(winners, count);
            route = current;
        }
        return records.read(column, current);
    }
}
