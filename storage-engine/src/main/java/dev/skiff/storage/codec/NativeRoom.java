package dev.skiff.storage.codec;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The memory outside the heap in which one thread compresses or decompresses. There are only a few, however many
 * threads there are. A thread has one only while it computes, so the wait for one is short.
 */
public final class NativeRoom implements AutoCloseable {
    /** A usual page of Parquet fits, which lets zstd do it in one pass. Anything larger goes through in parts. */
    static final int BUFFER_BYTES = 5 << 18;

    /** Direct buffers are limited to the heap's size by default, and these take a sixteenth of that at most. */
    private static final long AFFORDABLE = Runtime.getRuntime().maxMemory() / 16 / (2 * BUFFER_BYTES);

    private static final Semaphore VACANT = new Semaphore((int)
            Math.max(1, Math.min(AFFORDABLE, 2L * Runtime.getRuntime().availableProcessors())));
    private static final Deque<NativeRoom> IDLE = new LinkedBlockingDeque<>();

    private final ByteBuffer input = ByteBuffer.allocateDirect(BUFFER_BYTES);
    private final ByteBuffer output = ByteBuffer.allocateDirect(BUFFER_BYTES);
    private @Nullable ZstdCompressCtx compressor;
    private @Nullable ZstdDecompressCtx decompressor;

    private NativeRoom() {}

    /** Frees the rooms that are not in use, for when the last connection has ended. */
    public static void freeIdle() {
        for (NativeRoom room = IDLE.poll(); room != null; room = IDLE.poll()) {
            if (room.compressor != null) {
                room.compressor.close();
            }
            if (room.decompressor != null) {
                room.decompressor.close();
            }
        }
    }

    static NativeRoom enter() {
        VACANT.acquireUninterruptibly();
        try {
            NativeRoom idle = IDLE.poll();
            return idle == null ? new NativeRoom() : idle;
        } catch (OutOfMemoryError e) {
            VACANT.release();
            throw e;
        }
    }

    /** A copy of as many of the bytes as fit. */
    ByteBuffer input(byte[] source, int offset, int length) {
        return input.clear().put(source, offset, Math.min(length, BUFFER_BYTES)).flip();
    }

    /** An empty buffer for at most so many bytes. */
    ByteBuffer output(int length) {
        return output.clear().limit(Math.min(length, BUFFER_BYTES));
    }

    ZstdCompressCtx compressor() {
        if (compressor == null) {
            compressor = new ZstdCompressCtx();
        }
        compressor.reset();
        return compressor;
    }

    ZstdDecompressCtx decompressor() {
        if (decompressor == null) {
            decompressor = new ZstdDecompressCtx();
        }
        decompressor.reset();
        return decompressor;
    }

    @Override
    public void close() {
        try {
            IDLE.push(this);
        } finally {
            VACANT.release();
        }
    }
}
