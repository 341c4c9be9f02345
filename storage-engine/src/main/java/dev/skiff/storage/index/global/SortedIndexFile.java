package dev.skiff.storage.index.global;

import dev.skiff.storage.format.FileOutput;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.vector.FlatVector;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Writes one file of a global index. Its blocks are not compressed. */
public abstract sealed class SortedIndexFile implements AutoCloseable permits BTreeFile, BitmapFile {
    public static final String BTREE = "btree";
    public static final String BITMAP = "bitmap";

    private static final int UNCOMPRESSED = 0;
    private static final int META_VERSION = 1;
    private static final int NO_KEYS = 3;

    private final FileOutput out;
    private final MemoryPool.Reservation memory;
    private final Roaring64NavigableMap nulls = new Roaring64NavigableMap();
    private byte @Nullable [] firstKey;
    private byte @Nullable [] lastKey;
    private long rowCount;

    /** Where a part of the file is. */
    record Place(long offset, int length) {}

    SortedIndexFile(FileIo io, Location file, TaskContext context) {
        out = new FileOutput(io, file, context);
        memory = context.memory().newReservation();
    }

    /** The kind is {@link #BTREE} or {@link #BITMAP}. */
    public static SortedIndexFile create(
            String kind, TableOptions options, FileIo io, Location file, TaskContext context) {
        return kind.equals(BTREE)
                ? new BTreeFile(options.bytes("btree-index.block-size", 64 << 10), io, file, context)
                : new BitmapFile(options.bytes("bitmap-index.dictionary-block-size", 16 << 10), io, file, context);
    }

    /**
     * Adds a row, whose value is NULL or not below those before it.
     *
     * @param id its row id, less the first of the index's range
     */
    public final void add(FlatVector values, int row, long id) {
        rowCount++;
        if (values.isNull(row)) {
            nulls.addLong(id);
            return;
        }
        byte[] key = GlobalKeys.of(values, row);
        if (lastKey != null && !Arrays.equals(key, lastKey)) {
            endKey(lastKey);
        }
        firstKey = firstKey == null ? key : firstKey;
        lastKey = key;
        addId(id);
    }

    /** Reserves what the file holds in memory, which grows with the rows of one value and with the number of blocks. */
    public final void reserve() {
        memory.resize(nulls.getLongSizeInBytes() + heapBytes());
    }

    public final long rowCount() {
        return rowCount;
    }

    /** Completes and closes the file, and returns its size. */
    public final long finish() {
        if (lastKey != null) {
            endKey(lastKey);
        }
        writeEnd(nulls);
        close();
        return out.position();
    }

    /** What the index manifest says of the file, by which readers choose among files: its least and greatest key, and any NULL. */
    public final Bytes summary() {
        Block summary = new Block();
        for (byte[] key : Arrays.asList(firstKey, lastKey)) {
            summary.putInt(key == null ? 0 : key.length).put(key == null ? new byte[0] : key);
        }
        summary.putNumber(nulls.isEmpty() ? 0 : 1, 1)
                .putNumber(META_VERSION, 1)
                .putNumber(firstKey == null ? NO_KEYS : 0, 1);
        return new Bytes(summary.take());
    }

    @Override
    public final void close() {
        memory.close();
        out.close();
    }

    /** Takes a row of the present key. */
    abstract void addId(long id);

    abstract void endKey(byte[] key);

    abstract void writeEnd(Roaring64NavigableMap nullRows);

    abstract long heapBytes();

    final Place write(byte[] bytes) {
        Place place = new Place(out.position(), bytes.length);
        try {
            out.write(bytes);
        } catch (IOException e) {
            throw out.failure(e);
        }
        return place;
    }

    /** Writes a block, and after it its codec and the checksum of both. */
    final Place writeChecked(byte[] block) {
        CRC32 checksum = new CRC32();
        checksum.update(block);
        checksum.update(UNCOMPRESSED);
        Place place = write(block);
        write(new Block()
                .putNumber(UNCOMPRESSED, 1)
                .putInt((int) checksum.getValue())
                .take());
        return place;
    }

    static byte[] bytesOf(Roaring64NavigableMap rows) {
        Block bytes = new Block();
        try (DataOutputStream data = new DataOutputStream(bytes)) {
            rows.runOptimize();
            rows.serializePortable(data);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.take();
    }
}
