package dev.skiff.storage.manifest;

import dev.skiff.storage.fs.Location;
import java.lang.ref.SoftReference;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The manifests and lists of one file system that were read or written. Their names are unique and their content never
 * changes, so an entry cannot go stale. The least recently used go first, and the collector may take any when the heap
 * runs short.
 */
public final class ManifestCache {
    private static final int SHARE_OF_HEAP = 8;
    private static final int MAX_FILES = 4096;

    private final long capacity;
    private final Map<Location, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private long used;

    private record Entry(SoftReference<Object> content, long bytes) {}

    public ManifestCache() {
        this(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP);
    }

    ManifestCache(long capacity) {
        this.capacity = capacity;
    }

    /** A larger file would push out even the lists that name it. */
    long largestEntry() {
        return capacity - capacity / 4;
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // A file's name decides what it holds.
    synchronized <T> @Nullable T get(Location file) {
        Entry entry = entries.get(file);
        return entry == null ? null : (T) entry.content().get();
    }

    synchronized void put(Location file, Object content, long bytes) {
        remove(file);
        if (bytes > largestEntry()) {
            return;
        }
        entries.put(file, new Entry(new SoftReference<>(content), bytes));
        used += bytes;
        Iterator<Entry> oldest = entries.values().iterator();
        while (used > capacity || entries.size() > MAX_FILES) {
            used -= oldest.next().bytes();
            oldest.remove();
        }
    }

    synchronized @Nullable Object take(Location file) {
        Object content = get(file);
        remove(file);
        return content;
    }

    synchronized void remove(Location file) {
        Entry removed = entries.remove(file);
        used -= removed == null ? 0 : removed.bytes();
    }
}
