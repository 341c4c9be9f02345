package dev.skiff.storage.maintain;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Inheritance;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.ColumnChanges;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.NamedPartitions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives the rows of each partition adjacent ids, where commits to several partitions have left gaps between them. Only then can
 * compaction join their files under data evolution. The new ids are unused ones, and only manifests are written.
 */
public final class RowIdReassignment {
    private final List<Map<String, @Nullable Object>> partitions;
    private final TaskContext context;
    private @Nullable Result result;

    /**
     * What was done to a snapshot, which is nothing if there are no files.
     *
     * @param ids those that were handed out; if none, it is empty at the table's next id
     */
    public record Result(long snapshotId, RowRange ids, long files, long indexFiles, long droppedIndexFiles) {}

    private RowIdReassignment(List<Map<String, @Nullable Object>> partitions, TaskContext context) {
        this.partitions = partitions;
        this.context = context;
    }

    /** @param partitions values of partition columns; all partitions if there is no map */
    public static Result run(TableHandle store, List<Map<String, @Nullable Object>> partitions, TaskContext context) {
        RowIdReassignment job = new RowIdReassignment(partitions, context);
        Commits.run(store, context, job::propose);
        return Objects.requireNonNull(job.result);
    }

    private Commit propose(TableState latest) {
        TableSchema schema = latest.schema();
        Snapshot snapshot = latest.snapshot();
        if (!RowTracking.spreadsRows(schema) || snapshot == null) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Cannot reassign the row ids of " + latest.store().name() + ": that needs rows, and the options '"
                            + RowTracking.OPTION + "' and '" + RowTracking.EVOLUTION + "'");
        }
        long first = ColumnChanges.nextRowId(snapshot);
        NavigableMap<Long, Move> moves = plan(latest, first);
        List<ManifestEntry> files = new ArrayList<>(latest.liveFiles(context));
        long moved = files.stream()
                .filter(entry -> moveOf(entry.file().rowIds(), moves) != null)
                .count();
        files.replaceAll(entry -> {
            Move move = moveOf(entry.file().rowIds(), moves);
            return move == null
                    ? entry
                    : entry.withFile(entry.file().toBuilder()
                            .firstRowId(entry.file().rowIds().start() + move.distance())
                            .build());
        });
        FileChanges index = moveIndexes(latest, moves);
        long rows =
                moves.values().stream().mapToLong(move -> move.ids().length()).sum();
        result = new Result(
                snapshot.id(),
                new RowRange(first, first + rows),
                moved,
                index.addedIndex().size(),
                index.removedIndex().size() - index.addedIndex().size());
        return moves.isEmpty()
                ? Commit.NOTHING
                : new Commit(CommitKind.OVERWRITE, index)
                        .inheriting(Inheritance.restating(latest, Commits.manifestsOf(latest), files));
    }

    /** A run of adjacent ids in one partition, and how far it goes up. */
    private record Move(RowRange ids, long distance) {}

    /** The moves by their first old ids. Partitions take their turns in the order of their values. */
    private NavigableMap<Long, Move> plan(TableState state, long firstFree) {
        TableSchema schema = state.schema();
        long longest = schema.options().longInteger("data-evolution.reassign.skip-contiguous-row-count", 1_000_000_000);
        NamedPartitions wanted =
                partitions.isEmpty() ? NamedPartitions.all(schema) : NamedPartitions.matching(schema, partitions);
        Map<BinaryRow, List<ManifestEntry>> files =
                new TreeMap<>(BinaryRow.comparator(schema.partitionType().types()));
        if (!schema.partitionKeys().isEmpty()) {
            files.putAll(
                    wanted.liveFiles(state, context).stream().collect(Collectors.groupingBy(ManifestEntry::partition)));
        }
        NavigableMap<Long, Move> moves = new TreeMap<>();
        long next = firstFree;
        for (List<ManifestEntry> partition : files.values()) {
            List<RowRange> runs = RowSource.idsOf(partition).stream()
                    .filter(run -> longest <= 0 || run.length() <= longest)
                    .toList();
            for (RowRange run : runs.size() > 1 ? runs : List.<RowRange>of()) {
                moves.put(run.start(), new Move(run, next - run.start()));
                next += run.length();
            }
        }
        return moves;
    }

    /** An index holds ids as distances from its first, so it moves with a run that has all of its range. Others must go. */
    private static FileChanges moveIndexes(TableState state, NavigableMap<Long, Move> moves) {
        List<RowRange> moved = moves.values().stream().map(Move::ids).toList();
        List<IndexEntry> added = new ArrayList<>();
        List<IndexEntry> removed = new ArrayList<>();
        for (IndexEntry entry : state.indexEntries()) {
            IndexEntry.GlobalIndex global = entry.globalIndex();
            if (global != null
                    && !RowRanges.intersection(List.of(global.rowIds()), moved).isEmpty()) {
                removed.add(entry);
                Move move = moveOf(global.rowIds(), moves);
                if (move != null) {
                    added.add(entry.shifted(move.distance()));
                }
            }
        }
        return FileChanges.ofIndex(added, removed);
    }

    private static @Nullable Move moveOf(RowRange ids, NavigableMap<Long, Move> moves) {
        Map.Entry<Long, Move> run = moves.floorEntry(ids.start());
        return run != null && ids.end() <= run.getValue().ids().end() ? run.getValue() : null;
    }
}
