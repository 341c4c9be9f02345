package dev.skiff.storage.write.file;

import dev.skiff.storage.format.FileOutput;
import dev.skiff.storage.format.blob.BlobColumns;
import dev.skiff.storage.format.blob.BlobDescriptor;
import dev.skiff.storage.format.blob.BlobFileWriter;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.schema.rules.BlobPacks;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The BLOBs of one data file of a primary-key table. New ones go to packs, those that are in a pack of the table stay there, and
 * the file stores their descriptors. An extra file lists the packs that it needs.
 */
final class PackedBlobs implements AutoCloseable {
    private static final String LIST_SUFFIX = ".blobref";
    private static final int LIST_MAGIC = 0x50424C52;
    private static final int LIST_VERSION = 1;

    private final TableOutput output;
    private final Placement placement;
    private final Location tableFolder;
    private final TaskContext context;
    private final Set<Location> packs = new TreeSet<>(Comparator.comparing(Location::path));
    private @Nullable Pack current;

    private record Pack(Location file, BlobFileWriter writer) {}

    PackedBlobs(TableOutput output, Placement placement, Location tableFolder, TaskContext context) {
        this.output = output;
        this.placement = placement;
        this.tableFolder = tableFolder;
        this.context = context;
    }

    /** The records' values with the bytes of a descriptor for each BLOB. A retraction needs none. */
    Batch store(Records records) {
        List<Vector> columns = new ArrayList<>(records.values().columns());
        int[] rows = IntStream.range(0, records.size())
                .map(row -> records.isRetraction(row) ? records.size() : row)
                .toArray();
        columns.replaceAll(column -> {
            DataType type = column.type();
            if (!type.contains(TypeKind.BLOB)) {
                return column;
            }
            Vector kept = Vector.concat(type, List.of(column, ConstantVector.of(type, null, 1)))
                    .gather(rows, rows.length);
            return BlobColumns.convert(
                    kept,
                    BlobColumns.asBytes(type),
                    value -> new Bytes(describe((BlobValue) value).toBytes()));
        });
        return new Batch(columns, records.size());
    }

    /** Completes the last pack, writes the list beside the data file, and returns the list's name. */
    String finish(Location dataFile) {
        endPack();
        Location list = dataFile.parent().resolve(dataFile.name() + LIST_SUFFIX);
        FileOutput file = new FileOutput(output.io(), list, context);
        try (DataOutputStream out = new DataOutputStream(file)) {
            out.writeInt(LIST_MAGIC);
            CRC32 checksum = new CRC32();
            DataOutputStream checked = new DataOutputStream(new CheckedOutputStream(out, checksum));
            checked.writeByte(LIST_VERSION);
            checked.writeInt(packs.size());
            for (Location pack : packs) {
                checked.writeUTF(pack.parent().toUri());
                checked.writeUTF(pack.name());
            }
            out.writeInt((int) checksum.getValue());
        } catch (IOException e) {
            throw file.failure(e);
        }
        return list.name();
    }

    @Override
    public void close() {
        if (current != null) {
            current.writer().close();
        }
    }

    private BlobDescriptor describe(BlobValue value) {
        if (value instanceof BlobValue.Range range && BlobPacks.isPackOf(range.file(), tableFolder)) {
            return describe(new Location(range.file()), range.offset(), range.length());
        }
        if (current == null) {
            Location file = output.newFile(placement, BlobPacks.EXTENSION).location();
            current = new Pack(file, new BlobFileWriter(output.io(), file, context));
        }
        BlobDescriptor descriptor = describe(current.file(), current.writer().nextValueStart(), value.length());
        current.writer().write(Vector.of(SimpleType.BLOB, value), 0);
        if (current.writer().size() >= output.targetBlobFileSize()) {
            endPack();
        }
        return descriptor;
    }

    private BlobDescriptor describe(Location pack, long offset, long length) {
        packs.add(pack);
        return new BlobDescriptor(pack.toUri(), offset, length);
    }

    private void endPack() {
        if (current != null) {
            current.writer().finish();
            current = null;
        }
    }
}
