package dev.skiff.storage.format.blob;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TypeKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.avro.io.BinaryData;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * What the reader and the writer agree on. A record is a magic number, a payload, its own length and a checksum. The file ends
 * with the list of the records' lengths, that list's size and the version. The payload of an ARRAY or a MAP is a head with the
 * number of entries, the keys, the values, the lists of the keys' and the values' lengths, and the sizes of those lists.
 */
final class BlobLayout {
    static final int RECORD_MAGIC = 1481511375;
    static final int ARRAY_MAGIC = 0x41424342;
    static final int MAP_MAGIC = 0x4D424342;
    static final byte VERSION = 1;
    static final int RECORD_HEAD = Integer.BYTES;
    static final int RECORD_TAIL = Long.BYTES + Integer.BYTES;
    static final int LIST_HEAD = Integer.BYTES + 1 + Integer.BYTES;
    static final int FILE_TAIL = Integer.BYTES + 1;

    /** The length of a NULL, which has no bytes. */
    static final long NULL = -1;

    /** The length of a row whose value is that in an older file. */
    static final long UNCHANGED = -2;

    private BlobLayout() {}

    static ByteBuffer numbers(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Each length is stored as its difference from the one before, as Avro stores a long. */
    static byte[] encode(long[] lengths) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        byte[] one = new byte[Long.BYTES + 2];
        for (int i = 0; i < lengths.length; i++) {
            out.write(one, 0, BinaryData.encodeLong(lengths[i] - (i == 0 ? 0 : lengths[i - 1]), one, 0));
        }
        return out.toByteArray();
    }

    static long[] decode(byte[] list) {
        LongStream.Builder lengths = LongStream.builder();
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(list, null);
        try {
            for (long length = 0; !in.isEnd(); lengths.add(length)) {
                length += in.readLong();
            }
        } catch (IOException e) {
            throw new Corruption("a list of lengths is cut off");
        }
        return lengths.build().toArray();
    }

    /** The bytes of a map's key that is an integer; 0 for a string. */
    static int keyWidth(DataType type) {
        int width = List.of(TypeKind.TINYINT, TypeKind.SMALLINT, TypeKind.INT, TypeKind.BIGINT)
                .indexOf(type.kind());
        if (width < 0 && type.kind() != TypeKind.STRING) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED, "The keys of a map of BLOBs must be integers or strings, not " + type);
        }
        return width < 0 ? 0 : 1 << width;
    }
}
