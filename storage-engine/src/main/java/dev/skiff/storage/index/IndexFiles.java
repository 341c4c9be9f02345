package dev.skiff.storage.index;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileKey;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.IndexEntry.VectorRange;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.Cache;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Reads and writes a table's index files. The commit syncs what is written here. Several threads may use it. */
public final class IndexFiles {
    private static final int VECTOR_FILE_VERSION = 1;
    private static final int LOCAL_PIECE_BYTES = 256 << 10;
    private static final int REMOTE_PIECE_BYTES = 4 << 20;

    private final FileIo io;
    private final Cache cache;
    private final DataPaths paths;
    private final boolean bitmap64;

    public IndexFiles(TableHandle store, TableSchema schema) {
        this.io = store.io();
        this.cache = store.cache();
        this.paths = store.paths().data(schema);
        this.bitmap64 = schema.options().flag("deletion-vectors.bitmap64");
    }

    Location location(IndexEntry entry) {
        return entry.location(paths);
    }

    /** At most so many of the hashes of the keys that a dynamic bucket has, from a position in its file on. */
    public int[] readHashes(IndexEntry entry, long from, int most) {
        int[] hashes = new int[(int) Math.min(most, hashCount(entry) - from)];
        try (InputFile file = io.open(location(entry), entry.fileSize())) {
            ByteBuffer.wrap(file.read(from * Integer.BYTES, hashes.length * Integer.BYTES))
                    .asIntBuffer()
                    .get(hashes);
        }
        return hashes;
    }

    public long hashCount(IndexEntry entry) {
        if (entry.fileSize() < 0 || entry.fileSize() % Integer.BYTES != 0) {
            throw corrupt(entry, "its " + entry.fileSize() + " bytes are no whole number of hashes");
        }
        return entry.fileSize() / Integer.BYTES;
    }

    /** Gives all of a bucket's hashes, with only a piece of the file in memory at a time. */
    public void forEachHash(IndexEntry entry, IntConsumer action) {
        forEachPiece(entry, piece -> {
            while (piece.hasRemaining()) {
                action.accept(piece.getInt());
            }
        });
    }

    /** Writes all the hashes of a bucket: those of its old entry, which the new one replaces, and some more. */
    public IndexEntry writeHashes(BucketId bucket, @Nullable IndexEntry old, int[] more) {
        ByteBuffer added = ByteBuffer.allocate(Math.multiplyExact(more.length, Integer.BYTES));
        added.asIntBuffer().put(more);
        long size = (old == null ? 0 : old.fileSize()) + added.capacity();
        return write(bucket, IndexEntry.HASH, size, size / Integer.BYTES, List.of(), out -> {
            if (old != null) {
                forEachPiece(old, out);
            }
            out.accept(added);
        });
    }

    public DeletionVector readVector(IndexEntry entry, VectorRange range) {
        Location location = location(entry);
        return cache.get(
                FileKey.of(io, location, "deletion vector", range),
                () -> {
                    try (InputFile file = io.open(location, entry.fileSize())) {
                        return readVector(file, entry, range);
                    }
                },
                DeletionVector::heapBytes);
    }

    /** Every vector of the file, by the name of its data file. */
    public Map<String, DeletionVector> readVectors(IndexEntry entry) {
        Map<String, DeletionVector> vectors = new LinkedHashMap<>();
        try (InputFile file = io.open(location(entry), entry.fileSize())) {
            entry.vectors().forEach(range -> vectors.put(range.dataFileName(), readVector(file, entry, range)));
        }
        return vectors;
    }

    /** Writes one file with the vectors, which are keyed by the names of their data files. */
    public IndexEntry writeVectors(BucketId bucket, Map<String, DeletionVector> vectors) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        content.write(VECTOR_FILE_VERSION);
        List<VectorRange> ranges = new ArrayList<>();
        vectors.forEach((dataFile, vector) -> {
            byte[] framed = DeletionVectorCodec.encode(vector, bitmap64);
            // Paimon counts the frame in the length of a 64-bit vector, and not in that of a 32-bit one.
            int length = framed.length - (bitmap64 ? 0 : DeletionVectorCodec.FRAME_BYTES);
            ranges.add(new VectorRange(dataFile, content.size(), length, vector.cardinality()));
            content.writeBytes(framed);
        });
        return write(
                bucket,
                IndexEntry.DELETION_VECTORS,
                content.size(),
                ranges.size(),
                List.copyOf(ranges),
                out -> out.accept(ByteBuffer.wrap(content.toByteArray())));
    }

    private DeletionVector readVector(InputFile file, IndexEntry entry, VectorRange range) {
        long length = Math.min((long) range.length() + DeletionVectorCodec.FRAME_BYTES, file.size() - range.offset());
        if (range.offset() < 0 || length < 0 || length > Integer.MAX_VALUE) {
            throw corrupt(entry, "the deletion vector of " + range.dataFileName() + " lies outside it");
        }
        try {
            return DeletionVectorCodec.decode(file.read(range.offset(), (int) length));
        } catch (IOException e) {
            throw corrupt(entry, String.valueOf(e.getMessage()));
        }
    }

    private void forEachPiece(IndexEntry entry, Consumer<ByteBuffer> action) {
        long size = hashCount(entry) * Integer.BYTES;
        try (InputFile file = io.open(location(entry), size)) {
            int most = file.location().isRemote() ? REMOTE_PIECE_BYTES : LOCAL_PIECE_BYTES;
            byte[] piece = new byte[(int) Math.min(most, file.size())];
            for (long position = 0; position < file.size(); position += piece.length) {
                int length = (int) Math.min(piece.length, file.size() - position);
                file.readFully(position, piece, 0, length);
                action.accept(ByteBuffer.wrap(piece, 0, length));
            }
        }
    }

    /** @param content gives the file's pieces, each wrapped from the start of its array */
    private IndexEntry write(
            BucketId bucket,
            String type,
            long size,
            long count,
            List<VectorRange> ranges,
            Consumer<Consumer<ByteBuffer>> content) {
        DataPaths.NewFile file = paths.newIndexFile(bucket.partition(), bucket.bucket());
        try (OutputStream out = io.create(file.location())) {
            content.accept(piece -> {
                try {
                    out.write(piece.array(), piece.arrayOffset(), piece.limit());
                } catch (IOException e) {
                    throw writeFailure(file.location(), e);
                }
            });
        } catch (IOException e) {
            throw writeFailure(file.location(), e);
        }
        return new IndexEntry(
                bucket.partition(), bucket.bucket(), type, file.name(), size, count, ranges, file.externalPath(), null);
    }

    private static SkiffException writeFailure(Location file, IOException cause) {
        return new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + file + ": " + cause.getMessage(), cause);
    }

    private SkiffException corrupt(IndexEntry entry, String reason) {
        return new SkiffException(ErrorCode.CORRUPT_FILE, "The file " + location(entry) + " is corrupt: " + reason);
    }
}
