package dev.skiff.storage.read.file;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.blob.BlobColumns;
import dev.skiff.storage.format.blob.BlobDescriptor;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.rules.BlobPacks;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.BlobSource;
import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Vector;

/**
 * Decides what a reader gets for a BLOB. A descriptor can name any file, so one that leads out of the table is followed only for a
 * connection that may read such files anyway.
 */
final class BlobAccess {
    private static final String AS_DESCRIPTOR = "blob-as-descriptor";

    /** A value may be named, measured and passed on without being read, so the refusal waits for that. */
    private static final BlobSource OUT_OF_REACH = (file, fileSize, offset, length) -> {
        throw outOfReach(file);
    };

    private final TableHandle store;
    private final boolean showsDescriptors;
    private final boolean keepsDescriptors;

    /** @param rewrites whether the rows go to other files of the table, which take stored descriptors as they are */
    BlobAccess(TableState state, boolean rewrites) {
        store = state.store();
        showsDescriptors = state.schema().options().flag(AS_DESCRIPTOR) && !rewrites;
        keepsDescriptors = showsDescriptors || rewrites;
    }

    /** The values of a {@code .blob} file, as the options want them shown. */
    Vector shown(Vector ranges) {
        return !showsDescriptors
                ? ranges
                : BlobColumns.convert(ranges, ranges.type(), value -> {
                    BlobValue.Range range = (BlobValue.Range) value;
                    String uri = new Location(range.file()).toUri();
                    return new BlobValue.Inline(
                            new Bytes(new BlobDescriptor(uri, range.offset(), range.length()).toBytes()));
                });
    }

    /** The column as an ordinary file has it, which is with descriptors in place of BLOBs. */
    static Field asStored(Field column) {
        return column.type().contains(TypeKind.BLOB) ? column.withType(BlobColumns.asBytes(column.type())) : column;
    }

    /** The BLOBs that an ordinary file's descriptors name. */
    Vector behind(Vector descriptors, DataType type, Location holder, TaskContext context) {
        return BlobColumns.convert(descriptors, type, bytes -> follow((Bytes) bytes, holder, context));
    }

    private BlobValue follow(Bytes stored, Location holder, TaskContext context) {
        if (keepsDescriptors) {
            return new BlobValue.Inline(stored);
        }
        BlobDescriptor descriptor = BlobDescriptor.parse(stored.array());
        if (descriptor == null) {
            throw new SkiffException(
                    ErrorCode.CORRUPT_FILE, "The data file " + holder + " has a BLOB descriptor that is damaged");
        }
        Location target = isWeb(descriptor.uri()) ? null : Location.ofUri(descriptor.uri());
        if (target == null
                || !(context.settings().fileAccess()
                        || BlobPacks.isPackOf(target.path(), store.paths().root()))) {
            if (descriptor.length() < 0) {
                throw outOfReach(descriptor.uri());
            }
            return new BlobValue.Range(OUT_OF_REACH, descriptor.uri(), 0, descriptor.offset(), descriptor.length());
        }
        long end = descriptor.length() >= 0
                ? descriptor.offset() + descriptor.length()
                : store.io()
                        .status(target)
                        .orElseThrow(() -> new SkiffException(
                                ErrorCode.FILE_NOT_FOUND, "The file " + target + " of a BLOB does not exist"))
                        .size();
        return new BlobValue.Range(
                store.io(), target.path(), end, descriptor.offset(), Math.max(0, end - descriptor.offset()));
    }

    private static boolean isWeb(String uri) {
        return uri.matches("(?is)(https?|s?ftp):.*");
    }

    private static SkiffException outOfReach(String uri) {
        String remedy = ". The hint '" + AS_DESCRIPTOR + "' = 'true' gives the descriptor itself";
        return isWeb(uri)
                ? new SkiffException(
                        ErrorCode.UNSUPPORTED, "A BLOB is behind a web address, which Skiff does not call" + remedy)
                : new SkiffException(
                        ErrorCode.ACCESS_DENIED,
                        "A BLOB lies in " + uri
                                + ", outside its table, which needs the connection property fileAccess=true" + remedy);
    }
}
