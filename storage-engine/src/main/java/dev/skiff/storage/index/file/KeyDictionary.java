package dev.skiff.storage.index.file;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.type.Scalars;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The sorted keys of a range bitmap, in chunks. A directory has each chunk's first key and code; the chunk has the others, and
 * where they differ in length their offsets before them.
 */
final class KeyDictionary {
    private static final int VERSION = 1;

    private final ByteBuffer in;
    private final IndexKeys keys;
    private final int chunkCount;
    private final int offsetsStart;
    private final int directoryStart;
    private final int chunksStart;

    /** Reads the dictionary at the buffer's position. */
    KeyDictionary(ByteBuffer in, IndexKeys keys) {
        this.in = in;
        this.keys = keys;
        offsetsStart = in.getInt() + in.position();
        Corruption.check(in.get() == VERSION, "a range bitmap has an unknown version");
        chunkCount = in.getInt();
        directoryStart = offsetsStart + in.getInt();
        chunksStart = directoryStart + in.getInt();
    }

    static IndexOutput write(List<Object> sorted, IndexKeys keys, long chunkBytes) {
        IndexOutput offsets = new IndexOutput();
        IndexOutput directory = new IndexOutput();
        IndexOutput chunks = new IndexOutput();
        for (int next = 0; next < sorted.size(); ) {
            int first = next++;
            IndexOutput places = new IndexOutput();
            IndexOutput rest = new IndexOutput();
            for (; next < sorted.size() && rest.size() + keys.sizeOf(sorted.get(next)) <= chunkBytes; next++) {
                places.putInt(rest.size());
                keys.write(sorted.get(next), rest);
            }
            offsets.putInt(directory.size());
            keys.write(sorted.get(first), directory.putByte(VERSION));
            directory.putInt(first).putInt(chunks.size()).putInt(next - first - 1);
            if (keys.areFixed()) {
                directory.putInt(rest.size()).putInt(keys.sizeOf(sorted.get(first)));
            } else {
                directory.putInt(places.size()).putInt(rest.size());
                chunks.put(places);
            }
            chunks.put(rest);
        }
        IndexOutput head = new IndexOutput()
                .putByte(VERSION)
                .putInt(offsets.size() / Integer.BYTES)
                .putInt(offsets.size())
                .putInt(directory.size());
        return new IndexOutput().putSized(head).put(offsets).put(directory).put(chunks);
    }

    /** The number of keys below the given one or, if it counts too, up to it. */
    int countBelow(Object key, boolean inclusive) {
        IntPredicate counts = order -> order < 0 || (inclusive && order == 0);
        int low = 0;
        for (int high = chunkCount; low < high; ) {
            int middle = (low + high) >>> 1;
            if (counts.test(Scalars.compare(enter(middle), key))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        if (low == 0) {
            return 0;
        }
        enter(low - 1);
        int count = in.getInt() + 1;
        int start = chunksStart + in.getInt();
        int left = in.getInt();
        in.position(start + (keys.areFixed() ? 0 : in.getInt()));
        for (; left > 0 && counts.test(Scalars.compare(keys.read(in), key)); left--) {
            count++;
        }
        return count;
    }

    /** Returns a chunk's first key, and stops at the numbers that follow it. */
    private Object enter(int chunk) {
        in.position(directoryStart + in.getInt(offsetsStart + chunk * Integer.BYTES));
        Corruption.check(in.get() == VERSION, "a range bitmap has an unknown version");
        return keys.read(in);
    }
}
