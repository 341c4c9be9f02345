package dev.skiff.storage.index;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.IndexEntry.VectorRange;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads and writes a table's index files. The commit syncs what is written here. Several threads may use it. */
public final class IndexFiles {
    private static final int VECTOR_FILE_VERSION = 1;

    private final FileIo io;
    private final DataPaths paths;
    private final boolean bitmap64;

    public IndexFiles(TableHandle store, TableSchema schema) {
        this.io = store.io();
        this.paths = store.paths().data(schema);
        this.bitmap64 = schema.options().flag("deletion-vectors.bitmap64");
    }

    public Location location(IndexEntry entry) {
        return entry.location(paths);
    }

    /** The hashes of the keys that a dynamic bucket has, in no order. */
    public int[] readHashes(IndexEntry entry) {
        byte[] content = io.read(location(entry));
        if (content.length != entry.fileSize() || content.length % Integer.BYTES != 0) {
            throw corrupt(entry, "it has " + content.length + " bytes, and was written with " + entry.fileSize());
        }
        int[] hashes = new int[content.length / Integer.BYTES];
        ByteBuffer.wrap(content).asIntBuffer().get(hashes);
        return hashes;
    }

    /** Writes all the hashes of a bucket; the entry replaces the bucket's old one. */
    public IndexEntry writeHashes(BucketId bucket, int[] hashes) {
        ByteBuffer content = ByteBuffer.allocate(Math.multiplyExact(hashes.length, Integer.BYTES));
        content.asIntBuffer().put(hashes);
        return write(bucket, IndexEntry.HASH, content.array(), hashes.length, List.of());
    }

    public DeletionVector readVector(IndexEntry entry, VectorRange range) {
        try (InputFile file = io.open(location(entry), entry.fileSize())) {
            return readVector(file, entry, range);
        }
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
        return write(bucket, IndexEntry.DELETION_VECTORS, content.toByteArray(), ranges.size(), List.copyOf(ranges));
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

    private IndexEntry write(BucketId bucket, String type, byte[] content, long count, List<VectorRange> ranges) {
        DataPaths.NewFile file = paths.newIndexFile(bucket.partition(), bucket.bucket());
        try (OutputStream out = io.create(file.location())) {
            out.write(content);
        } catch (IOException e) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + file.location() + ": " + e.getMessage(), e);
        }
        return new IndexEntry(
                bucket.partition(),
                bucket.bucket(),
                type,
                file.name(),
                content.length,
                count,
                ranges,
                file.externalPath(),
                null);
    }

    private SkiffException corrupt(IndexEntry entry, String reason) {
        return new SkiffException(ErrorCode.CORRUPT_FILE, "The file " + location(entry) + " is corrupt: " + reason);
    }
}
