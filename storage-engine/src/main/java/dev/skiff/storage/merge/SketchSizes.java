package dev.skiff.storage.merge;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Checks that a sketch has the bytes that its header announces. DataSketches takes that on trust, and reads past the end of
 * an array through Unsafe, which gives wrong results or ends the JVM.
 */
final class SketchSizes {
    private static final int SHORTEST = 8;
    private static final int THETA_COMPACT_FAMILY = 3;
    private static final int THETA_PACKED_VERSION = 4;
    private static final int THETA_EMPTY_FLAG = 4;
    private static final int HLL_COMPACT_FLAG = 8;
    private static final int HLL_HEADER_BYTES = 40;

    private SketchSizes() {}

    static byte[] wholeTheta(byte[] image) {
        require(image, SHORTEST);
        int header = Long.BYTES * (image[0] & 0x3f);
        require(image, header);
        if (image[1] == THETA_PACKED_VERSION) {
            int countBytes = image[4];
            require(image, countBytes > Integer.BYTES ? -1 : header + countBytes);
            long count = 0;
            for (int i = 0; i < countBytes; i++) {
                count |= Byte.toUnsignedLong(image[header + i]) << (Byte.SIZE * i);
            }
            require(image, image[3] <= 0 ? -1 : header + countBytes + (count * image[3] + 7) / Byte.SIZE);
        } else if (header <= Long.BYTES) {
            require(image, (image[5] & THETA_EMPTY_FLAG) == 0 ? 2 * Long.BYTES : Long.BYTES);
        } else {
            long slots = image[2] == THETA_COMPACT_FAMILY ? 0 : powerOfTwo(image[4]);
            require(image, header + Long.BYTES * Math.max(slots, countAt(image, 8)));
        }
        return image;
    }

    static byte[] wholeHll(byte[] image) {
        require(image, SHORTEST);
        switch (image[7] & 3) {
            case 0 -> require(image, SHORTEST + Integer.BYTES * Byte.toUnsignedLong(image[6]));
            case 1 -> require(image, 12 + hllTableBytes(image, countAt(image, 8)));
            default -> {
                long registers = powerOfTwo(image[3]);
                long exceptions = countAt(image, HLL_HEADER_BYTES - Integer.BYTES);
                long body = switch ((image[7] >> 2) & 3) {
                    case 0 -> registers / 2 + (exceptions == 0 ? 0 : hllTableBytes(image, exceptions));
                    case 1 -> registers * 3 / 4 + 1;
                    default -> registers;
                };
                require(image, HLL_HEADER_BYTES + body);
            }
        }
        return image;
    }

    private static long hllTableBytes(byte[] image, long entries) {
        return Integer.BYTES * Math.max(entries, (image[5] & HLL_COMPACT_FLAG) == 0 ? powerOfTwo(image[4]) : 0);
    }

    private static long powerOfTwo(byte exponent) {
        return 1L << Math.min(Byte.toUnsignedInt(exponent), Integer.SIZE);
    }

    private static long countAt(byte[] image, int offset) {
        require(image, offset + Integer.BYTES);
        return Integer.toUnsignedLong(
                ByteBuffer.wrap(image).order(ByteOrder.LITTLE_ENDIAN).getInt(offset));
    }

    private static void require(byte[] image, long bytes) {
        if (bytes < 0 || image.length < bytes) {
            throw new IllegalArgumentException("its " + image.length + " bytes do not fit its header");
        }
    }
}
