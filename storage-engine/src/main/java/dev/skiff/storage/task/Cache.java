package dev.skiff.storage.task;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.lang.ref.SoftReference;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Values that can be worked out again, within one limit of bytes. The least recently used go first, and the collector
 * may take any when the heap runs short. Any thread may use it.
 */
public final class Cache {
    /** About what a key and its place in the map take. */
    private static final long ENTRY_BYTES = 400;

    /** The load that a thread waits for may hang on another connection's request, and waiting ignores cancellation. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final long limit;
    private final Map<Key<?>, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final Set<Key<?>> loading = new HashSet<>();
    private long used;

    /** Names a value, and gives its type. Keys that are equal must stand for the same value. */
    public interface Key<V> {}

    private record Entry(SoftReference<Object> value, long bytes) {}

    public Cache(long limit) {
        this.limit = limit;
    }

    /** A tenth of the heap. */
    public static Cache shareOfHeap() {
        return new Cache(Runtime.getRuntime().maxMemory() / 10);
    }

    /** A larger value is not kept, since it would push out nearly all others. */
    public long largestEntry() {
        return limit - limit / 4;
    }

    public synchronized long used() {
        return used;
    }

    /**
     * The value, loaded now unless it is kept. Of the threads that want it at once one loads it, and the others wait.
     * A failure is never shared: the next thread tries for itself.
     */
    public <V> V get(Key<V> key, Supplier<V> loader, ToLongFunction<V> heapBytes) {
        boolean first;
        synchronized (this) {
            V kept = findOnceLoaded(key);
            if (kept != null) {
                return kept;
            }
            first = loading.add(key);
        }
        try {
            V value = loader.get();
            put(key, value, heapBytes.applyAsLong(value));
            return value;
        } finally {
            if (first) {
                endLoad(key);
            }
        }
    }

    @SuppressWarnings("unchecked") // Only put() adds values, and those have their key's type.
    public synchronized <V> @Nullable V find(Key<V> key) {
        Entry entry = entries.get(key);
        return entry == null ? null : (V) entry.value().get();
    }

    public synchronized <V> void put(Key<V> key, V value, long heapBytes) {
        remove(key);
        if (heapBytes > largestEntry()) {
            return;
        }
        Entry entry = new Entry(new SoftReference<>(value), ENTRY_BYTES + heapBytes);
        entries.put(key, entry);
        used += entry.bytes();
        for (Iterator<Entry> oldest = entries.values().iterator(); used > limit; oldest.remove()) {
            used -= oldest.next().bytes();
        }
    }

    /** Takes a value out, so that no other thread gets it. */
    public synchronized <V> @Nullable V take(Key<V> key) {
        V value = find(key);
        remove(key);
        return value;
    }

    public synchronized void remove(Key<?> key) {
        Entry removed = entries.remove(key);
        used -= removed == null ? 0 : removed.bytes();
    }

    synchronized void clear() {
        entries.clear();
        used = 0;
    }

    private synchronized <V> @Nullable V findOnceLoaded(Key<V> key) {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        V kept = find(key);
        while (kept == null && loading.contains(key) && deadline - System.nanoTime() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SkiffException(ErrorCode.CANCELLED, "The statement was interrupted", e);
            }
            kept = find(key);
        }
        return kept;
    }

    private synchronized void endLoad(Key<?> key) {
        loading.remove(key);
        notifyAll();
    }
}
