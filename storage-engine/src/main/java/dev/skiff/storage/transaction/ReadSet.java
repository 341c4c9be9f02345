package dev.skiff.storage.transaction;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.scan.TableState;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The predicates of a transaction's scans. Any thread may add one. */
final class ReadSet {
    /** Past this many, the whole table counts as read. */
    private static final int MOST_SCANS = 1024;

    private final Set<Predicate> scans = new HashSet<>();

    private @Nullable Draft observedDraft;
    private @Nullable TableState observed;

    /** The draft's state, whose scans are added here. It stays the same object, so that statements can keep what they know of it. */
    @SuppressWarnings("ReferenceEquality")
    TableState observe(Draft draft) {
        if (observed == null || draft != observedDraft) {
            observed = draft.state().observedBy(this::add);
            observedDraft = draft;
        }
        return observed;
    }

    synchronized void add(Predicate scan) {
        if (scans.contains(Predicate.always())) {
            return;
        }
        scans.add(scan);
        if (scans.size() > MOST_SCANS) {
            scans.clear();
            scans.add(Predicate.always());
        }
    }

    synchronized List<Predicate> scans() {
        return List.copyOf(scans);
    }
}
