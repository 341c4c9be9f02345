package dev.skiff.storage.table;

import dev.skiff.storage.commit.IndexUpkeep;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.compact.CompactionRequest;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.read.SchemaFit;
import dev.skiff.storage.read.SchemaFit.Misfit;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.BranchOptions;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.Demand;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.schema.evolution.SchemaStep;
import dev.skiff.storage.schema.rules.IcebergRules;
import dev.skiff.storage.schema.rules.NewSchemas;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.CompactionJob;
import dev.skiff.storage.type.RowType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One ALTER TABLE, which must leave the table's rows as they are. It checks the files, compacts those that would be
 * misread, and publishes the schema. Schemas and snapshots are published apart, so it then looks for a commit that got in
 * between. A commit that comes later still sees the schema.
 */
final class SchemaUpdate {
    private static final int MOST_COMPACTIONS = 3;

    private final TableHandle store;
    private final List<SchemaChange> changes;
    private final TaskContext context;
    /** The files whose values are known to fit the new types. */
    private final Set<String> checked = new HashSet<>();

    SchemaUpdate(TableHandle store, List<SchemaChange> changes, TaskContext context) {
        this.store = store;
        this.changes = changes;
        this.context = context;
    }

    /** Returns the table's schema afterwards. */
    TableSchema run() {
        for (int compactions = 0; ; ) {
            Intents.settle(store, context);
            TableState state = TableState.latest(store);
            TableSchema current = state.schema();
            TableSchema next = NewSchemas.alter(current, changes, state.snapshot() != null);
            if (next.equals(current)) {
                return current;
            }
            Table.checkUsable(next);
            BranchOptions.checkSet(current.options(), next.options(), store::branchNames);
            SchemaStep step = new SchemaStep(current, next);
            List<Misfit> curable = check(step, state);
            if (!curable.isEmpty()) {
                if (++compactions > MOST_COMPACTIONS) {
                    throw overtaken(refusal(curable.get(0)).getMessage());
                }
                compact(current, curable);
            } else if (store.history().alter(current, next)) {
                confirm(step, state.snapshot());
                // A server numbers the schema and its new fields itself.
                return store.history().takesSchemaFiles()
                        ? next
                        : store.schemas().latest();
            }
        }
    }

    /** Returns what a compaction must cure first, and throws for the rest. Files of the new schema are left out. */
    private List<Misfit> check(SchemaStep step, TableState state) {
        IndexUpkeep.checkAlter(state, step.after());
        PendingFiles.checkNoneStranded(state, step.before(), step.after(), context);
        if (state.snapshot() == null
                || (step.demands().isEmpty() && step.retypes().isEmpty())) {
            return List.of();
        }
        checkForIceberg(step);
        step.demands().stream()
                .findFirst()
                .ifPresent(demand -> StreamingJobs.at(store, state.snapshot(), context)
                        .refuseIfRunning(
                                "change the " + demand.subject() + " of",
                                "it goes on writing under the old schema, and its rows would be misread"));
        List<ManifestEntry> live = olderFiles(step, state.liveFiles(context));
        SchemaFit fit = new SchemaFit(step, state, context);
        List<Misfit> misfits = fit.misfits(live);
        if (!misfits.isEmpty() && !misfits.get(0).curable()) {
            throw refusal(misfits.get(0));
        }
        if (!step.retypes().isEmpty()) {
            checked.clear();
            live.forEach(entry -> checked.add(entry.file().fileName()));
            checkHistory(step, fit);
        }
        return misfits;
    }

    private void checkForIceberg(SchemaStep step) {
        if (IcebergRules.isPublished(step.after().options())) {
            step.retypesFailing(IcebergRules::readsAs).stream().findFirst().ifPresent(retype -> {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "Cannot give the " + retype.subject() + " of " + store.name() + " that type: the table has '"
                                + IcebergRules.STORAGE + "', and Iceberg's readers could not read its older files");
            });
        }
    }

    /** Streams, incremental reads and a rollback give the files of old snapshots the newest types. */
    private void checkHistory(SchemaStep step, SchemaFit fit) {
        String expire = "Let it expire first: CALL sys.expire_snapshots(`table` => '" + store.name()
                + "', retain_max => 1, retain_min => 1)";
        for (Tag tag : store.tags().all()) {
            checkHeld(
                    step, fit, () -> filesOf(step, tag.snapshot()), "the tag '" + tag.name() + "'", "Delete it first");
        }
        store.snapshots()
                .earliest()
                .ifPresent(first -> checkHeld(step, fit, () -> filesOf(step, first), "snapshot " + first.id(), expire));
        for (Snapshot snapshot : store.snapshots().all()) {
            checkHeld(step, fit, () -> addedBy(snapshot), "snapshot " + snapshot.id(), expire);
        }
        for (Snapshot snapshot : store.changelogs().all()) {
            checkHeld(
                    step,
                    fit,
                    () -> addedBy(snapshot),
                    "the changelog " + snapshot.id(),
                    "Let it expire first, by 'changelog.num-retained.max'");
        }
    }

    private void checkHeld(
            SchemaStep step, SchemaFit fit, Supplier<List<ManifestEntry>> files, String holder, String remedy) {
        for (ManifestEntry file : olderFiles(step, unlessExpired(files, List.of()))) {
            if (checked.add(file.file().fileName())) {
                unlessExpired(() -> fit.lostValue(List.of(file)), Optional.<Misfit>empty())
                        .ifPresent(misfit -> {
                            throw refusal(
                                    misfit,
                                    ". That is in " + holder + ", which a rollback or a read of changes would convert. "
                                            + remedy);
                        });
            }
        }
    }

    private static <T> T unlessExpired(Supplier<T> work, T otherwise) {
        try {
            return work.get();
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.FILE_NOT_FOUND) {
                throw e;
            }
            return otherwise;
        }
    }

    private List<ManifestEntry> filesOf(SchemaStep step, Snapshot snapshot) {
        return new TableState(store, step.before(), snapshot).liveFiles(context);
    }

    private List<ManifestEntry> addedBy(Snapshot snapshot) {
        List<ManifestFile> delta = store.manifests().read(snapshot.deltaManifestList());
        return Stream.concat(delta.stream(), snapshot.changelogManifests(store.manifests()).stream())
                .flatMap(manifest -> store.manifests().read(manifest).stream())
                .filter(ManifestEntry::isAdd)
                .toList();
    }

    private static List<ManifestEntry> olderFiles(SchemaStep step, List<ManifestEntry> files) {
        return files.stream()
                .filter(entry -> entry.file().schemaId() < step.after().id())
                .toList();
    }

    private void compact(TableSchema schema, List<Misfit> misfits) {
        List<Map<String, @Nullable Object>> partitions = misfits.stream()
                .map(misfit -> misfit.file().partition())
                .distinct()
                .map(partition -> values(partition, schema.partitionType()))
                .filter(values -> !values.isEmpty())
                .toList();
        CompactionJob.run(
                store,
                new CompactionRequest(CompactionRequest.Strategy.FULL, partitions, List.of()),
                Map.of(),
                context);
    }

    private static Map<String, @Nullable Object> values(BinaryRow partition, RowType type) {
        Map<String, @Nullable Object> values = new HashMap<>();
        for (int i = 0; i < type.size(); i++) {
            values.put(type.field(i).name(), partition.value(i, type.field(i).type()));
        }
        return values;
    }

    /** Takes the published schema back if it does not hold for a commit that landed since the check. */
    private void confirm(SchemaStep step, @Nullable Snapshot seen) {
        if (step.obstacle().isEmpty() && step.retypes().isEmpty()) {
            return;
        }
        try {
            Intents.settle(store, context);
            TableState state = new TableState(
                    store, step.before(), store.snapshots().latest().orElse(null));
            if (Objects.equals(state.snapshot(), seen)
                    || olderFiles(step, state.liveFiles(context)).isEmpty()) {
                return;
            }
            // This refuses what may change only while the table is empty.
            NewSchemas.alter(step.before(), changes, true);
            check(step, state).stream().findFirst().ifPresent(misfit -> {
                throw refusal(misfit);
            });
        } catch (SkiffException e) {
            restore(step, e);
            throw e.code() == ErrorCode.CANCELLED || e.code() == ErrorCode.TIMEOUT ? e : overtaken(e.getMessage());
        }
    }

    private void restore(SchemaStep step, SkiffException cause) {
        TableSchema old = step.before();
        TableSchema again = new TableSchema(
                step.after().id() + 1,
                old.rowType(),
                step.after().highestFieldId(),
                old.partitionKeys(),
                old.primaryKeys(),
                old.options(),
                old.comment(),
                System.currentTimeMillis());
        if (!store.history().alter(step.after(), again)) {
            throw new SkiffException(
                    ErrorCode.COMMIT_UNKNOWN,
                    "The change to " + store.name() + " does not hold for rows that were committed meanwhile, and"
                            + " another ALTER has built on it. Change it back. " + cause.getMessage(),
                    cause);
        }
    }

    private SkiffException overtaken(@Nullable String reason) {
        return new SkiffException(
                ErrorCode.CONFLICT,
                "Another writer committed to " + store.name() + " meanwhile, and its definition stays as it was. "
                        + reason);
    }

    private SkiffException refusal(Misfit misfit) {
        return refusal(
                misfit,
                switch (misfit.demand().need()) {
                    case VALUES_FIT ->
                        ". Choose another type, or change those rows and compact the table: their old versions count too";
                    case NO_NULLS -> ". Update or delete those rows first";
                    case ONLY_LEVEL_0 -> ". Copy the rows to a new table";
                    default -> "";
                });
    }

    private SkiffException refusal(Misfit misfit, String remedy) {
        Demand demand = misfit.demand();
        return new SkiffException(
                ErrorCode.INVALID_DEFINITION,
                "The " + demand.subject() + " of " + store.name() + " cannot "
                        + (demand.need() == Demand.Need.NO_NULLS ? "become NOT NULL: " : "change: ") + misfit.reason()
                        + remedy);
    }
}
