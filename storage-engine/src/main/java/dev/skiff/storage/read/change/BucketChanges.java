package dev.skiff.storage.read.change;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.ChangeRule;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.read.file.BatchSizes;
import dev.skiff.storage.read.file.RawReader;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.UnsortedFiles;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what changed in one bucket between two states, reading no more than the files that differ require. */
final class BucketChanges {
    private static final int BATCHES_PER_LOOKUP = 16;
    /** Looking a row up costs about as much as reading so many. */
    private static final int ROWS_PER_LOOKUP = 4;

    /** The files of the bucket in one state. */
    record Side(TableState state, List<ManifestEntry> files) {}

    private final Side before;
    private final Side after;
    private final ChangeRule rule;
    private final TableSchema schema;

    /** The names of the files that are in both states with the same deleted rows. */
    private final Set<String> unchanged;
    /** For the other files that are in both states, the rows that neither has deleted, or both. */
    private final Map<String, DeletionVector> unchangedRows = new HashMap<>();

    BucketChanges(Side before, Side after, ChangeRule rule) {
        this.before = before;
        this.after = after;
        this.rule = rule;
        schema = after.state().schema();
        Set<String> oldNames = names(before.files());
        Set<String> inBoth = names(named(after, oldNames));
        Set<String> same = new HashSet<>(RowSource.wholeAmong(inBoth, schema, before.files(), after.files()));
        for (ManifestEntry file : named(after, same)) {
            if (!before.state().deletesSameRows(file, after.state())) {
                DeletionVector old = before.state().deletionVector(file);
                unchangedRows.put(
                        file.file().fileName(),
                        old.agreement(
                                after.state().deletionVector(file), file.file().rowCount()));
            }
        }
        same.removeAll(unchangedRows.keySet());
        unchanged = RowSource.wholeAmong(same, schema, before.files(), after.files());
    }

    long changedRows() {
        long skipped = unchangedRows.values().stream()
                .mapToLong(DeletionVector::cardinality)
                .sum();
        return Section.storedRows(changed(before)) + Section.storedRows(changed(after)) - 2 * skipped;
    }

    RecordReader open(TaskContext context) {
        BucketReader oldReader = new BucketReader(before.state(), context);
        BucketReader newReader = new BucketReader(after.state(), context);
        if (!schema.hasPrimaryKey()) {
            return new AppendDifference(
                    RawReader.rowsOf(before.state().masking(unchangedRows), changed(before), context),
                    RawReader.rowsOf(after.state().masking(unchangedRows), changed(after), context),
                    schema.rowType().size(),
                    context);
        }
        Set<String> affected = affectedFiles();
        long affectedRows = Section.storedRows(named(before, affected)) + Section.storedRows(named(after, affected));
        boolean wasOnlyAddedTo = changed(before).isEmpty() && !before.files().isEmpty();
        if (wasOnlyAddedTo || changedRows() * ROWS_PER_LOOKUP < affectedRows) {
            return new Lookups(changedKeys(context), oldReader, newReader, context);
        }
        return new ChangeReader(
                oldReader.merged(named(before, affected), false),
                newReader.merged(named(after, affected), false),
                schema,
                rule);
    }

    /** The keys of the records that only one state has, in order. */
    private BatchReader changedKeys(TaskContext context) {
        List<ManifestEntry> files = new ArrayList<>(changed(after));
        changed(before).stream()
                .filter(file -> !unchangedRows.containsKey(file.file().fileName()))
                .forEach(files::add);
        TableState noDeletions = after.state().withChanges(List.of(), List.of());
        return new BucketReader(noDeletions.masking(unchangedRows), context).keys(files);
    }

    /** The files of the key ranges in which any file differs. */
    private Set<String> affectedFiles() {
        List<ManifestEntry> all =
                Stream.concat(before.files().stream(), changed(after).stream()).toList();
        Set<String> affected = new HashSet<>();
        for (Section section : UnsortedFiles.sections(schema, all)) {
            Set<String> members = names(section.files());
            if (!unchanged.containsAll(members)) {
                affected.addAll(members);
            }
        }
        return affected;
    }

    private List<ManifestEntry> changed(Side side) {
        return side.files().stream()
                .filter(file -> !unchanged.contains(file.file().fileName()))
                .toList();
    }

    private static List<ManifestEntry> named(Side side, Set<String> names) {
        return side.files().stream()
                .filter(file -> names.contains(file.file().fileName()))
                .toList();
    }

    private static Set<String> names(List<ManifestEntry> files) {
        return files.stream().map(file -> file.file().fileName()).collect(Collectors.toSet());
    }

    /** Where few records differ, just their keys can have changed: those are looked up in both states. */
    private final class Lookups implements RecordReader {
        private final BatchReader keys;
        private final BucketReader oldReader;
        private final BucketReader newReader;
        private final TaskContext context;

        Lookups(BatchReader keys, BucketReader oldReader, BucketReader newReader, TaskContext context) {
            this.keys = keys;
            this.oldReader = oldReader;
            this.newReader = newReader;
            this.context = context;
        }

        @Override
        public @Nullable Records next() {
            for (Batch batch = nextKeys(); batch.size() > 0; batch = nextKeys()) {
                Records changes = rule.changes(
                        oldReader.lookup(before.files(), batch).records().withoutRetractions(),
                        newReader.lookup(after.files(), batch).records().withoutRetractions(),
                        schema.keyPositions());
                if (changes.size() > 0) {
                    return changes;
                }
            }
            return null;
        }

        private Batch nextKeys() {
            List<Batch> batches = new ArrayList<>();
            long count = 0;
            long wanted = (long) BATCHES_PER_LOOKUP
                    * BatchSizes.rowsOf(BatchSizes.guessRowBytes(after.files().get(0)), context);
            for (Batch batch = keys.next(); batch != null; batch = count < wanted ? keys.next() : null) {
                batches.add(batch);
                count += batch.size();
            }
            return Batch.concat(schema.keyType().types(), batches);
        }

        @Override
        public void close() {
            keys.close();
        }
    }
}
