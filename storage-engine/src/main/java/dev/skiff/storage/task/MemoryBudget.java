package dev.skiff.storage.task;

import java.util.concurrent.atomic.AtomicLong;

/** A number of bytes that buffers and operators share. One that cannot reserve more spills or flushes what it holds. */
public final class MemoryBudget {
    private final long limit;
    private final AtomicLong used = new AtomicLong();

    public MemoryBudget(long limit) {
        this.limit = limit;
    }

    /** Two fifths of the heap: the rest is for batches in flight, the collector, and the program that we are a guest in. */
    public static MemoryBudget shareOfHeap() {
        return new MemoryBudget(Runtime.getRuntime().maxMemory() / 5 * 2);
    }

    public long limit() {
        return limit;
    }

    public long used() {
        return used.get();
    }

    public Reservation newReservation() {
        return new Reservation();
    }

    /** The part of the budget that one holder has. Closing gives it back; the reservation may be used again. */
    public final class Reservation implements AutoCloseable {
        private long bytes;

        private Reservation() {}

        public synchronized long bytes() {
            return bytes;
        }

        /** Sets this holder's total if the budget allows that, and otherwise changes nothing. Shrinking always works. */
        public synchronized boolean tryResize(long total) {
            long growth = total - bytes;
            if (used.addAndGet(growth) > limit && growth > 0) {
                used.addAndGet(-growth);
                return false;
            }
            bytes = total;
            return true;
        }

        public synchronized boolean tryGrow(long more) {
            return tryResize(bytes + more);
        }

        /** Sets this holder's total even past the limit, for the least memory without which it could not go on. */
        public synchronized void resize(long total) {
            used.addAndGet(total - bytes);
            bytes = total;
        }

        @Override
        public void close() {
            resize(0);
        }
    }
}
