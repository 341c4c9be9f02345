package dev.skiff.storage.format.parquet.meta;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.parquet.encoding.Words;
import dev.skiff.storage.format.slots.SlotLegend;
import dev.skiff.storage.fs.InputFile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * A file's metadata. It has no checksum, so whatever it says twice is checked against itself.
 *
 * @param groups the row groups that have rows
 * @param rowBytes the uncompressed size of a row, in the row group whose rows are largest
 * @param heapBytes about the memory that it takes once all its indexes are loaded
 * @param slotLegends the file's {@link SlotLegend#PROPERTY}
 */
public record Footer(
        FileSchema schema,
        List<Group> groups,
        long rowCount,
        long rowBytes,
        long heapBytes,
        @Nullable String slotLegends) {
    public static final String MAGIC = "PAR1";

    private static final String ENCRYPTED_MAGIC = "PARE";
    private static final int HEAP_BYTES_PER_STORED_BYTE = 8;
    private static final int LEAST_HEAP_BYTES = 2000;

    /** The rows from {@code firstRow} up to {@code endRow}, with a chunk for each leaf. */
    public record Group(long firstRow, long endRow, List<LeafChunk> chunks) {}

    public static Footer read(InputFile file) {
        Corruption.check(file.size() >= 12, "it is too short to be a Parquet file");
        byte[] end = file.read(file.size() - 8, 8);
        String magic = new String(end, 4, 4, StandardCharsets.ISO_8859_1);
        if (magic.equals(ENCRYPTED_MAGIC)) {
            throw encrypted(file);
        }
        Corruption.check(magic.equals(MAGIC), "it does not end as a Parquet file does, and may be cut off");
        int length = Words.getInt(end, 0);
        long start = file.size() - 8 - length;
        FileMetaData metadata = Thrift.parse(new FileMetaData(), file.read(start, length));
        if (metadata.isSetEncryption_algorithm()) {
            throw encrypted(file);
        }
        FileSchema schema = new FileSchema(metadata.getSchema());
        List<Group> groups = new ArrayList<>();
        long rows = 0;
        long rowBytes = 0;
        long storedBytes = length;
        for (RowGroup group : metadata.getRow_groups()) {
            Corruption.check(
                    group.getNum_rows() >= 0
                            && group.getColumnsSize() == schema.leaves().size(),
                    "a row group does not fit its schema");
            if (group.getNum_rows() == 0) {
                continue;
            }
            long endRow = Math.addExact(rows, group.getNum_rows());
            List<LeafChunk> chunks = new ArrayList<>();
            for (SchemaNode.Leaf leaf : schema.leaves()) {
                ColumnChunk chunk = group.getColumns().get(leaf.index());
                chunks.add(new LeafChunk(chunk, leaf, rows, endRow, start, hasKnownOrder(metadata, leaf)));
                storedBytes +=
                        Math.max(0L, chunk.getColumn_index_length()) + Math.max(0, chunk.getOffset_index_length());
            }
            groups.add(new Group(rows, endRow, chunks));
            rows = endRow;
            rowBytes = Math.max(rowBytes, group.getTotal_byte_size() / group.getNum_rows());
        }
        Corruption.check(rows == metadata.getNum_rows(), "its row groups do not add up to its number of rows");
        return new Footer(
                schema,
                groups,
                rows,
                rowBytes,
                LEAST_HEAP_BYTES + HEAP_BYTES_PER_STORED_BYTE * storedBytes,
                slotLegends(metadata));
    }

    private static @Nullable String slotLegends(FileMetaData metadata) {
        for (KeyValue property :
                metadata.isSetKey_value_metadata() ? metadata.getKey_value_metadata() : List.<KeyValue>of()) {
            if (property.getKey().equals(SlotLegend.PROPERTY)) {
                return property.getValue();
            }
        }
        return null;
    }

    /** The chunk of the leaf that holds the row. */
    public LeafChunk chunkWith(long row, SchemaNode.Leaf leaf) {
        int low = 0;
        int high = groups.size() - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (groups.get(middle).endRow() <= row) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return groups.get(low).chunks().get(leaf.index());
    }

    private static boolean hasKnownOrder(FileMetaData metadata, SchemaNode.Leaf leaf) {
        List<ColumnOrder> orders = metadata.getColumn_orders();
        return orders != null
                && leaf.index() < orders.size()
                && orders.get(leaf.index()).isSet();
    }

    private static SkiffException encrypted(InputFile file) {
        return new SkiffException(
                ErrorCode.UNSUPPORTED, "The file " + file.location() + " is encrypted, which is not supported");
    }
}
