package dev.skiff.storage.compact;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.read.merge.MergeReader;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.Chain;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.SortedRuns;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.ChangelogProducer;
import dev.skiff.storage.write.DeletionVectorEditor;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Merges the sorted runs of a primary-key table. */
final class KeyedCompactor implements Compactor {
    /** A file of this share of the target size is not worth rewriting for its size. */
    static final double LARGE_SHARE = 0.7;

    private final TableState state;
    private final Effort effort;

    /** The positions of the records to drop for their age, by file. The reader does not show them. */
    private final Map<String, DeletionVector> expired;

    private final TableSchema schema;
    private final TaskContext context;
    private final MergeEngine engine;
    private final UniversalPolicy policy;
    private final ChangelogProducer producer;
    private final TableOutput output;
    private final BucketReader reader;
    private final DeletionVectorEditor vectors;
    private final boolean full;
    private final boolean looksUp;

    KeyedCompactor(TableState state, Effort effort, TaskContext context) {
        this(state, effort, Map.of(), context);
    }

    private KeyedCompactor(TableState state, Effort effort, Map<String, DeletionVector> expired, TaskContext context) {
        this.state = state;
        this.effort = effort;
        this.expired = expired;

        this.context = context;
        schema = state.schema();
        engine = MergeEngine.of(schema);
        policy = UniversalPolicy.of(schema);
        producer = ChangelogProducer.of(schema);
        output = new TableOutput(state.store(), schema);
        reader = new BucketReader(state.masking(expired), context);
        vectors = new DeletionVectorEditor(state);
        full = effort == Effort.FULL
                || (effort == Effort.AFTER_WRITE
                        && (producer == ChangelogProducer.FULL_COMPACTION
                                || schema.options().integer("full-compaction.delta-commits", 0) > 0));
        looksUp = engine.completesLiftedRecords() || engine.kind() == MergeEngine.Kind.FIRST_ROW;
    }

    @Override
    public FileChanges compact(List<ManifestEntry> files) {
        List<List<SortedRun>> due = dueBuckets(files);
        due.stream()
                .filter(runs -> runsToMerge(runs) > 1)
                .forEach(runs -> context.tally()
                        .planRows(Section.storedRows(SortedRun.filesOf(runs.subList(0, runsToMerge(runs))))));
        return FileChanges.union(context.map(due, this::compactBucket));
    }

    @Override
    public Compacted compactAndExpire(List<ManifestEntry> files) {
        RecordExpiry expiry = RecordExpiry.of(state, context).orElse(null);
        if (expiry == null) {
            return new Compacted(compact(files), 0);
        }
        Map<String, DeletionVector> found = new HashMap<>();
        context.map(dueBuckets(files), runs -> {
                    int count = runsToMerge(runs);
                    return expiry.in(
                            SortedRun.filesOf(runs.subList(0, count)),
                            SortedRun.filesOf(runs.subList(count, runs.size())));
                })
                .forEach(found::putAll);
        return new Compacted(
                new KeyedCompactor(state, effort, found, context).compact(files),
                found.values().stream().mapToLong(DeletionVector::cardinality).sum());
    }

    private List<List<SortedRun>> dueBuckets(List<ManifestEntry> files) {
        return FileScan.byBucket(PendingFiles.without(files)).values().stream()
                .map(SortedRun::of)
                .filter(runs -> runsToMerge(runs) > 0)
                .toList();
    }

    private int runsToMerge(List<SortedRun> runs) {
        if (full) {
            return runs.size();
        }
        int count = policy.due(runs);
        if (looksUp) {
            return count == 0 && runs.get(0).level() == 0 ? policy.toEmptyLevel0(runs) : count;
        }
        // Folding a delete with a later row, but without the row that it deletes, would bring that row's values back.
        return foldsRetractions(SortedRun.filesOf(runs.subList(0, count))) ? runs.size() : count;
    }

    private boolean foldsRetractions(List<ManifestEntry> files) {
        return !engine.keepsRecordsWhole()
                && files.stream().anyMatch(entry -> entry.file().mayHaveRetractions());
    }

    private FileChanges compactBucket(List<SortedRun> runs) {
        int count = runsToMerge(runs);
        int level = policy.outputLevel(runs, count);
        List<ManifestEntry> picked = SortedRun.filesOf(runs.subList(0, count));
        List<ManifestEntry> older = SortedRun.filesOf(runs.subList(count, runs.size()));
        boolean logsTop = producer == ChangelogProducer.FULL_COMPACTION && older.isEmpty();
        int firstSettledLevel = logsTop ? level : 1;
        List<ManifestEntry> condensed = condense(picked);
        Map<Boolean, List<ManifestEntry>> bySettled = Stream.concat(condensed.stream(), older.stream())
                .collect(Collectors.partitioningBy(entry -> entry.file().level() >= firstSettledLevel));
        List<ManifestEntry> fresh = bySettled.getOrDefault(false, List.of());

        KeyLookup.Tasks tasks = new KeyLookup.Tasks(
                logsTop || producer == ChangelogProducer.LOOKUP,
                schema.hasDeletionVectors() && !older.isEmpty(),
                looksUp && !older.isEmpty() && !engine.highestSequenceWins());
        KeyLookup.Result lookup = fresh.isEmpty() || !tasks.any()
                ? KeyLookup.Result.NONE
                : new KeyLookup(reader, output, engine, tasks, context)
                        .run(fresh, bySettled.getOrDefault(true, List.of()), level);
        List<ManifestEntry> inputs =
                tasks.complete() && !fresh.isEmpty() ? inPlaceOfLevel0(lookup.completed(), picked) : condensed;
        boolean hidesNothing = (older.isEmpty() || schema.hasDeletionVectors()) && !Chain.isEnabled(schema);
        List<ManifestEntry> results = merge(inputs, level, hidesNothing);

        Set<String> leaving =
                picked.stream().map(entry -> entry.file().fileName()).collect(Collectors.toSet());
        results.forEach(entry -> leaving.remove(entry.file().fileName()));
        Map<String, DeletionVector> deletions = new HashMap<>(lookup.superseded());
        deletions.keySet().removeAll(leaving);
        return FileChanges.union(List.of(
                FileChanges.ofData(without(results, picked), without(picked, results))
                        .withChangelog(lookup.changelog()),
                vectors.edit(picked.get(0).bucketId(), deletions, leaving)));
    }

    /** The same records in few enough runs to merge at once: files of level 0 that are neighbours in age are merged first. */
    private List<ManifestEntry> condense(List<ManifestEntry> files) {
        int mostRuns = MergeReader.mostRunsAtEase(context);
        List<ManifestEntry> level0 =
                files.stream().filter(entry -> entry.file().level() == 0).toList();
        if (level0.size() <= mostRuns || foldsRetractions(level0) || foldsOutOfOrder(level0)) {
            return files;
        }
        List<ManifestEntry> condensed = new ArrayList<>(without(files, level0));
        for (Section section : SortedRuns.sections(level0, schema.keyType().types())) {
            List<List<ManifestEntry>> runs =
                    SortedRun.of(section.files()).stream().map(SortedRun::files).toList();
            while (section.runs().size() > mostRuns && runs.size() > mostRuns) {
                List<List<ManifestEntry>> fewer = new ArrayList<>();
                for (int from = 0; from < runs.size(); from += mostRuns) {
                    List<ManifestEntry> group = runs.subList(from, Math.min(runs.size(), from + mostRuns)).stream()
                            .flatMap(List::stream)
                            .toList();
                    fewer.add(group.isEmpty() ? group : rewrite(group, 0, false));
                }
                runs = fewer;
            }
            runs.forEach(condensed::addAll);
        }
        return condensed;
    }

    /** Files that were written beside a job have numbers in among the job's, so no order of the files is that of their records. */
    private boolean foldsOutOfOrder(List<ManifestEntry> level0) {
        if (engine.keepsRecordsWhole()) {
            return false;
        }
        Comparator<BinaryRow> keyOrder = BinaryRow.comparator(schema.keyType().types());
        List<DataFile> files = level0.stream().map(ManifestEntry::file).toList();
        return files.stream()
                .anyMatch(one -> files.stream()
                        .anyMatch(other -> one != other
                                && one.minSequenceNumber() <= other.maxSequenceNumber()
                                && other.minSequenceNumber() <= one.maxSequenceNumber()
                                && keyOrder.compare(one.minKey(), other.maxKey()) <= 0
                                && keyOrder.compare(other.minKey(), one.maxKey()) <= 0));
    }

    /** Among complete records the one on the lowest level counts, so the merge is shown the new ones below all others. */
    private static List<ManifestEntry> inPlaceOfLevel0(List<ManifestEntry> completed, List<ManifestEntry> picked) {
        return Stream.concat(
                        completed.stream().map(entry -> atLevel(entry, 1)),
                        picked.stream()
                                .filter(entry -> entry.file().level() > 0)
                                .map(entry -> atLevel(entry, entry.file().level() + 1)))
                .toList();
    }

    /** The files as one run on the level. A large file that overlaps no other moves there without being read. */
    private List<ManifestEntry> merge(List<ManifestEntry> files, int level, boolean dropsRetractions) {
        if (files.isEmpty()) {
            return files;
        }
        Set<String> masked = vectors.maskedFiles(files.get(0).bucketId());
        Function<List<ManifestEntry>, Boolean> canMove = group -> group.size() == 1
                && output.suitsLevel(group.get(0).file(), level)
                && !(dropsRetractions && group.get(0).file().mayHaveRetractions())
                && !masked.contains(group.get(0).file().fileName())
                && !expired.containsKey(group.get(0).file().fileName());
        List<List<ManifestEntry>> groups = new ArrayList<>();
        boolean lastIsClosed = true;
        for (Section section : SortedRuns.sections(files, schema.keyType().types())) {
            boolean alone = canMove.apply(section.files())
                    && section.files().get(0).file().fileSize() >= LARGE_SHARE * output.targetFileSize();
            if (alone || lastIsClosed) {
                groups.add(new ArrayList<>());
            }
            groups.get(groups.size() - 1).addAll(section.files());
            lastIsClosed = alone;
        }
        List<ManifestEntry> results = new ArrayList<>();
        for (List<ManifestEntry> group : groups) {
            results.addAll(
                    canMove.apply(group)
                            ? List.of(atLevel(group.get(0), level))
                            : rewrite(group, level, dropsRetractions));
        }
        return results;
    }

    private List<ManifestEntry> rewrite(List<ManifestEntry> files, int level, boolean dropsRetractions) {
        try (RecordReader merged = reader.merged(files, !dropsRetractions);
                RollingWriter writer = output.rewrittenFiles(files.get(0), level, context)) {
            for (Records records = merged.next(); records != null; records = merged.next()) {
                writer.write(records);
            }
            return writer.finish();
        }
    }

    private static ManifestEntry atLevel(ManifestEntry entry, int level) {
        return entry.withFile(entry.file().withLevel(level));
    }

    private static List<ManifestEntry> without(List<ManifestEntry> files, List<ManifestEntry> others) {
        Set<ManifestEntry.Identity> identities =
                others.stream().map(ManifestEntry::identity).collect(Collectors.toSet());
        return files.stream()
                .filter(entry -> !identities.contains(entry.identity()))
                .toList();
    }
}
