package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.codec.XxHash;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.parquet.encoding.StoredType;
import dev.skiff.storage.format.parquet.encoding.Words;
import dev.skiff.storage.format.parquet.meta.BlockBloom;
import dev.skiff.storage.format.parquet.meta.LeafChunk;
import dev.skiff.storage.format.parquet.meta.Thrift;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Chars;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Asks a chunk's Bloom filter for the values of an equality. */
final class BloomProbe {
    private static final int HEADER_BYTES = 64;

    /** For up to so many values only their blocks are read. */
    private static final int FEW_VALUES = 4;

    private BloomProbe() {}

    static boolean rulesOut(Predicate.Leaf leaf, LeafChunk chunk, InputFile file) {
        List<Object> sought = leaf.values();
        if (sought == null) {
            return false;
        }
        List<Long> hashes = new ArrayList<>();
        for (Object value : sought) {
            byte[] plain = plainBytes(value, leaf.field().type(), chunk.leaf.type());
            if (plain == null) {
                return false;
            }
            hashes.add(XxHash.of(plain, 0, plain.length));
        }
        long offset = chunk.metadata.getBloom_filter_offset();
        Corruption.check(offset > 0 && offset < file.size(), "a Bloom filter lies outside it");
        byte[] head = file.read(offset, (int) Math.min(HEADER_BYTES, file.size() - offset));
        BloomFilterHeader header = new BloomFilterHeader();
        long start = offset + Thrift.read(header, head, 0, head.length);
        int bytes = header.getNumBytes();
        Corruption.check(
                bytes >= BlockBloom.BLOCK_BYTES && start + bytes <= file.size(), "a Bloom filter lies outside it");
        if (!header.getAlgorithm().isSetBLOCK()
                || !header.getHash().isSetXXHASH()
                || !header.getCompression().isSetUNCOMPRESSED()) {
            return false;
        }
        byte[] whole = hashes.size() > FEW_VALUES ? file.read(start, bytes) : null;
        return hashes.stream().noneMatch(hash -> {
            int block = BlockBloom.blockStart(hash, bytes);
            return whole == null
                    ? BlockBloom.mayHave(hash, file.read(start + block, BlockBloom.BLOCK_BYTES), 0)
                    : BlockBloom.mayHave(hash, whole, block);
        });
    }

    /** The one stored form that reads as this value; null where there may be several, or it is not known. */
    private static byte @Nullable [] plainBytes(Object value, DataType type, StoredType stored) {
        if (stored.form() != StoredType.Form.ORDINARY || Chars.isChar(type)) {
            return null;
        }
        if (stored.physical() == Type.BYTE_ARRAY) {
            if (value instanceof String text && text.indexOf('\uFFFD') < 0) {
                return text.getBytes(StandardCharsets.UTF_8);
            }
            return value instanceof Bytes bytes ? bytes.array() : null;
        }
        Long number = number(value, type, stored.natural());
        if (number == null || (stored.physical() != Type.INT32 && stored.physical() != Type.INT64)) {
            return null;
        }
        byte[] bytes = new byte[Long.BYTES];
        Words.putLong(bytes, 0, number);
        return Arrays.copyOf(bytes, stored.width());
    }

    private static @Nullable Long number(Object value, DataType type, DataType natural) {
        if (type.kind().isInteger() && natural.kind().isInteger()) {
            return ((Number) value).longValue();
        }
        if (value instanceof LocalDate date && natural.kind() == TypeKind.DATE) {
            return date.toEpochDay();
        }
        if (value instanceof BigDecimal decimal
                && natural instanceof DecimalType kept
                && kept.scale() == decimal.scale()) {
            return decimal.unscaledValue().longValue();
        }
        if (type instanceof TimestampType wanted
                && natural instanceof TimestampType kept
                && kept.precision() == wanted.precision()) {
            Instant instant = Timestamps.asInstant(value);
            return switch (kept.precision()) {
                case 3 -> instant.toEpochMilli();
                case 6 -> Timestamps.toMicros(instant);
                default -> null;
            };
        }
        return null;
    }
}
