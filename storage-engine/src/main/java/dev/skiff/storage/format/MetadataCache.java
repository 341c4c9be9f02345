package dev.skiff.storage.format;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import java.lang.ref.WeakReference;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** What was parsed of the files that were opened last. A table's data files never change, so an entry cannot go stale. */
public final class MetadataCache<T> {
    private static final long MAX_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

    private final Function<MeteredInput, T> parser;
    private final ToLongFunction<T> heapBytes;
    private final Map<Key, Entry<T>> entries = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    private record Key(int ioIdentity, Location file, long size) {}

    /** Two file systems may know different files by one name. The cache must not keep a closed one alive. */
    private record Entry<T>(WeakReference<FileIo> io, T metadata, long bytes) {}

    public MetadataCache(Function<MeteredInput, T> parser, ToLongFunction<T> heapBytes) {
        this.parser = parser;
        this.heapBytes = heapBytes;
    }

    public T get(FileIo opener, MeteredInput file) {
        FileIo io = opener.holderOf(file.location());
        Key key = new Key(System.identityHashCode(io), file.location(), file.size());
        synchronized (this) {
            Entry<T> entry = entries.get(key);
            if (entry != null && entry.io().refersTo(io)) {
                return entry.metadata();
            }
        }
        T metadata = parser.apply(file);
        Entry<T> entry = new Entry<>(new WeakReference<>(io), metadata, heapBytes.applyAsLong(metadata));
        if (entry.bytes() <= MAX_BYTES) {
            add(key, entry);
        }
        return metadata;
    }

    private synchronized void add(Key key, Entry<T> entry) {
        Entry<T> replaced = entries.put(key, entry);
        bytes += entry.bytes() - (replaced == null ? 0 : replaced.bytes());
        for (Iterator<Entry<T>> oldest = entries.values().iterator(); bytes > MAX_BYTES; oldest.remove()) {
            bytes -= oldest.next().bytes();
        }
    }
}
