package dev.skiff.storage.type.variant;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;

/** The numbers of the encoding. A value's first byte has its basic type in two bits, and six bits of details above them. */
final class Encoding {
    static final int VERSION = 1;

    static final int PRIMITIVE = 0;
    static final int SHORT_STRING = 1;
    static final int OBJECT = 2;
    static final int ARRAY = 3;

    static final int NULL = 0;
    static final int TRUE = 1;
    static final int FALSE = 2;
    static final int INT8 = 3;
    static final int INT16 = 4;
    static final int INT32 = 5;
    static final int INT64 = 6;
    static final int DOUBLE = 7;
    static final int DECIMAL4 = 8;
    static final int DECIMAL8 = 9;
    static final int DECIMAL16 = 10;
    static final int DATE = 11;
    static final int INSTANT = 12;
    static final int TIMESTAMP = 13;
    static final int FLOAT = 14;
    static final int BINARY = 15;
    static final int STRING = 16;
    static final int UUID = 20;

    static final int LONGEST_SHORT_STRING = 63;

    /** Paimon reads no larger value. */
    static final int MAX_BYTES = 128 << 20;

    /** As deep as Jackson reads JSON. */
    static final int MAX_DEPTH = 1000;

    private Encoding() {}

    /** A count, an id or an offset, which must end before {@code end}. */
    static int unsigned(byte[] bytes, int at, int width, int end) {
        check(at >= 0 && at <= end - width);
        int value = 0;
        for (int i = 0; i < width; i++) {
            value |= (bytes[at + i] & 0xFF) << (Byte.SIZE * i);
        }
        check(value >= 0 && value <= MAX_BYTES);
        return value;
    }

    static int widthOf(int unsigned) {
        return Math.max(1, (Integer.SIZE - Integer.numberOfLeadingZeros(unsigned) + 7) / Byte.SIZE);
    }

    static void check(boolean wellFormed) {
        if (!wellFormed) {
            throw malformed();
        }
    }

    static SkiffException malformed() {
        return new SkiffException(
                ErrorCode.CORRUPT_FILE, "A stored VARIANT value does not follow the variant encoding");
    }

    static void checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED, "A VARIANT value is nested more than " + MAX_DEPTH + " levels deep");
        }
    }
}
