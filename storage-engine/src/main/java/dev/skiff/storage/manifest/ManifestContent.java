package dev.skiff.storage.manifest;

import dev.skiff.storage.row.BinaryRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one manifest as the cache holds them. Those of a large manifest of which only some partitions were
 * wanted stay encoded, which takes no time and a third of the room. Several threads may use it.
 */
final class ManifestContent {
    /** About what an entry's objects take once it is decoded, beside its rows and its index. */
    private static final long DECODED_ENTRY_BYTES = 500;

    /** An entry's offset and block, its place in the index, and the reference to its partition. */
    private static final long ENCODED_ENTRY_BYTES = 20;

    private static final long PARTITION_BYTES = 56;

    private final @Nullable AvroType type;
    private final long room;
    private final List<ManifestEntry> decoded = new ArrayList<>();
    private final List<BinaryRow> partitions = new ArrayList<>();
    private final List<Encoded> blocks = new ArrayList<>();
    private long bytes;
    private @Nullable PartitionIndex index;

    /** A block, with the position of its first entry in the manifest. */
    private record Encoded(int first, AvroBlock block, int[] offsets) {}

    /**
     * Starts empty, and is filled in one of the two forms before it is shared.
     *
     * @param type the file's schema; null if Skiff has just written it
     * @param room past this many bytes it keeps nothing
     */
    ManifestContent(@Nullable AvroType type, long room) {
        this.type = type;
        this.room = room;
    }

    void add(ManifestEntry entry) {
        DataFile file = entry.file();
        if (reserve(DECODED_ENTRY_BYTES
                + 4L * file.minKey().serialize().length
                + 3L * file.valueStats().min().serialize().length
                + (file.embeddedIndex() == null ? 0 : file.embeddedIndex().array().length))) {
            decoded.add(entry);
            partitions.add(entry.partition());
        }
    }

    /** Adds a block, with the offset and the partition of each of its entries. */
    void add(AvroBlock block, int[] offsets, List<BinaryRow> partitionOfEntry) {
        long size = block.byteCount() + ENCODED_ENTRY_BYTES * offsets.length;
        BinaryRow previous = null;
        for (BinaryRow partition : partitionOfEntry) {
            size += partition.equals(previous) ? 0 : PARTITION_BYTES + partition.serialize().length;
            previous = partition;
        }
        if (reserve(size)) {
            blocks.add(new Encoded(partitions.size(), block, offsets));
            partitions.addAll(partitionOfEntry);
        }
    }

    /** False if the entries did not fit into the room. */
    boolean isWhole() {
        return bytes <= room;
    }

    boolean isDecoded() {
        return blocks.isEmpty();
    }

    long bytes() {
        return bytes;
    }

    @Nullable
    AvroType type() {
        return type;
    }

    /** Gives every entry of the decoded form. */
    void forEach(Consumer<ManifestEntry> action) {
        decoded.forEach(action);
    }

    void forEach(PartitionFilter filter, Consumer<ManifestEntry> action) {
        IntFunction<ManifestEntry> entries = isDecoded() ? decoded::get : new Decoder();
        for (int position : index(filter).find(filter)) {
            action.accept(entries.apply(position));
        }
    }

    private synchronized PartitionIndex index(PartitionFilter filter) {
        if (index == null) {
            index = new PartitionIndex(partitions, filter);
        }
        return index;
    }

    private boolean reserve(long more) {
        bytes += more;
        if (!isWhole()) {
            decoded.clear();
            partitions.clear();
            blocks.clear();
        }
        return isWhole();
    }

    /** Decodes entries at ascending positions. */
    private final class Decoder implements IntFunction<ManifestEntry> {
        private final ManifestCodec codec = new ManifestCodec();
        private int current;

        @Override
        public ManifestEntry apply(int position) {
            while (current + 1 < blocks.size() && blocks.get(current + 1).first() <= position) {
                current++;
            }
            Encoded encoded = blocks.get(current);
            return encoded.block().decodeAt(encoded.offsets()[position - encoded.first()], codec::entry);
        }
    }
}
