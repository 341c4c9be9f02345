package dev.skiff.storage.transaction;

import dev.skiff.storage.predicate.Predicate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The predicates of a transaction's scans. Any thread may add one. */
final class ReadSet {
    /** Past this many, the whole table counts as read. */
    private static final int MOST_SCANS = 1024;

    private final Set<Predicate> scans = new HashSet<>();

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
