package dev.skiff.storage.maintain;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Committer;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.commit.LedgerSearch;
import dev.skiff.storage.commit.Succession;
import dev.skiff.storage.commit.Successor;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.file.TrackingFileIo;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a table the rows, the schema and the tags of one of its branches, in one step, and removes nothing.
 *
 * <p>A table that has not changed since the branch left it takes the branch's snapshots as they are. Any other is
 * overwritten. Then each state that the branch has tagged gets a snapshot of the table's too, because Paimon's upkeep takes
 * tags and snapshots for one line in the order of their ids, and would delete live files for a tag that is not on it.
 */
public final class FastForward {
    /** After so many lost races it makes the other writers wait. */
    private static final int OPEN_RACES = 2;

    private final TrackingFileIo io;
    private final TableHandle target;
    private final TableHandle source;
    private final TaskContext context;
    private final Committer committer;
    private final FileGraft files;

    /** The branch as it was when the work began. */
    private final List<Tag> tags;

    private final List<Snapshot> history;
    private final List<TableSchema> wanted;

    /** The names of the target's tags, and the branch's tagged states that the target has too. */
    private final Set<String> takenNames;

    private final Set<Snapshot> shared;

    /** The target's snapshots that show a state of the branch, by that state. */
    private final Map<Snapshot, Snapshot> counterparts = new HashMap<>();

    private FastForward(TableHandle target, TableHandle source, TaskContext context) {
        this.io = new TrackingFileIo(target.io());
        this.target = target.withIo(io);
        this.source = source;
        this.context = context;
        this.committer = new Committer(this.target, io, context);
        this.tags = source.tags().all();
        long headId = source.snapshots().latest().map(Snapshot::id).orElse(0L);
        this.history = source.snapshots().all().stream()
                .filter(snapshot -> snapshot.id() <= headId)
                .toList();
        this.wanted = source.schemas().all();
        this.takenNames = Set.copyOf(target.tags().names());
        this.shared = heldBy(target, tags.stream().map(Tag::snapshot).toList());
        this.files = new FileGraft(this.target, wantedSchema(), context);
    }

    /** If it is interrupted, the table has the old rows or the new, and running it again brings the tags that are missing. */
    public static void run(TableHandle target, String branch, TaskContext context) {
        if (target.history().revisions().isEmpty() && !target.history().takesSchemaFiles()) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot fast-forward " + target.name() + ": only its catalog may change its schema");
        }
        TableHandle source = target.existingBranch(branch);
        if (source.paths().isMain() || branch.equals(target.paths().branch())) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "Cannot fast-forward to the branch '" + branch + "'");
        }
        Intents.settle(source, context);
        FastForward work = new FastForward(target, source, context);
        try {
            work.run();
        } finally {
            work.io.discard(work.io.unpublished(), context::warn);
        }
    }

    private void run() {
        if (history.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "The branch '" + source.paths().branch() + "' has no snapshot to fast-forward to");
        }
        Features.checkWritable(wantedSchema());
        Features.checkStoredOptions(wantedSchema(), target.paths().branch());
        boolean done = false;
        for (int lost = 0; !done; lost++) {
            counterparts.clear();
            boolean holds = lost >= OPEN_RACES && target.history().intents().isPresent();
            done = holds
                    ? Succession.holding(target, io, context, held -> attempt(held, true))
                    : committer.onLatest(latest -> attempt(latest, false));
        }
        for (Tag tag : tags) {
            Snapshot snapshot = counterparts.get(tag.snapshot());
            boolean copied = snapshot != null
                    && (target.tags().publish(new Tag(tag.name(), snapshot, tag.createTime(), tag.timeRetained()))
                            || target.tags().byName(tag.name()).snapshot().equals(snapshot));
            if (!copied) {
                context.warn("The tag '" + tag.name() + "' of the branch was not copied: "
                        + (snapshot == null && !takenNames.contains(tag.name())
                                ? "the catalog takes only its latest state"
                                : "the table has one of that name"));
            }
        }
    }

    /** Returns false if another writer was first. */
    private boolean attempt(TableState latest, boolean holding) {
        Features.checkWritable(latest.schema());
        StreamingJobs.at(target, latest.snapshot(), context)
                .refuseIfRunning("fast-forward", "the job would go on from files that the table no longer has");
        List<TableSchema> own = target.schemas().all();
        Snapshot head = history.get(history.size() - 1);
        List<Snapshot> ahead = history.stream()
                .filter(snapshot -> snapshot.id() >= latest.nextSnapshotId())
                .toList();
        boolean unchanged = (latest.snapshot() == null || history.contains(latest.snapshot()))
                && ahead.size() == head.id() - latest.nextSnapshotId() + 1
                && own.equals(wanted.subList(0, Math.min(own.size(), wanted.size())));
        if (target.history().revisions().isPresent()) {
            return attemptAtServer(latest, new SchemaGraft(own, wanted), head, unchanged);
        }
        // The branch's jobs would be taken for the table's, and a replaced schema must not show before its rows.
        if (unchanged
                && ahead.stream().noneMatch(CarriedSchema::isCarriedBy)
                && StreamingJobs.at(source, head, context).unfinished().isEmpty()) {
            publishSchemas(wanted.subList(own.size(), wanted.size()));
            return adopt(latest, ahead);
        }
        checkGraft(latest.schema(), wantedSchema());
        return graft(latest, new SchemaGraft(own, wanted), head, holding);
    }

    /** A server's own fast-forward removes what the table has done meanwhile, so a commit does the work wherever one can. */
    private boolean attemptAtServer(TableState latest, SchemaGraft schemas, Snapshot head, boolean unchanged) {
        Snapshot before = latest.snapshot();
        Optional<SkiffException> refusal = ServedRevisions.againstFastForward(target, source, history.get(0));
        if (before != null
                && schemas.hidden().isEmpty()
                && schemas.current().id() == latest.schema().id()
                && (!unchanged || refusal.isPresent())) {
            checkGraft(latest.schema(), wantedSchema());
            shared.forEach(state -> counterparts.put(state, state));
            files.startAt(latest);
            Commit commit = new Commit(CommitKind.OVERWRITE, files.moveTo(stateOf(head), schemas));
            Optional<Snapshot> after = whileHeld(List.of(head), () -> commitOn(before, commit));
            after.ifPresent(shown -> noteGraft(head, before, shown));
            return after.isPresent();
        }
        if (refusal.isPresent()) {
            throw refusal.get();
        }
        context.checkCancelled();
        target.history().revisions().orElseThrow().fastForward(source.paths().branch());
        tags.forEach(tag -> counterparts.put(tag.snapshot(), tag.snapshot()));
        if (before != null && !history.contains(before)) {
            context.warn("The catalog has removed the snapshots that " + target.name() + " had and its branch had not");
        }
        return true;
    }

    private boolean adopt(TableState latest, List<Snapshot> ahead) {
        tags.forEach(tag -> counterparts.put(tag.snapshot(), tag.snapshot()));
        if (ahead.isEmpty()) {
            // An interrupted run may have left a gap.
            List<Long> ids = target.snapshots().ids();
            history.stream()
                    .filter(snapshot -> snapshot.id() > ids.get(0) && !ids.contains(snapshot.id()))
                    .forEach(target.files().snapshots()::store);
            return true;
        }
        Succession succession = new Succession(latest, io, context);
        ahead.forEach(succession::add);
        return whileHeld(ahead.subList(0, 1), () -> succession.publish(this::keepDisplaced));
    }

    private void checkGraft(TableSchema own, TableSchema branch) {
        String problem = null;
        if (!branch.partitionType().types().equals(own.partitionType().types())
                || !branch.partitionKeys().equals(own.partitionKeys())) {
            problem = "it has other partition columns. Copy its rows with CREATE OR REPLACE TABLE ... AS SELECT";
        } else if (RowTracking.isOn(branch) || RowTracking.isOn(own)) {
            problem = "the two have gone different ways, and with '" + RowTracking.OPTION
                    + "' each has numbered its own rows. Copy them with INSERT OVERWRITE";
        } else if (branch.options().flag("sequence.snapshot-ordering")) {
            problem =
                    "the two have gone different ways, and with 'sequence.snapshot-ordering' its rows are ordered by its own"
                            + " snapshots. Copy them with INSERT OVERWRITE";
        }
        if (problem != null) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot fast-forward " + target.name() + " to the branch '"
                            + source.paths().branch() + "': " + problem);
        }
    }

    private boolean graft(TableState latest, SchemaGraft schemas, Snapshot head, boolean holding) {
        List<Snapshot> tagged = taggedStates(head);
        publishSchemas(schemas.hidden());
        files.startAt(latest);
        Succession succession = new Succession(latest, io, context);
        for (Snapshot state : tagged) {
            Commit commit =
                    new Commit(CommitKind.OVERWRITE, files.moveTo(stateOf(state), schemas)).withLedger(ledgerOf(state));
            counterparts.put(state, succession.add(commit, schemas.of(state.schemaId())));
        }
        TableSchema schema = schemas.current();
        Ledger ledger = ledgerOf(head);
        boolean hasLedger = ledger == null || (tagged.isEmpty() && ledger.equals(LedgerSearch.at(latest, context)));
        Commit last = new Commit(
                        CommitKind.OVERWRITE,
                        files.moveTo(stateOf(head), schemas),
                        schema.id() == latest.schema().id() ? null : new Successor(schema, true))
                .withLedger(hasLedger ? null : ledger);
        Snapshot before = latest.snapshot();
        Snapshot after = whileHeld(
                        Stream.concat(tagged.stream(), Stream.of(head)).toList(), () -> {
                            if (tagged.isEmpty() && before != null && !holding) {
                                return commitOn(before, last);
                            }
                            Snapshot prepared = succession.add(last, schema);
                            return succession.publish(this::keepDisplaced)
                                    ? Optional.of(prepared)
                                    : Optional.<Snapshot>empty();
                        })
                .orElse(null);
        if (after == null) {
            return false;
        }
        noteGraft(head, before, after);
        return true;
    }

    private void noteGraft(Snapshot head, @Nullable Snapshot before, Snapshot after) {
        counterparts.putIfAbsent(head, after);
        if (before != null && !before.equals(after)) {
            context.warn("The branch '" + source.paths().branch() + "' does not lead on from " + target.name()
                    + ", so snapshot " + after.id() + " has replaced the table's rows. Until it expires, VERSION AS OF "
                    + before.id() + " shows what the table had, and its tags stay");
        }
    }

    /** The branch's tagged states that need a snapshot of their own, oldest first. */
    private List<Snapshot> taggedStates(Snapshot head) {
        Set<Snapshot> states = new HashSet<>();
        for (Tag tag : tags) {
            Snapshot state = tag.snapshot();
            if (shared.contains(state)) {
                counterparts.put(state, state);
            } else if (!takenNames.contains(tag.name())
                    && !(state.equals(head)
                            && state.schemaId() == wantedSchema().id())) {
                states.add(state);
            }
        }
        return states.stream().sorted(Comparator.comparingLong(Snapshot::id)).toList();
    }

    /** Publishes what stands on states of the branch, whose files are safe only for as long as that holds them. */
    private <T> T whileHeld(List<Snapshot> states, Supplier<T> publication) {
        BooleanSupplier held = () -> heldBy(source, states).containsAll(states);
        String event = "Snapshots of the branch '" + source.paths().branch() + "' were removed during the fast-forward";
        if (!held.getAsBoolean()) {
            throw new SkiffException(ErrorCode.CONFLICT, event + ". Nothing was changed; run it again");
        }
        T result = publication.get();
        if (!held.getAsBoolean()) {
            context.warn(event + ", and files that " + target.name() + " needs may have gone with them: run it again");
        }
        return result;
    }

    /** Those of the states that the branch has as snapshots or tags. */
    private static Set<Snapshot> heldBy(TableHandle branch, List<Snapshot> states) {
        Set<Snapshot> held = new HashSet<>(states);
        Set<Snapshot> missing = new HashSet<>(states);
        missing.removeIf(state -> branch.snapshots().find(state.id()).equals(Optional.of(state)));
        if (!missing.isEmpty()) {
            branch.tags().all().forEach(tag -> missing.remove(tag.snapshot()));
        }
        held.removeAll(missing);
        return held;
    }

    /** The snapshot that shows the commit; none if the parent is no longer the latest. */
    private Optional<Snapshot> commitOn(Snapshot parent, Commit commit) {
        boolean[] overtaken = {false};
        Optional<TableState> committed = committer.commit(latest -> {
            overtaken[0] = !parent.equals(latest.snapshot())
                    || (commit.successor() != null
                            && latest.schema().id()
                                    >= commit.successor().schema().id());
            return overtaken[0] ? Commit.NOTHING : commit;
        });
        return Optional.of(committed.map(TableState::snapshot).orElse(parent))
                .filter(shown -> !overtaken[0] && (commit.successor() == null || CarriedSchema.confirm(target, shown)));
    }

    private TableSchema wantedSchema() {
        return wanted.get(wanted.size() - 1);
    }

    /** Null if no branch of the table has one. */
    private @Nullable Ledger ledgerOf(Snapshot state) {
        return new LedgerStore(source).isUsed() ? LedgerSearch.at(stateOf(state), context) : null;
    }

    private TableState stateOf(Snapshot snapshot) {
        return new TableState(source, source.schemas().byId(snapshot.schemaId()), snapshot);
    }

    /** The last first, since that is the one that readers see. */
    private void publishSchemas(List<TableSchema> schemas) {
        for (int i = schemas.size() - 1; i >= 0; i--) {
            if (!target.files().schemas().publish(schemas.get(i))) {
                throw new SkiffException(
                        ErrorCode.CONFLICT,
                        "Another writer altered " + target.name() + " during the fast-forward: run it again");
            }
        }
    }

    /** A commit that came at the same instant is overwritten like those before it, and so must stay in reach. */
    private void keepDisplaced(Snapshot snapshot) {
        String name = "before-fast-forward-" + UUID.randomUUID();
        target.tags().publish(new Tag(name, snapshot, null, null));
        context.warn("Another writer committed to " + target.name() + " during the fast-forward. The tag '" + name
                + "' shows the table as that left it");
    }
}
