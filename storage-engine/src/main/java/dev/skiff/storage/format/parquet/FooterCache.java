package dev.skiff.storage.format.parquet;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import java.lang.ref.WeakReference;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The footers that were used last. A table's data files never change, so an entry cannot go stale. */
final class FooterCache {
    private final long maxBytes;
    private final Map<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    private record Key(int ioIdentity, Location file, long size) {}

    /** Two file systems may know different files by one name. The cache must not keep a closed one alive. */
    private record Entry(WeakReference<FileIo> io, Footer footer) {}

    FooterCache(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    Footer get(FileIo io, InputFile file) {
        Key key = new Key(System.identityHashCode(io), file.location(), file.size());
        synchronized (this) {
            Entry entry = entries.get(key);
            if (entry != null && entry.io().refersTo(io)) {
                return entry.footer();
            }
        }
        Footer footer = Footer.read(file);
        if (footer.heapBytes() <= maxBytes) {
            add(key, new Entry(new WeakReference<>(io), footer));
        }
        return footer;
    }

    private synchronized void add(Key key, Entry entry) {
        Entry replaced = entries.put(key, entry);
        bytes += entry.footer().heapBytes()
                - (replaced == null ? 0 : replaced.footer().heapBytes());
        for (Iterator<Entry> oldest = entries.values().iterator(); bytes > maxBytes; oldest.remove()) {
            bytes -= oldest.next().footer().heapBytes();
        }
    }
}
