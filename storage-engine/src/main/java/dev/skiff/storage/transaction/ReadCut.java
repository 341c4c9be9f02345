package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotNotes;
import dev.skiff.storage.snapshot.SnapshotNotes.Share;
import dev.skiff.storage.snapshot.TableHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots at which one transaction reads its tables. They are chosen one after the other, so a transaction over several
 * tables can commit in between; the later table is then read as it was before that.
 */
public final class ReadCut {
    /** How far the clocks of a warehouse's writers may be apart. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    private final Map<String, Pin> pins = new HashMap<>();
    /** The shared transactions that came after the snapshot of one of the tables. */
    private final List<Share> unseen = new ArrayList<>();

    private final long startMillis = System.currentTimeMillis();

    /** A table's chosen state, and how far its later snapshots have been looked through. */
    private record Pin(TableState state, @Nullable Snapshot searched) {}

    /** The state to read, given the table's latest. It throws CONFLICT if none goes with the states chosen before. */
    public TableState choose(TableState latest) {
        pins.remove(latest.store().key());
        TableState chosen = latest;
        boolean anyHeld = pins.values().stream()
                .anyMatch(pin -> SnapshotNotes.shareOf(pin.searched())
                        .filter(share -> !share.last())
                        .isPresent());
        if (!pins.isEmpty()
                && (anyHeld
                        || !unseen.isEmpty()
                        || SnapshotNotes.lastSharedMillis(latest.snapshot()) > startMillis - CLOCK_SKEW.toMillis())) {
            pins.replaceAll(
                    (table, pin) -> new Pin(pin.state(), search(pin.state().store(), pin.searched(), unseen::add)));
            chosen = withoutUnseen(latest);
        }
        pins.put(latest.store().key(), new Pin(chosen, chosen.snapshot()));
        return chosen;
    }

    public void forget(TableHandle table) {
        pins.remove(table.key());
    }

    private TableState withoutUnseen(TableState latest) {
        TableHandle store = latest.store();
        long newest = latest.nextSnapshotId() - 1;
        Share first = unseen.stream()
                .filter(share -> share.holds().getOrDefault(store.key(), newest) < newest)
                .min(Comparator.comparingLong(share -> share.holds().getOrDefault(store.key(), newest)))
                .orElse(null);
        if (first == null) {
            return latest;
        }
        Snapshot before = store.snapshots()
                .find(first.holds().getOrDefault(store.key(), newest))
                .filter(hold ->
                        SnapshotNotes.shareOf(hold).map(Share::transaction).equals(Optional.of(first.transaction())))
                .filter(hold -> !CarriedSchema.isReplacedSince(store, latest.snapshot(), hold.schemaId()))
                .orElseThrow(() -> noState(store));
        search(
                store,
                before,
                share -> share.holds().forEach((table, hold) -> {
                    Pin pin = pins.get(table);
                    if (pin != null && pin.state().nextSnapshotId() > hold + 1) {
                        throw noState(store);
                    }
                }));
        return new TableState(store, latest.schema(), before);
    }

    /** Reports the shared transactions after a snapshot, and returns the last snapshot. */
    private static @Nullable Snapshot search(TableHandle store, @Nullable Snapshot from, Consumer<Share> found) {
        Snapshot last = from;
        Optional<Snapshot> next =
                from == null ? store.snapshots().find(Snapshot.FIRST_ID) : Intents.successor(store, from);
        while (next.isPresent()) {
            last = next.get();
            SnapshotNotes.shareOf(last)
                    .filter(share -> !share.holds().isEmpty())
                    .ifPresent(found);
            next = Intents.successor(store, last);
        }
        return last;
    }

    private static SkiffException noState(TableHandle store) {
        return new SkiffException(
                ErrorCode.CONFLICT,
                "Cannot read " + store.name()
                        + ": another transaction has changed it together with a table that this one read before that; try again");
    }
}
