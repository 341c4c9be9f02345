package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Attempt;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.Intent;
import dev.skiff.storage.snapshot.IntentStore;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotNotes;
import dev.skiff.storage.snapshot.SnapshotNotes.Share;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Commits the transactions on several tables as one: whole or not at all, and only if no table that was just read has changed.
 * {@link Intents} has the protocol.
 */
public final class JointCommit {
    private final List<TableTransaction> written;
    private final List<TableTransaction> read;
    private final TableHandle anyTable;
    private final IntentStore intents;
    private final TaskContext context;
    /** By table, the files that have been handed to the intent. */
    private final Map<String, Set<Location>> released = new HashMap<>();

    /** A table's snapshots, ready to follow the one that holds it. */
    private record Part(TableTransaction transaction, List<Attempt> attempts) {
        TableHandle store() {
            return transaction.workspace().untracked();
        }

        Intent.Part recorded() {
            Stream<Snapshot> hold =
                    Stream.of(Objects.requireNonNull(attempts.get(0).parent().snapshot()));
            return new Intent.Part(
                    store().name(),
                    store().paths().branch(),
                    Stream.concat(hold, attempts.stream().map(Attempt::snapshot))
                            .toList());
        }

        boolean hasLanded() {
            Snapshot first = attempts.get(0).snapshot();
            return store().snapshots().find(first.id()).equals(Optional.of(first));
        }

        Set<Location> release() {
            return transaction
                    .workspace()
                    .io()
                    .release(attempts.stream()
                            .flatMap(attempt -> attempt.files().stream())
                            .toList());
        }
    }

    private JointCommit(List<TableTransaction> written, List<TableTransaction> read, TaskContext context) {
        this.written = written;
        this.read = read;
        this.anyTable = written.get(0).workspace().untracked();
        // Each table that is written must have a place for the record, before any is held.
        written.forEach(transaction -> transaction.workspace().store().intents());
        this.intents = anyTable.intents();
        this.context = context;
    }

    /**
     * Commits the changes. The caller rolls all the transactions back afterwards, which ends them.
     *
     * @param checksReads whether the tables without changes count too
     */
    public static void run(List<TableTransaction> transactions, boolean checksReads, TaskContext context) {
        // All hold their tables in one order, so that no two wait for each other.
        List<TableTransaction> written = transactions.stream()
                .filter(TableTransaction::hasChanges)
                .sorted(Comparator.comparing(JointCommit::key))
                .toList();
        List<TableTransaction> read = transactions.stream()
                .filter(transaction -> checksReads
                        && !transaction.hasChanges()
                        && transaction.reads().any())
                .toList();
        if (written.size() > 1) {
            new JointCommit(written, read, context).commitSeveral();
        } else if (written.size() == 1 && !read.isEmpty()) {
            commitOne(written.get(0), read, context);
        } else {
            written.forEach(transaction -> transaction.commit(context));
        }
    }

    /** Under a catalog that records no transactions, the reads are checked before each try, but nothing holds their tables. */
    private static void commitOne(TableTransaction transaction, List<TableTransaction> read, TaskContext context) {
        JointSteps.getReady(transaction, context);
        Optional<TableState> committed =
                transaction.workspace().store().history().intents().isPresent()
                        ? new JointCommit(List.of(transaction), read, context).landAnnounced(transaction)
                        : transaction.land(() -> read.forEach(other -> JointSteps.checkReads(other, context)), context);
        committed.ifPresent(state -> transaction.afterCommit(state, context));
    }

    private Optional<TableState> landAnnounced(TableTransaction transaction) {
        UUID id = announce();
        try {
            return transaction.land(this::checkReads, context);
        } finally {
            tidy(() -> intents.withdraw(id));
        }
    }

    private void commitSeveral() {
        while (true) {
            written.forEach(transaction -> JointSteps.getReady(transaction, context));
            checkReads();
            UUID id = announce();
            List<Part> parts = List.of();
            try {
                parts = prepare(id);
            } finally {
                if (parts.isEmpty()) {
                    tidy(() -> intents.withdraw(id));
                }
            }
            if (!parts.isEmpty()) {
                decide(id, parts);
                finish(id, parts);
                return;
            }
        }
    }

    /** Holds the tables and prepares their snapshots; none if another writer has not let one be held. */
    private List<Part> prepare(UUID id) {
        Map<String, Long> holds = new LinkedHashMap<>();
        for (TableTransaction transaction : written) {
            holds.put(
                    key(transaction),
                    JointSteps.hold(transaction, new Share(id, false, Map.of()), context)
                                    .nextSnapshotId()
                            - 1);
        }
        checkReads();
        List<Part> parts = new ArrayList<>();
        for (TableTransaction transaction : written) {
            // The schema is read again: from here on, ALTER TABLE waits for the transaction.
            TableState held = TableState.latest(transaction.workspace().store());
            if (SnapshotNotes.shareOf(held.snapshot())
                    .filter(share -> share.transaction().equals(id))
                    .isEmpty()) {
                return List.of();
            }
            parts.add(new Part(transaction, JointSteps.prepareAfter(transaction, held, id, holds, context)));
        }
        boolean overtaken = parts.stream()
                .anyMatch(part -> part.store()
                        .snapshots()
                        .exists(part.attempts().get(0).snapshot().id()));
        return overtaken ? List.of() : parts;
    }

    /** The commit point. From then on the files belong to the intent. */
    private void decide(UUID id, List<Part> parts) {
        parts.forEach(part -> released.put(key(part.transaction()), part.release()));
        SkiffException failure = new SkiffException(
                ErrorCode.CONFLICT,
                "The commit held its tables for so long that another writer ended it. Nothing was changed; try again");
        Intent decision;
        try {
            decision = intents.decide(
                    new Intent(id, parts.stream().map(Part::recorded).toList()));
        } catch (SkiffException e) {
            failure = e;
            try {
                decision = intents.decide(Intent.abandoned(id));
                // The request may have gone through, and another writer have finished the transaction and removed its
                // record.
                if (parts.stream().anyMatch(Part::hasLanded)) {
                    return;
                }
            } catch (SkiffException again) {
                throw new SkiffException(
                        ErrorCode.COMMIT_UNKNOWN,
                        "The transaction may or may not have been committed, in all its tables alike. "
                                + e.getMessage(),
                        e);
            }
        }
        if (decision.isAbandoned()) {
            parts.forEach(this::reclaim);
            tidy(() -> intents.withdraw(id));
            throw failure;
        }
    }

    private void finish(UUID id, List<Part> parts) {
        List<Part> landed = new ArrayList<>();
        List<Part> overtaken = new ArrayList<>();
        try {
            for (Part part : parts) {
                (Intents.finish(part.store(), part.recorded()) == Intents.Fate.LANDED ? landed : overtaken).add(part);
            }
        } catch (SkiffException e) {
            throw new SkiffException(
                    ErrorCode.COMMIT_UNKNOWN,
                    "The transaction is recorded but not finished; the next statement that uses one of its tables finishes it. "
                            + e.getMessage(),
                    e);
        }
        tidy(() -> intents.forget(id));
        // Stopping now would do more harm than going on.
        TaskContext unstoppable = context.withCancellation(new Cancellation());
        for (int i = 0; i < overtaken.size(); i++) {
            Part part = overtaken.get(i);
            try {
                reclaim(part);
                part.transaction().commit(unstoppable);
            } catch (SkiffException e) {
                throw partlyCommitted(e, overtaken.subList(i, overtaken.size()));
            }
        }
        landed.forEach(
                part -> part.transaction().afterCommit(part.attempts().get(0).result(), unstoppable));
    }

    /** Never CONFLICT, which would invite running again what has partly landed. */
    private SkiffException partlyCommitted(SkiffException cause, List<Part> rest) {
        List<String> lost = rest.stream().map(part -> key(part.transaction())).toList();
        List<String> committed = written.stream()
                .map(JointCommit::key)
                .filter(table -> !lost.contains(table))
                .toList();
        return new SkiffException(
                ErrorCode.COMMIT_UNKNOWN,
                "The transaction was committed only in part, since another engine got in between. Committed: "
                        + committed + ". Failed: " + lost.get(0)
                        + (lost.size() > 1 ? ". Rolled back: " + lost.subList(1, lost.size()) : "") + ". The cause: "
                        + cause.getMessage(),
                cause);
    }

    private void reclaim(Part part) {
        part.transaction().workspace().io().reclaim(released.getOrDefault(key(part.transaction()), Set.of()));
    }

    private UUID announce() {
        return Intents.announce(
                anyTable,
                written.stream().map(JointCommit::key).toList(),
                read.stream().map(JointCommit::key).collect(Collectors.toSet()),
                context);
    }

    private void checkReads() {
        read.forEach(transaction -> JointSteps.checkReads(transaction, context));
    }

    /** A record that stays only delays other writers for some seconds. */
    private void tidy(Runnable removal) {
        try {
            removal.run();
        } catch (SkiffException e) {
            context.warn(e.getMessage() + ". A later commit will remove it");
        }
    }

    private static String key(TableTransaction transaction) {
        return transaction.workspace().store().key();
    }
}
