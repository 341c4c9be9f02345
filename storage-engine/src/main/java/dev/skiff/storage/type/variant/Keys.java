package dev.skiff.storage.type.variant;

import java.util.Arrays;

/** A variant's metadata: the names that its objects refer to by number. It tells its own length. */
public final class Keys {
    /** For values without objects. */
    public static final Keys NONE = new Keys(new byte[] {Encoding.VERSION, 0, 0}, 0, 3);

    private final byte[] bytes;
    private final int start;
    private final int width;
    private final int count;
    private final int names;
    private final int end;

    /** The metadata that begins at {@code start}, and ends at or before {@code limit}. */
    public Keys(byte[] bytes, int start, int limit) {
        int header = Encoding.unsigned(bytes, start, 1, limit);
        Encoding.check((header & 0xF) == Encoding.VERSION);
        this.bytes = bytes;
        this.start = start;
        width = (header >> 6) + 1;
        count = Encoding.unsigned(bytes, start + 1, width, limit);
        names = start + 1 + width * (count + 2);
        end = names + Encoding.unsigned(bytes, names - width, width, limit);
        Encoding.check(end >= names && end <= limit);
    }

    public byte[] bytes() {
        return bytes;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    byte[] name(int id) {
        int from = nameStart(id);
        int to = nameStart(id + 1);
        Encoding.check(from <= to);
        return Arrays.copyOfRange(bytes, from, to);
    }

    boolean isNamed(int id, byte[] name) {
        int from = nameStart(id);
        return nameStart(id + 1) - from == name.length
                && Arrays.equals(bytes, from, from + name.length, name, 0, name.length);
    }

    private int nameStart(int id) {
        Encoding.check(id <= count);
        int at = names + Encoding.unsigned(bytes, start + 1 + width * (id + 1), width, end);
        Encoding.check(at <= end);
        return at;
    }
}
