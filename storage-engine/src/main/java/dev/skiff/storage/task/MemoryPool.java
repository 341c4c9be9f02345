package dev.skiff.storage.task;

import org.jspecify.annotations.Nullable;

/**
 * A number of bytes that buffers and operators share. One that cannot reserve more spills or flushes what it holds.
 * Pools form a tree, of the engine, sessions and statements, and what a pool uses counts in each one above it.
 */
public final class MemoryPool {
    private final @Nullable MemoryPool parent;
    private final MemoryPool root;
    private final Runnable onShortage;

    /** Whether the limit is a fair share, which may be passed while memory is plentiful. */
    private final boolean isShare;

    // These change under the root's lock.
    private volatile long limit;
    private volatile long used;
    private long floor;
    private boolean detached;

    public MemoryPool(long limit) {
        this(limit, () -> {});
    }

    /** @param onShortage runs, without a lock, after a reservation was refused while memory was scarce */
    MemoryPool(long limit, Runnable onShortage) {
        this.limit = limit;
        this.onShortage = onShortage;
        parent = null;
        root = this;
        isShare = false;
    }

    private MemoryPool(MemoryPool parent, long limit, boolean isShare) {
        this.parent = parent;
        this.limit = Math.min(limit, parent.limit);
        this.isShare = isShare;
        root = parent.root;
        onShortage = parent.onShortage;
    }

    /** A pool within this one. */
    public MemoryPool newPart(long partLimit) {
        return new MemoryPool(this, partLimit, false);
    }

    /** A statement's pool within this one. */
    MemoryPool newShare() {
        return new MemoryPool(this, limit, true);
    }

    /** What holders size their buffers by. A statement's falls when others start, and rises when they end. */
    public long limit() {
        return limit;
    }

    public long used() {
        return used;
    }

    /** The pool for what outlives the statement, such as the rows of a transaction. */
    public MemoryPool lasting() {
        return isShare && parent != null ? parent : this;
    }

    public Reservation newReservation() {
        return new Reservation();
    }

    void setShare(long bytes) {
        limit = Math.min(bytes, lasting().limit);
    }

    /** Takes so much from the pools above whether it is used or not, so that reservations within it are never refused. */
    void setFloor(long bytes) {
        synchronized (root) {
            update(used, bytes, detached);
        }
    }

    /** Gives back all that it holds. What a late thread reserves in it afterwards counts nowhere. */
    void detach() {
        synchronized (root) {
            update(used, floor, true);
        }
    }

    private boolean tryAdd(long bytes) {
        boolean scarce;
        synchronized (root) {
            if (bytes <= 0 || allows(bytes)) {
                add(bytes);
                return true;
            }
            scarce = !isPlentiful(bytes);
        }
        if (scarce) {
            onShortage.run();
        }
        return false;
    }

    private boolean allows(long growth) {
        long total = used + growth;
        if (total <= floor) {
            return true;
        }
        return (total <= limit || (isShare && isPlentiful(growth)))
                && (parent == null || parent.allows(total - Math.max(used, floor)));
    }

    private boolean isPlentiful(long growth) {
        return root.used + growth <= root.limit / 4 * 3;
    }

    private void add(long bytes) {
        synchronized (root) {
            update(used + bytes, floor, detached);
        }
    }

    private void update(long newUsed, long newFloor, boolean newDetached) {
        long before = charge();
        used = newUsed;
        floor = newFloor;
        detached = newDetached;
        if (parent != null) {
            parent.add(charge() - before);
        }
    }

    private long charge() {
        return detached ? 0 : Math.max(used, floor);
    }

    /** The part of the pool that one holder has. Closing gives it back; the reservation may be used again. */
    public final class Reservation implements AutoCloseable {
        private long bytes;

        private Reservation() {}

        public synchronized long bytes() {
            return bytes;
        }

        /** Sets this holder's total if the pool allows that, and otherwise changes nothing. Shrinking always works. */
        public synchronized boolean tryResize(long total) {
            boolean granted = total == bytes || tryAdd(total - bytes);
            bytes = granted ? total : bytes;
            return granted;
        }

        public synchronized boolean tryGrow(long more) {
            return tryResize(bytes + more);
        }

        /** Sets this holder's total even past the limit, for the least memory without which it could not go on. */
        public synchronized void resize(long total) {
            if (total != bytes) {
                add(total - bytes);
                bytes = total;
            }
        }

        @Override
        public void close() {
            resize(0);
        }
    }
}
