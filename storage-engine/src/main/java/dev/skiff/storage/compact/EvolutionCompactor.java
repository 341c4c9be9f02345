package dev.skiff.storage.compact;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.file.RawReader;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DedicatedColumns;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.write.DeletionVectorEditor;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.ColumnFiles;
import dev.skiff.storage.write.file.TableOutput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Compacts a table with data evolution: the ordinary files of adjacent row ids become one. Ids follow from positions, so
 * deleted rows are copied too, and their deletion vectors move to the new file. Files of BLOBs and vectors stay.
 */
final class EvolutionCompactor implements Compactor {
    /** A write pays for rewriting no more than this at once. */
    private static final long MOST_BYTES_AFTER_WRITE = 32 << 20;

    /** Rewriting a source of this size costs less than keeping it. */
    private static final long TRIVIAL_BYTES = 256 << 10;

    private final TableState state;
    private final Effort effort;
    private final TaskContext context;
    private final TableOutput output;

    EvolutionCompactor(TableState state, Effort effort, TaskContext context) {
        this.state = state;
        this.effort = effort;
        this.context = context;
        output = new TableOutput(state);
    }

    @Override
    public FileChanges compact(List<ManifestEntry> files) {
        int leastFiles = effort == Effort.FULL
                ? 2
                : Math.max(2, state.schema().options().positive("compaction.min.file-num", 5));
        List<List<RowSource>> groups = stretches(RowSource.allOf(state.schema(), files)).stream()
                .map(stretch -> effort == Effort.FULL ? stretch : dueTail(stretch))
                .filter(group -> ordinaryFiles(group).size() >= leastFiles)
                .toList();
        groups.forEach(group -> group.forEach(source -> context.tally().planRows(source.rowCount())));
        List<ManifestEntry> joined = context.map(groups, this::join);
        Map<String, List<RowSource>> inputs = new HashMap<>();
        for (int i = 0; i < groups.size(); i++) {
            inputs.put(joined.get(i).file().fileName(), groups.get(i));
        }
        List<FileChanges> changes = new ArrayList<>();
        DeletionVectorEditor vectors = new DeletionVectorEditor(state);
        FileScan.byBucket(joined).forEach((bucket, added) -> {
            Map<String, DeletionVector> moved = new HashMap<>();
            List<ManifestEntry> removed = new ArrayList<>();
            for (ManifestEntry entry : added) {
                List<RowSource> group =
                        Objects.requireNonNull(inputs.get(entry.file().fileName()));
                moved.put(entry.file().fileName(), deletedRows(group));
                removed.addAll(ordinaryFiles(group));
            }
            moved.values().removeIf(DeletionVector::isEmpty);
            changes.add(FileChanges.ofData(added, removed));
            changes.add(vectors.edit(
                    bucket,
                    moved,
                    removed.stream().map(entry -> entry.file().fileName()).collect(Collectors.toSet())));
        });
        return FileChanges.union(changes);
    }

    /** Runs of sources with adjacent ids, each of which fits one file. A larger source is a run of its own. */
    private List<List<RowSource>> stretches(List<RowSource> sources) {
        long most = effort == Effort.AFTER_WRITE
                ? Math.min(MOST_BYTES_AFTER_WRITE, output.targetFileSize())
                : output.targetFileSize();
        List<List<RowSource>> stretches = new ArrayList<>();
        RowSource last = null;
        long bytes = 0;
        for (RowSource source : sources) {
            long size = bytesOf(source);
            if ((effort == Effort.AFTER_WRITE && size > most) || source.hasMisplacedColumn(state)) {
                continue;
            }
            if (last == null || bytes + size > most || !canJoin(last, source)) {
                stretches.add(new ArrayList<>());
                bytes = 0;
            }
            stretches.get(stretches.size() - 1).add(source);
            bytes += size;
            last = source;
        }
        return stretches;
    }

    /** Paimon needs each kind of dedicated file to cover all the rows of a source, or none. */
    private static boolean canJoin(RowSource first, RowSource second) {
        return first.anchor().bucketId().equals(second.anchor().bucketId())
                && first.anchor().file().rowIds().end()
                        == second.anchor().file().rowIds().start()
                && dedicatedKinds(first).equals(dedicatedKinds(second));
    }

    private static Set<String> dedicatedKinds(RowSource source) {
        return source.files().stream()
                .map(ManifestEntry::file)
                .filter(DataFile::isDedicated)
                .map(file -> file.writeColumns() + (file.isBlobs() ? "" : " of schema " + file.schemaId()))
                .collect(Collectors.toSet());
    }

    /** Leaves out the leading sources that are in one piece and outweigh the rest, so that a row is seldom rewritten. */
    private static List<RowSource> dueTail(List<RowSource> stretch) {
        long rest = stretch.stream().mapToLong(EvolutionCompactor::bytesOf).sum();
        for (int first = 0; first < stretch.size(); first++) {
            RowSource source = stretch.get(first);
            rest -= bytesOf(source);
            if (source.ordinaryFiles().size() > 1 || bytesOf(source) <= Math.max(TRIVIAL_BYTES, rest)) {
                return stretch.subList(first, stretch.size());
            }
        }
        return List.of();
    }

    /** The new file is as new as the newest of its inputs, and so older than any update that commits meanwhile. */
    private ManifestEntry join(List<RowSource> group) {
        List<Integer> columns = RecordColumns.all(state.schema().rowType().size());
        columns.removeIf(
                column -> DedicatedColumns.contains(state.schema().rowType().field(column), state.schema()));
        try (ColumnFiles file = output.joinedColumns(group.get(0), columns, context)) {
            for (RowSource source : group) {
                try (BatchReader batches = RawReader.withDeletedRows(state, source, columns, context)) {
                    for (Batch rows = batches.next(); rows != null; rows = batches.next()) {
                        file.write(rows, null);
                    }
                }
            }
            List<DataFile> inputs =
                    ordinaryFiles(group).stream().map(ManifestEntry::file).toList();
            ManifestEntry joined = file.finishAll().get(0);
            return joined.withFile(joined.file()
                    .withSequences(
                            inputs.stream()
                                    .mapToLong(DataFile::minSequenceNumber)
                                    .min()
                                    .orElseThrow(),
                            inputs.stream()
                                    .mapToLong(DataFile::maxSequenceNumber)
                                    .max()
                                    .orElseThrow()));
        }
    }

    private DeletionVector deletedRows(List<RowSource> group) {
        DeletionVector all = DeletionVector.EMPTY;
        long before = 0;
        for (RowSource source : group) {
            all = all.union(state.deletionVector(source.anchor()).shifted(before));
            before += source.rowCount();
        }
        return all;
    }

    private static List<ManifestEntry> ordinaryFiles(List<RowSource> group) {
        return group.stream().flatMap(source -> source.ordinaryFiles().stream()).toList();
    }

    private static long bytesOf(RowSource source) {
        return source.ordinaryFiles().stream()
                .mapToLong(entry -> entry.file().fileSize())
                .sum();
    }
}
