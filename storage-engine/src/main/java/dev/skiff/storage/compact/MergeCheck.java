package dev.skiff.storage.compact;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.merge.Total;
import dev.skiff.storage.merge.Versions;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.SortedRuns;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.write.FileChanges;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Refuses a commit after which a merge would fail. The records of a key are combined only when they are read or
 * compacted, so without this one INSERT could make a table unreadable.
 */
public final class MergeCheck {
    private final TableState state;
    private final MergeEngine engine;
    private final BucketReader reader;

    private MergeCheck(TableState state, MergeEngine engine, TaskContext context) {
        this.state = state;
        this.engine = engine;
        this.reader = new BucketReader(state, context);
    }

    /** Takes the state that the changes are to be committed on. Statistics spare nearly every commit any reading. */
    public static void check(TableState latest, FileChanges changes, TaskContext context) {
        TableSchema schema = latest.schema();
        if (!schema.hasPrimaryKey() || changes.added().isEmpty()) {
            return;
        }
        MergeEngine engine = MergeEngine.of(schema);
        if (engine.kind() == MergeEngine.Kind.DEDUPLICATE) {
            return;
        }
        MergeCheck check = new MergeCheck(changes.applyTo(latest), engine, context);
        changes.added().stream()
                .filter(entry -> engine.refusesSomeValues() || entry.file().mayHaveRetractions())
                .forEach(check::checkAlone);
        if (engine.totals().isEmpty()) {
            return;
        }
        Set<ManifestEntry.Identity> added =
                changes.added().stream().map(ManifestEntry::identity).collect(Collectors.toSet());
        for (List<ManifestEntry> bucket : FileScan.byBucket(
                        PendingFiles.without(check.state.liveFiles(changes.buckets(), context)))
                .values()) {
            for (Section section : SortedRuns.sections(bucket, schema.keyType().types())) {
                List<ManifestEntry> fresh = section.files().stream()
                        .filter(entry -> added.contains(entry.identity()))
                        .toList();
                if (section.merged() && !fresh.isEmpty() && check.mayOverflow(section)) {
                    check.checkTotals(fresh, SortedRun.of(section.files()));
                }
            }
        }
    }

    private void checkAlone(ManifestEntry file) {
        try (RecordReader records = reader.records(file)) {
            for (Records part = records.next(); part != null; part = records.next()) {
                engine.checkMergeable(part);
            }
        }
    }

    /** A key has at most one record in each run. */
    private boolean mayOverflow(Section section) {
        boolean retracts =
                section.files().stream().anyMatch(entry -> entry.file().mayHaveRetractions());
        return engine.totals().stream()
                .anyMatch(total -> total.mayFail(
                        section.runs().stream()
                                .map(run -> run.stream()
                                        .map(file -> magnitude(file, total))
                                        .reduce(BigDecimal.ZERO, BigDecimal::max))
                                .toList(),
                        retracts));
    }

    /** A bound on the absolute values of the column in a file. */
    private BigDecimal magnitude(ManifestEntry file, Total total) {
        TableSchema written = state.schemaOf(file);
        RowType columns = written.rowType();
        int position = columns.indexOfId(total.column().id());
        if (position < 0) {
            return BigDecimal.ZERO;
        }
        Field stored = columns.field(position);
        ColumnBounds bounds = file.file().valueBounds(written, stored);
        if (bounds.min() instanceof Number min
                && bounds.max() instanceof Number max
                && !stored.type().kind().isApproximate()) {
            return new BigDecimal(min.toString()).abs().max(new BigDecimal(max.toString()).abs());
        }
        return bounds.mayHaveValues() ? total.largest() : BigDecimal.ZERO;
    }

    /** A read merges all the runs, and a compaction any number of the newest. Each such total must fit. */
    private void checkTotals(List<ManifestEntry> fresh, List<SortedRun> runs) {
        try (BatchReader keys = reader.keys(fresh)) {
            for (Batch batch = keys.next(); batch != null; batch = keys.next()) {
                Found found = find(batch, runs);
                fold(found, runs.size(), "Widen the column first, with ALTER TABLE");
                for (int count = 2; count < runs.size(); count++) {
                    fold(
                            found,
                            count,
                            "The whole would fit, but not the part that a compaction may merge. Widen the column, or"
                                    + " CALL sys.compact first");
                }
            }
        }
    }

    /** One of the {@link Found} records, which lies in the run of that number. */
    private record Version(int row, int key, int run) {}

    /** The records of some keys, with their versions by key and then by age. */
    private record Found(Records records, List<Version> versions, int[] levels) {}

    private Found find(Batch keys, List<SortedRun> runs) {
        List<Records> parts = new ArrayList<>();
        List<Version> versions = new ArrayList<>();
        for (int run = 0; run < runs.size(); run++) {
            BucketReader.Found found = reader.lookup(runs.get(run).files(), keys);
            parts.add(found.records());
            for (int key : found.keyRows()) {
                versions.add(new Version(versions.size(), key, run));
            }
        }
        Records records = Records.concat(state.schema().rowType().types(), parts);
        int[] levels = versions.stream()
                .mapToInt(version -> runs.get(version.run()).level())
                .toArray();
        versions.sort(Comparator.comparingInt(Version::key)
                .thenComparingLong(version -> records.sequences().get(version.row())));
        return new Found(records, versions, levels);
    }

    private void fold(Found found, int runCount, String remedy) {
        List<Version> taken = found.versions().stream()
                .filter(version -> version.run() < runCount)
                .toList();
        int[] starts = IntStream.rangeClosed(0, taken.size())
                .filter(i -> i == 0
                        || i == taken.size()
                        || taken.get(i).key() != taken.get(i - 1).key())
                .toArray();
        Versions versions = new Versions(taken.stream().mapToInt(Version::row).toArray(), starts, starts.length - 1);
        try {
            engine.fold(
                    found.records(),
                    engine.completesLiftedRecords() ? versions.withoutSuperseded(found.levels()) : versions);
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.NUMERIC_OVERFLOW) {
                throw e;
            }
            throw new SkiffException(
                    e.code(),
                    e.getMessage() + " when it is merged with the rows of "
                            + state.store().name() + ". " + remedy,
                    e);
        }
    }
}
