package dev.skiff.storage.index.file;

import dev.skiff.storage.format.Corruption;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** All the indexes of one data file: a head that lists them by column and kind, and then their bodies. */
final class IndexBundle {
    /** The magic number, the version, and the head's length. */
    static final int PREFIX_BYTES = 16;

    private static final long MAGIC = 1493475289347502L;
    private static final int VERSION = 1;

    /** One index. A negative start means that it has no body. */
    record Part(String column, String kind, int start, int length) {}

    private IndexBundle() {}

    static int headLength(byte[] prefix) {
        ByteBuffer in = ByteBuffer.wrap(prefix);
        Corruption.check(in.getLong() == MAGIC, "it is no file index");
        Corruption.check(in.getInt() == VERSION, "its version is unknown");
        return in.getInt();
    }

    static List<Part> parts(byte[] head) {
        List<Part> parts = new ArrayList<>();
        try (DataInputStream in =
                new DataInputStream(new ByteArrayInputStream(head, PREFIX_BYTES, headLength(head) - PREFIX_BYTES))) {
            for (int columns = in.readInt(); columns > 0; columns--) {
                String column = in.readUTF();
                for (int kinds = in.readInt(); kinds > 0; kinds--) {
                    parts.add(new Part(column, in.readUTF(), in.readInt(), in.readInt()));
                }
            }
        } catch (IOException e) {
            throw new Corruption("its head is cut off");
        }
        return parts;
    }

    /** @param bodies by column, and then by kind */
    static byte[] write(Map<String, Map<String, byte[]>> bodies) {
        IndexOutput out = head(bodies, head(bodies, 0).size());
        bodies.values().forEach(kinds -> kinds.values().forEach(out::put));
        return out.toByteArray();
    }

    private static IndexOutput head(Map<String, Map<String, byte[]>> bodies, int length) {
        IndexOutput head = new IndexOutput()
                .putNumber(MAGIC, Long.BYTES)
                .putInt(VERSION)
                .putInt(length)
                .putInt(bodies.size());
        int start = length;
        try (DataOutputStream names = new DataOutputStream(head)) {
            for (Map.Entry<String, Map<String, byte[]>> column : bodies.entrySet()) {
                names.writeUTF(column.getKey());
                head.putInt(column.getValue().size());
                for (Map.Entry<String, byte[]> body : column.getValue().entrySet()) {
                    names.writeUTF(body.getKey());
                    head.putInt(start).putInt(body.getValue().length);
                    start += body.getValue().length;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return head.putInt(0);
    }
}
