package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.LedgerEdition;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.LedgerStore.Listed;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotNotes;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Ledger} of a branch's snapshots. Other engines do not carry the property that names it forward, so:
 *
 * <ol>
 *   <li>It goes back to the last snapshot that has the property.
 *   <li>If that has expired, the oldest snapshot's {@code nextRowId} tells. A table without row tracking has no use for that field,
 *       but Paimon hands it on from each snapshot to the next, so Skiff puts the edition's mark there.
 *   <li>Where the field counts rows, or a writer has left it out, it takes the newest edition if that has its receipt.
 * </ol>
 *
 * It remembers its last answer, so that a commit which has lost a race reads only the new snapshots.
 */
public final class LedgerSearch {
    /** How Paimon and Skiff name the tag that they give a snapshot before they commit its rows again. */
    public static final String RESTORED_TAG = "rollback-to-as-latest-";

    private record Answer(Snapshot snapshot, Optional<LedgerEdition> edition) {}

    private @Nullable Answer last;

    /** The ledger of a committed state. It is refused if that cannot be known. */
    public static Ledger at(TableState state, TaskContext context) {
        return new LedgerSearch().ledgerAt(state, context);
    }

    public Ledger ledgerAt(TableState state, TaskContext context) {
        return editionAt(state, context)
                .map(new LedgerStore(state.store())::read)
                .orElse(Ledger.EMPTY);
    }

    public Optional<LedgerEdition> editionAt(TableState state, TaskContext context) {
        Snapshot snapshot = state.snapshot();
        if (snapshot == null) {
            return Optional.empty();
        }
        Answer answer = known(snapshot).orElseGet(() -> new Answer(snapshot, walkBack(state, snapshot, context)));
        last = answer;
        return answer.edition();
    }

    private Optional<Answer> known(Snapshot snapshot) {
        return LedgerEdition.of(snapshot)
                .map(edition -> new Answer(snapshot, Optional.of(edition)))
                .or(() -> Optional.ofNullable(last)
                        .filter(answer -> answer.snapshot().equals(snapshot)));
    }

    private Optional<LedgerEdition> walkBack(TableState state, Snapshot newest, TaskContext context) {
        List<Listed> editions = new LedgerStore(state.store()).list();
        for (Snapshot snapshot = newest; ; ) {
            context.checkCancelled();
            long id = snapshot.id();
            List<Listed> earlier = editions.stream()
                    .filter(listed -> listed.edition().snapshotId() < id)
                    .toList();
            if (earlier.isEmpty()) {
                return Optional.empty();
            }
            Optional<Snapshot> previous = restoredBy(state, snapshot, context)
                    .or(() -> state.store().snapshots().find(id - 1));
            if (previous.isEmpty()) {
                return beforeHistory(state, snapshot, earlier);
            }
            snapshot = previous.get();
            Optional<Answer> answer = known(snapshot);
            if (answer.isPresent()) {
                return answer.get().edition();
            }
        }
    }

    /** The earlier snapshot whose rows Paimon's {@code rollback_to_as_latest} has committed again as this one. */
    private static Optional<Snapshot> restoredBy(TableState state, Snapshot snapshot, TaskContext context) {
        if (snapshot.commitKind() != CommitKind.OVERWRITE
                || snapshot.operation() != null
                || SnapshotNotes.of(snapshot).isPresent()) {
            return Optional.empty();
        }
        return state.store().tags().all().stream()
                .map(Tag::snapshot)
                .filter(tagged -> tagged.id() < snapshot.id()
                        && tagged.totalRecordCount() == snapshot.totalRecordCount()
                        && tagged.properties().equals(snapshot.properties())
                        && files(state, tagged, context).equals(files(state, snapshot, context)))
                .reduce((one, other) -> one.id() > other.id() ? one : other);
    }

    private static Set<ManifestEntry.Identity> files(TableState state, Snapshot snapshot, TaskContext context) {
        return new TableState(state.store(), state.schema(), snapshot)
                .liveFiles(context).stream().map(ManifestEntry::identity).collect(Collectors.toSet());
    }

    /** The edition that the oldest snapshot has inherited, among those for earlier snapshots. */
    private static Optional<LedgerEdition> beforeHistory(TableState state, Snapshot oldest, List<Listed> earlier) {
        TableHandle table = state.store();
        LedgerStore store = new LedgerStore(table);
        Long mark = RowTracking.isOn(state.schema()) ? null : oldest.nextRowId();
        List<Listed> landed = earlier.stream()
                .filter(listed -> listed.hasReceipt() && store.isOwn(listed.edition()))
                .toList();
        if (mark != null && mark == 0 && landed.isEmpty()) {
            return Optional.empty();
        }
        List<Listed> fitting = mark == null
                ? landed.stream().filter(earlier.get(0)::equals).toList()
                : earlier.stream()
                        .filter(listed -> listed.edition().mark() == mark)
                        .toList();
        if (fitting.size() > 1) {
            fitting = fitting.stream().filter(landed::contains).toList();
        }
        if (fitting.size() != 1 || mayBeUndone(table, fitting.get(0), oldest)) {
            throw unknown(table, earlier);
        }
        return Optional.of(fitting.get(0).edition());
    }

    /** Paimon's {@code rollback_to_as_latest} keeps the mark, but its tag gives it away. */
    private static boolean mayBeUndone(TableHandle table, Listed listed, Snapshot oldest) {
        return table.tags().names().stream()
                .filter(name -> name.startsWith(RESTORED_TAG))
                .filter(name -> table.tags()
                        .find(name)
                        .filter(tag -> tag.snapshot().id() < listed.edition().snapshotId())
                        .isPresent())
                .flatMap(name -> table.io().status(table.paths().tags().file(name)).stream())
                .anyMatch(tag ->
                        tag.modifiedMillis() > listed.modifiedMillis() && tag.modifiedMillis() <= oldest.timeMillis());
    }

    private static SkiffException unknown(TableHandle table, List<Listed> earlier) {
        List<Long> ids = earlier.stream()
                .map(listed -> listed.edition().snapshotId())
                .distinct()
                .limit(5)
                .toList();
        return new SkiffException(
                ErrorCode.UNKNOWN_OBJECT,
                "Cannot tell which loaded files and consumers' positions " + table.key() + " has: the snapshots that"
                        + " would tell have expired, and the last commits that changed them, as the snapshots " + ids
                        + ", may have failed or been rolled back. Find the last one whose rows the table has, and CALL"
                        + " sys.reset_ledger('" + table.key().replace("'", "''")
                        + "', <its snapshot id, or 0 for none>)");
    }
}
