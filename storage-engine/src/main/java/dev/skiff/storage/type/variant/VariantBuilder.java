package dev.skiff.storage.type.variant;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.Bytes;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Encodes one value after another. For an object or an array call {@link #open}, then {@link #field} or {@link #element} before
 * each member, and then the method that ends it.
 */
public final class VariantBuilder {
    /** Up to here a search through the names is quicker than hashing one. */
    private static final int FEW_NAMES = 8;

    private final List<byte[]> names = new ArrayList<>();
    private final Map<Bytes, Integer> laterIds = new HashMap<>();
    private byte[] bytes = new byte[64];
    private int length;

    /** The members of all open objects and arrays: the id of the name in the high half, and the position in the low. */
    private long[] members = new long[16];

    private int memberCount;

    /** Where an object or an array began. */
    public record Opened(int position, int firstMember) {}

    /** Forgets what was added. */
    public void reset() {
        names.clear();
        laterIds.clear();
        length = 0;
        memberCount = 0;
    }

    /** The value that was added, which is valid until the builder is used again. */
    public Variant view() {
        int size = length;
        if (names.isEmpty()) {
            return new Variant(Keys.NONE, bytes, 0, size);
        }
        int total = 0;
        for (byte[] name : names) {
            total += name.length;
        }
        int width = Encoding.widthOf(Math.max(total, names.size()));
        put(Encoding.VERSION | (width - 1) << 6, 1);
        put(names.size(), width);
        int offset = 0;
        for (byte[] name : names) {
            put(offset, width);
            offset += name.length;
        }
        put(offset, width);
        for (byte[] name : names) {
            put(name, 0, name.length);
        }
        Keys keys = new Keys(bytes, size, length);
        length = size;
        return new Variant(keys, bytes, 0, size);
    }

    public void addNull() {
        primitive(Encoding.NULL, 0, 0);
    }

    public void addBoolean(boolean value) {
        primitive(value ? Encoding.TRUE : Encoding.FALSE, 0, 0);
    }

    public void addInteger(long value) {
        int step = value == (byte) value ? 0 : value == (short) value ? 1 : value == (int) value ? 2 : 3;
        primitive(Encoding.INT8 + step, value, 1 << step);
    }

    public void addFloat(float value) {
        primitive(Encoding.FLOAT, Float.floatToIntBits(value), Float.BYTES);
    }

    public void addDouble(double value) {
        primitive(Encoding.DOUBLE, Double.doubleToLongBits(value), Double.BYTES);
    }

    /** A number of at most 38 digits, whose scale is not negative. */
    public void addDecimal(BigDecimal value) {
        int digits = Math.max(value.precision(), value.scale());
        int step = digits <= 9 ? 0 : digits <= 18 ? 1 : 2;
        primitive(Encoding.DECIMAL4 + step, value.scale(), 1);
        put(value.unscaledValue().longValue(), step == 0 ? Integer.BYTES : Long.BYTES);
        if (step == 2) {
            put(value.unscaledValue().shiftRight(Long.SIZE).longValue(), Long.BYTES);
        }
    }

    public void addDate(int days) {
        primitive(Encoding.DATE, days, Integer.BYTES);
    }

    public void addTimestamp(long micros, boolean isInstant) {
        primitive(isInstant ? Encoding.INSTANT : Encoding.TIMESTAMP, micros, Long.BYTES);
    }

    public void addString(String text) {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        addString(utf8, 0, utf8.length);
    }

    public void addString(byte[] utf8, int from, int count) {
        if (count <= Encoding.LONGEST_SHORT_STRING) {
            put(count << 2 | Encoding.SHORT_STRING, 1);
        } else {
            primitive(Encoding.STRING, count, Integer.BYTES);
        }
        put(utf8, from, count);
    }

    public void addBinary(byte[] content, int from, int count) {
        primitive(Encoding.BINARY, count, Integer.BYTES);
        put(content, from, count);
    }

    /** Copies a value, and those of its names that it uses. */
    public void add(Variant value) {
        add(value, 0);
    }

    /** An object with some of another's fields, which goes on using that one's names. The builder must be empty. */
    public Variant someFields(Variant object, IntPredicate keepsPosition) {
        Opened opened = open();
        for (int position = 0, size = object.size(); position < size; position++) {
            if (keepsPosition.test(position)) {
                member(object.keyId(position));
                copy(object.member(position));
            }
        }
        end(opened, Encoding.OBJECT);
        return new Variant(object.keys(), bytes, 0, length);
    }

    public Opened open() {
        return new Opened(length, memberCount);
    }

    public void element() {
        member(0);
    }

    /** Starts a field. The name is UTF-8, and must not be changed afterwards. */
    public void field(byte[] name) {
        member(idOf(name));
    }

    public void endArray(Opened array) {
        end(array, Encoding.ARRAY);
    }

    /** Of fields with one name the last is kept. Returns whether all names differed. */
    public boolean endObject(Opened object) {
        int first = object.firstMember();
        int given = memberCount;
        int ascending = first + 1;
        while (ascending < given && compareNames(members[ascending - 1], members[ascending]) < 0) {
            ascending++;
        }
        if (ascending < given) {
            Long[] sorted = new Long[given - first];
            Arrays.setAll(sorted, i -> members[first + i]);
            Arrays.sort(sorted, this::compareNames);
            memberCount = first;
            for (int i = 0; i < sorted.length; i++) {
                if (i + 1 == sorted.length || id(sorted[i]) != id(sorted[i + 1])) {
                    members[memberCount++] = sorted[i];
                }
            }
        }
        boolean distinct = memberCount == given;
        end(object, Encoding.OBJECT);
        return distinct;
    }

    private void add(Variant value, int depth) {
        Variant.Kind kind = value.kind();
        if (kind != Variant.Kind.OBJECT && kind != Variant.Kind.ARRAY) {
            copy(value);
            return;
        }
        Encoding.checkDepth(depth);
        Opened opened = open();
        for (int position = 0, size = value.size(); position < size; position++) {
            member(kind == Variant.Kind.OBJECT ? idOf(value.nameBytes(position)) : 0);
            add(value.member(position), depth + 1);
        }
        if (kind == Variant.Kind.OBJECT) {
            endObject(opened);
        } else {
            endArray(opened);
        }
    }

    private void copy(Variant value) {
        put(value.bytes(), value.start(), value.end() - value.start());
    }

    private int idOf(byte[] name) {
        for (int id = 0; id < Math.min(FEW_NAMES, names.size()); id++) {
            if (Arrays.equals(names.get(id), name)) {
                return id;
            }
        }
        Integer known = names.size() < FEW_NAMES ? null : laterIds.putIfAbsent(new Bytes(name), names.size());
        if (known != null) {
            return known;
        }
        names.add(name);
        return names.size() - 1;
    }

    /** Paimon searches a large object in the order of Java's strings, which is that of UTF-8 only up to U+D7FF. */
    private int compareNames(long left, long right) {
        byte[] a = names.get(id(left));
        byte[] b = names.get(id(right));
        int at = Arrays.mismatch(a, b);
        return at >= 0 && at < Math.min(a.length, b.length) && a[at] < 0 && b[at] < 0
                ? new String(a, StandardCharsets.UTF_8).compareTo(new String(b, StandardCharsets.UTF_8))
                : Arrays.compareUnsigned(a, b);
    }

    private static int id(long member) {
        return (int) (member >>> Integer.SIZE);
    }

    private void member(int id) {
        if (memberCount == members.length) {
            members = Arrays.copyOf(members, 2 * memberCount);
        }
        members[memberCount++] = (long) id << Integer.SIZE | length;
    }

    /** Puts the header before the members, whose size it depends on. */
    private void end(Opened opened, int basicType) {
        int first = opened.firstMember();
        int count = memberCount - first;
        int content = length - opened.position();
        int highestId = 0;
        for (int i = first; i < memberCount; i++) {
            highestId = Math.max(highestId, id(members[i]));
        }
        boolean large = count > 0xFF;
        int idWidth = basicType == Encoding.OBJECT ? Encoding.widthOf(highestId) : 0;
        int width = Encoding.widthOf(content);
        int header = 1 + (large ? Integer.BYTES : 1) + count * idWidth + (count + 1) * width;
        reserve(header);
        System.arraycopy(bytes, opened.position(), bytes, opened.position() + header, content);
        length = opened.position();
        int details = basicType == Encoding.OBJECT ? (large ? 16 : 0) | (idWidth - 1) << 2 : large ? 4 : 0;
        put((details | (width - 1)) << 2 | basicType, 1);
        put(count, large ? Integer.BYTES : 1);
        for (int i = first; i < memberCount; i++) {
            put(id(members[i]), idWidth);
        }
        for (int i = first; i < memberCount; i++) {
            put((int) members[i] - opened.position(), width);
        }
        put(content, width);
        length += content;
        memberCount = first;
    }

    private void primitive(int type, long content, int width) {
        put(type << 2, 1);
        put(content, width);
    }

    private void put(long value, int width) {
        reserve(width);
        for (int i = 0; i < width; i++) {
            bytes[length++] = (byte) (value >> (Byte.SIZE * i));
        }
    }

    private void put(byte[] source, int from, int count) {
        reserve(count);
        System.arraycopy(source, from, bytes, length, count);
        length += count;
    }

    private void reserve(int count) {
        if (count > bytes.length - length) {
            if (count > Encoding.MAX_BYTES - length) {
                throw new SkiffException(ErrorCode.LIMIT_EXCEEDED, "A VARIANT value exceeds the limit of 128 MB");
            }
            bytes = Arrays.copyOf(bytes, Math.min(Encoding.MAX_BYTES, Math.max(length + count, 2 * bytes.length)));
        }
    }
}
