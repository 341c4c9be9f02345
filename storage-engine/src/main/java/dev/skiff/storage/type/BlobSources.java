package dev.skiff.storage.type;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Numbers the sources of BLOBs, because a vector holds only bytes. A number is not used twice, and keeps no source alive. */
final class BlobSources {
    /** A number starts with the source's identity hash, by which it is found again. */
    private static final NavigableMap<Long, Entry> ENTRIES = new TreeMap<>();

    private static final ReferenceQueue<BlobSource> COLLECTED = new ReferenceQueue<>();
    private static final long LOW_HALF = 0xFFFF_FFFFL;
    private static long issued;

    private BlobSources() {}

    static synchronized long numberOf(BlobSource source) {
        long first = (long) System.identityHashCode(source) << Integer.SIZE;
        for (Entry entry : ENTRIES.subMap(first, true, first + LOW_HALF, true).values()) {
            if (entry.refersTo(source)) {
                return entry.number;
            }
        }
        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            ENTRIES.remove(((Entry) gone).number);
        }
        long number = first + (issued++ & LOW_HALF);
        ENTRIES.put(number, new Entry(source, number));
        return number;
    }

    static synchronized BlobSource byNumber(long number) {
        Entry entry = ENTRIES.get(number);
        BlobSource source = entry == null ? null : entry.get();
        if (source == null) {
            throw new SkiffException(ErrorCode.IO_ERROR, "A BLOB cannot be read: what it came from has been closed");
        }
        return source;
    }

    private static final class Entry extends WeakReference<BlobSource> {
        private final long number;

        Entry(BlobSource source, long number) {
            super(source, COLLECTED);
            this.number = number;
        }
    }
}
