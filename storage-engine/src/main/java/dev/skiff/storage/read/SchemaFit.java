package dev.skiff.storage.read;

import static dev.skiff.storage.predicate.Predicate.always;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.read.cast.ScalarCast;
import dev.skiff.storage.read.cast.ValueLoss;
import dev.skiff.storage.read.file.ReadSpec;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.UnsortedFiles;
import dev.skiff.storage.schema.PaimonText;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.Demand;
import dev.skiff.storage.schema.evolution.Demand.Need;
import dev.skiff.storage.schema.evolution.FieldPath;
import dev.skiff.storage.schema.evolution.SchemaStep;
import dev.skiff.storage.schema.evolution.TypeChanges;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds files against the {@link Demand}s of a change of schema. It reads a column only where statistics prove nothing. */
public final class SchemaFit {
    private static final int LONGEST_QUOTE = 60;

    private final SchemaStep step;
    private final TableState state;
    private final TaskContext context;

    /**
     * A demand that some files do not meet.
     *
     * @param file one of them
     * @param curable whether a full compaction of their bucket would meet it
     */
    public record Misfit(Demand demand, String reason, ManifestEntry file, boolean curable) {}

    public SchemaFit(SchemaStep step, TableState state, TaskContext context) {
        this.step = step;
        this.state = state.withSchema(step.before());
        this.context = context;
    }

    /** Refuses an old snapshot whose files are not the same rows under the state's schema as under the one they had. */
    public static void check(TableState state, TableSchema had, TaskContext context) {
        check(state, had, demand -> true, context);
    }

    /** As {@link #check}, for a read of changes. That converts values as Paimon does, so only the merges count. */
    public static void checkMerges(TableState state, TaskContext context) {
        Snapshot snapshot = state.snapshot();
        if (snapshot != null && snapshot.schemaId() < state.schema().id()) {
            check(
                    state,
                    state.store().schemas().byId(snapshot.schemaId()),
                    demand -> demand.need() != Need.VALUES_FIT && demand.need() != Need.NO_NULLS,
                    context);
        }
    }

    private static void check(TableState state, TableSchema had, Predicate<Demand> counts, TaskContext context) {
        SchemaStep step = new SchemaStep(had, state.schema());
        List<Demand> demands = step.demands().stream()
                .filter(demand -> demand.need() != Need.ONLY_LEVEL_0 && counts.test(demand))
                .toList();
        List<Misfit> misfits = demands.isEmpty()
                ? List.of()
                : new SchemaFit(step, state, context).misfits(demands, state.liveFiles(context));
        if (!misfits.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Snapshot " + Objects.requireNonNull(state.snapshot()).id() + " of "
                            + state.store().name()
                            + " would be misread: the "
                            + misfits.get(0).demand().subject() + " has changed since, and "
                            + misfits.get(0).reason()
                            + ". Change that back first, or read the snapshot by time travel");
        }
    }

    /** What the live files do not meet, bucket by bucket; or else the first thing that no compaction cures. */
    public List<Misfit> misfits(List<ManifestEntry> files) {
        return misfits(
                Stream.concat(step.retypes().stream(), step.demands().stream())
                        .distinct()
                        .toList(),
                files);
    }

    private List<Misfit> misfits(List<Demand> demands, List<ManifestEntry> files) {
        List<Misfit> misfits = new ArrayList<>();
        for (List<ManifestEntry> bucket : FileScan.byBucket(files).values()) {
            for (Demand demand : demands) {
                context.checkCancelled();
                Optional<Misfit> misfit = misfit(demand, bucket);
                if (misfit.isPresent() && !misfit.get().curable()) {
                    return List.of(misfit.get());
                }
                misfit.ifPresent(misfits::add);
            }
        }
        return misfits;
    }

    /** The first value that a new type would not keep, in any files of the table. Deleted rows count. */
    public Optional<Misfit> lostValue(List<ManifestEntry> files) {
        return step.retypes().stream()
                .flatMap(demand -> misfit(demand, files).stream())
                .findFirst();
    }

    private Optional<Misfit> misfit(Demand demand, List<ManifestEntry> bucket) {
        return switch (demand.need()) {
            case VALUES_FIT ->
                bucket.stream()
                        .flatMap(file -> lostValue(demand, file).stream())
                        .findFirst();
            case NO_NULLS -> nulls(demand, bucket);
            case ONLY_LEVEL_0 ->
                lifted(bucket).stream()
                        .findFirst()
                        .map(file -> new Misfit(demand, "compacted files lie on the present levels", file, false));
            case ONE_RECORD -> curable(demand, "some keys may have several records", unmerged(demand, bucket));
            case ONE_LIFTED_RECORD ->
                curable(
                        demand,
                        "some keys may have records on several levels",
                        overlapping(lifted(bucket)).flatMap(List::stream));
            case NO_LEVEL_0 ->
                curable(
                        demand,
                        "some files are not yet compacted",
                        bucket.stream().filter(entry -> entry.file().level() == 0));
            case NO_RETRACTIONS ->
                curable(
                        demand,
                        "some files hold delete records",
                        bucket.stream().filter(entry -> entry.file().mayHaveRetractions()));
            case NO_DELETION_VECTORS ->
                curable(
                        demand,
                        "some files hold deleted rows",
                        bucket.stream().filter(entry -> state.deletedRows(entry) > 0));
        };
    }

    private static Optional<Misfit> curable(Demand demand, String reason, Stream<ManifestEntry> files) {
        return files.findFirst().map(file -> new Misfit(demand, reason, file, true));
    }

    private static List<ManifestEntry> lifted(List<ManifestEntry> bucket) {
        return bucket.stream().filter(entry -> entry.file().level() > 0).toList();
    }

    private Stream<List<ManifestEntry>> overlapping(List<ManifestEntry> bucket) {
        return sections(bucket).stream().filter(Section::merged).map(Section::files);
    }

    private List<Section> sections(List<ManifestEntry> bucket) {
        return UnsortedFiles.sections(step.before(), bucket);
    }

    private static List<Section> raw(ManifestEntry file) {
        return List.of(Section.raw(List.of(file)));
    }

    /** NULLs are merged to NULL by every rule, so a column that is new to the files asks nothing of them. */
    private Stream<ManifestEntry> unmerged(Demand demand, List<ManifestEntry> bucket) {
        boolean liftedAreMerged =
                step.before().completesLiftedRecords() && step.after().completesLiftedRecords();
        FieldPath path = demand.field();
        return overlapping(bucket)
                .filter(files -> !liftedAreMerged || lifted(files).size() < files.size())
                .flatMap(List::stream)
                .filter(file -> path == null || bounds(file, path).mayHaveValues());
    }

    private Optional<Misfit> lostValue(Demand demand, ManifestEntry file) {
        FieldPath path = Objects.requireNonNull(demand.field());
        TableSchema written = state.schemaOf(file);
        Field stored = FieldPath.all(written.rowType()).get(path);
        Field shown = FieldPath.all(step.before().rowType()).get(path);
        Field field =
                Objects.requireNonNull(FieldPath.all(step.after().rowType()).get(path));
        if (stored == null || shown == null) {
            return Optional.empty();
        }
        if (!TypeChanges.paimonCasts(stored.type(), field)) {
            return Optional.of(new Misfit(demand, TypeChanges.noCast(stored.type(), field), file, false));
        }
        DataType wanted = field.type();
        ColumnBounds bounds = bounds(file, path);
        if (wanted.equals(shown.type())
                || TypeChanges.keepsEveryValue(stored.type(), wanted)
                || !bounds.mayHaveValues()) {
            return Optional.empty();
        }
        ValueLoss loss = new ValueLoss(
                new ScalarCast(stored.type(), wanted, context.settings().zone()), shown.type());
        if (loss.sparesRanges()
                && path.isColumn()
                && Stream.of(bounds.min(), bounds.max()).allMatch(bound -> bound != null && !loss.loses(bound))) {
            return Optional.empty();
        }
        TableState asWritten = new TableState(state.store(), written, null);
        return find(asWritten, raw(file), true, path, value -> value != null && loss.loses(value))
                .map(found -> new Misfit(
                        demand,
                        wanted + " cannot hold the value " + quote(Objects.requireNonNull(found.value), stored.type()),
                        file,
                        false));
    }

    private Optional<Misfit> nulls(Demand demand, List<ManifestEntry> bucket) {
        FieldPath path = Objects.requireNonNull(demand.field());
        if (step.before().rowType().indexOfId(path.columnId()) < 0) {
            return Optional.of(new Misfit(demand, "it holds NULL", bucket.get(0), false));
        }
        if (RowTracking.spreadsRows(state.schema())) {
            return find(state, List.of(Section.raw(bucket)), true, path, Objects::isNull)
                    .map(found -> new Misfit(demand, "it holds NULL", bucket.get(0), false));
        }
        return bucket.stream()
                .filter(file -> !path.isColumn() || bounds(file, path).mayHaveNulls())
                .filter(file ->
                        find(state, raw(file), true, path, Objects::isNull).isPresent())
                .findFirst()
                .map(file -> step.before().hasPrimaryKey()
                                && find(state, sections(bucket), false, path, Objects::isNull)
                                        .isEmpty()
                        ? new Misfit(demand, "older records of its rows hold NULL", file, true)
                        : new Misfit(demand, "it holds NULL", file, false));
    }

    /** Of the whole column, in the type that the file has it in. */
    private ColumnBounds bounds(ManifestEntry file, FieldPath path) {
        TableSchema written = state.schemaOf(file);
        RowType columns = written.rowType();
        int position = columns.indexOfId(path.columnId());
        return position < 0 ? ColumnBounds.ALL_NULL : file.file().valueBounds(written, columns.field(position));
    }

    private record Found(@Nullable Object value) {}

    private Optional<Found> find(
            TableState view,
            List<Section> sections,
            boolean keepsRetractions,
            FieldPath path,
            Predicate<@Nullable Object> test) {
        TableFiles table = new TableFiles(view);
        ReadSpec spec = new ReadSpec(
                table,
                List.of(view.schema().rowType().indexOfId(path.columnId())),
                table.filter(always()),
                List.of(),
                keepsRetractions);
        try (BatchReader column = ReadUnit.openAll(
                sections.stream().map(section -> ReadUnit.of(section, table)).toList(), spec, context)) {
            for (Batch batch = column.next(); batch != null; batch = column.next()) {
                context.checkCancelled();
                for (int row = 0; row < batch.size(); row++) {
                    Optional<Found> found = path.valuesIn(
                                    batch.column(0).getObject(row),
                                    batch.column(0).type())
                            .filter(test)
                            .map(Found::new)
                            .findFirst();
                    if (found.isPresent()) {
                        return found;
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static String quote(Object value, DataType type) {
        String text = PaimonText.of(value, type);
        return "'" + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + "'";
    }
}
