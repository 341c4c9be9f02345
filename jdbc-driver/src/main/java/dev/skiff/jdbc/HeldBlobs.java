package dev.skiff.jdbc;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Keeps the temporary files of a connection's BLOB parameters, which vectors do not keep alive. A statement needs one while the
 * value is bound or in its batch, and a transaction until it ends.
 */
final class HeldBlobs {
    private final IdentityHashMap<Object, List<BlobSpool>> byStatement = new IdentityHashMap<>();
    private final List<BlobSpool> retired = new ArrayList<>();

    synchronized void hold(Object statement, BlobSpool spool) {
        byStatement.computeIfAbsent(statement, key -> new ArrayList<>()).add(spool);
    }

    /** The statement needs only these of its files from now on. */
    synchronized void retire(Object statement, List<BlobSpool> stillBound) {
        List<BlobSpool> held = byStatement.remove(statement);
        if (held != null) {
            retired.addAll(held);
            if (!stillBound.isEmpty()) {
                byStatement.put(statement, new ArrayList<>(stillBound));
            }
        }
    }

    /** Removes the temporary files that no statement needs. Only while no transaction has rows. */
    synchronized void release() {
        for (BlobSpool spool : retired) {
            if (byStatement.values().stream().noneMatch(held -> held.contains(spool))) {
                spool.close();
            }
        }
        retired.clear();
    }

    synchronized void releaseAll() {
        byStatement.values().forEach(retired::addAll);
        byStatement.clear();
        release();
    }
}
