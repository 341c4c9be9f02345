package dev.skiff.storage.format.avro;

import dev.skiff.storage.format.Corruption;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** The values in a decompressed block. No length or count is believed that the block is too small for. */
final class BlockInput {
    private final BinaryDecoder values;
    private final int size;
    private byte[] scratch = new byte[64];

    BlockInput(ByteBuffer block) {
        size = block.remaining();
        values = DecoderFactory.get().binaryDecoder(block.array(), block.arrayOffset() + block.position(), size, null);
    }

    BinaryDecoder values() {
        return values;
    }

    /** Checks a number of bytes, or of values that take at least a byte each. */
    void checkCanHold(long count) {
        Corruption.check(count >= 0 && count <= size, "a block ends before its values do");
    }

    /** An array that starts with the next bytes, valid until the next call. */
    byte[] readBytes(long length) throws IOException {
        checkCanHold(length);
        if (scratch.length < length) {
            scratch = new byte[(int) Math.min(size, 2 * length)];
        }
        values.readFixed(scratch, 0, (int) length);
        return scratch;
    }
}
