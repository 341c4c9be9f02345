package dev.skiff.sql.function;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.BytesVector;

/** A CHAR(n) is filled up to n code points with spaces, which count neither in a comparison nor after a cast. */
public final class Padding {
    private Padding() {}

    public static boolean isChar(DataType type) {
        return type instanceof StringType text && text.fixed();
    }

    /** Where a value's bytes end, not counting the padding of a CHAR. */
    public static int end(BytesVector values, int row) {
        return isChar(values.type()) ? endOfText(values, row) : values.end(row);
    }

    /** Any scalar but the text of a CHAR stays as it is. */
    static Object pad(Object value, DataType type) {
        if (!(value instanceof String text && isChar(type)) || type.equals(TypeRules.UNPADDED_CHAR)) {
            return value;
        }
        return text
                + " ".repeat(Limits.checkString(((StringType) type).length()) - text.codePointCount(0, text.length()));
    }

    static String strip(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    static BytesVector strip(BytesVector values) {
        byte[] data = new byte[values.start(values.size()) - values.start(0)];
        int[] offsets = new int[values.size() + 1];
        for (int row = 0; row < values.size(); row++) {
            int length = endOfText(values, row) - values.start(row);
            System.arraycopy(values.data(), values.start(row), data, offsets[row], length);
            offsets[row + 1] = offsets[row] + length;
        }
        return new BytesVector(StringType.STRING, data, offsets, values.validity(), values.size());
    }

    private static int endOfText(BytesVector values, int row) {
        int end = values.end(row);
        while (end > values.start(row) && values.data()[end - 1] == ' ') {
            end--;
        }
        return end;
    }
}
