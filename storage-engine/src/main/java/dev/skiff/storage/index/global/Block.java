package dev.skiff.storage.index.global;

import java.io.ByteArrayOutputStream;

/** A part of a global index that is being put together in memory. Numbers are little-endian. */
final class Block extends ByteArrayOutputStream {
    Block putNumber(long value, int bytes) {
        for (int i = 0; i < bytes; i++) {
            write((int) (value >> (Byte.SIZE * i)));
        }
        return this;
    }

    Block putInt(int value) {
        return putNumber(value, Integer.BYTES);
    }

    /** Seven bits to a byte, lowest first. */
    Block putVarying(long value) {
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            write((int) rest | 0x80);
        }
        write((int) rest);
        return this;
    }

    Block put(byte[] bytes) {
        writeBytes(bytes);
        return this;
    }

    Block putSized(byte[] bytes) {
        return putVarying(bytes.length).put(bytes);
    }

    /** The bytes so far, after which the block is empty. */
    byte[] take() {
        byte[] bytes = toByteArray();
        reset();
        return bytes;
    }
}
