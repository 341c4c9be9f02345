package dev.skiff.storage.codec;

import com.github.luben.zstd.EndDirective;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Frames of zstd. */
public final class Zstandard {
    private Zstandard() {}

    /** For frames whose size is not known, or not to be believed: memory is taken only as the bytes arrive. */
    public static byte[] decompress(byte[] source, int offset, int length, long mostBytes) {
        List<byte[]> parts = new ArrayList<>();
        decompress(source, offset, length, mostBytes, plain -> {
            byte[] part = new byte[plain.remaining()];
            plain.get(part);
            parts.add(part);
        });
        if (parts.size() == 1) {
            return parts.get(0);
        }
        ByteBuffer whole = ByteBuffer.allocate(
                Math.toIntExact(parts.stream().mapToLong(part -> part.length).sum()));
        parts.forEach(whole::put);
        return whole.array();
    }

    static void decompress(byte[] source, int offset, int length, long mostBytes, Consumer<ByteBuffer> target) {
        try (NativeRoom room = NativeRoom.enter()) {
            ZstdDecompressCtx zstd = room.decompressor();
            if (length <= NativeRoom.BUFFER_BYTES && mostBytes <= NativeRoom.BUFFER_BYTES) {
                target.accept(inOneCall(zstd, room.input(source, offset, length), room.output((int) mostBytes)));
                return;
            }
            boolean ended = true;
            long produced = 0;
            for (int done = 0; done < length; ) {
                ByteBuffer input = room.input(source, offset + done, length - done);
                done += input.remaining();
                boolean full;
                do {
                    ByteBuffer output = room.output(NativeRoom.BUFFER_BYTES);
                    ended = zstd.decompressDirectByteBufferStream(output, input);
                    full = !output.hasRemaining();
                    produced += output.position();
                    BlockCodec.checkFits(produced <= mostBytes);
                    target.accept(output.flip());
                } while (input.hasRemaining() || (full && !ended));
            }
            if (!ended) {
                throw new IllegalArgumentException("a compressed block is cut off");
            }
        }
    }

    /** As a stream, a frame that does not state its size would go through one more buffer. */
    private static ByteBuffer inOneCall(ZstdDecompressCtx zstd, ByteBuffer input, ByteBuffer output) {
        try {
            zstd.decompress(output, input);
            return output.flip();
        } catch (ZstdException e) {
            BlockCodec.checkFits(e.getErrorCode() != Zstd.errDstSizeTooSmall());
            throw e;
        }
    }

    static void compress(byte[] source, int offset, int length, int level, boolean checksum, ByteBuffer target) {
        try (NativeRoom room = NativeRoom.enter()) {
            ZstdCompressCtx zstd = room.compressor().setLevel(level).setChecksum(checksum);
            zstd.setPledgedSrcSize(length);
            int done = 0;
            do {
                ByteBuffer input = room.input(source, offset + done, length - done);
                done += input.remaining();
                EndDirective step = done == length ? EndDirective.END : EndDirective.CONTINUE;
                boolean flushed;
                do {
                    ByteBuffer output = room.output(NativeRoom.BUFFER_BYTES);
                    flushed = zstd.compressDirectByteBufferStream(output, input, step);
                    target.put(output.flip());
                } while (step == EndDirective.END ? !flushed : input.hasRemaining());
            } while (done < length);
        }
    }
}
