package dev.skiff.storage.format.blob;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Finds the values of one {@code .blob} file. They are ranges of it, which are read only when somebody opens them. */
public final class BlobFileReader implements AutoCloseable {
    private final FileIo io;
    private final MeteredInput file;
    private final Records records;

    /** For each row, where its record starts and its length, which may be one of those that stand for no record. */
    private record Records(long[] starts, long[] lengths) {}

    public BlobFileReader(FileIo io, Location location, long size, long rowCount, TaskContext context) {
        this.io = io;
        file = new MeteredInput(io, location, size, context);
        records = file.handTo(input -> {
            Records found = input.metadata(BlobFileReader::readRecords, all -> 2L * Long.BYTES * all.starts().length);
            Corruption.check(found.starts().length == rowCount, "it has another number of rows than its manifest says");
            return found;
        });
    }

    /** Whether the row's value is to be taken from an older file. */
    public boolean isUnchanged(int row) {
        return records.lengths()[row] == BlobLayout.UNCHANGED;
    }

    /** Some rows of a column that is a BLOB, or an ARRAY or MAP of them. */
    public FlatVector read(DataType type, int[] rows, int count) {
        VectorBuilder values = VectorBuilder.of(type, count);
        try {
            for (int i = 0; i < count; i++) {
                long length = records.lengths()[rows[i]];
                long start = records.starts()[rows[i]] + BlobLayout.RECORD_HEAD;
                long end = start + length - BlobLayout.RECORD_HEAD - BlobLayout.RECORD_TAIL;
                if (length < 0) {
                    values.appendNull();
                } else if (values instanceof ListVector.Builder list) {
                    readEntries(list, start, end);
                } else {
                    append(values, start, end - start);
                }
            }
        } catch (RuntimeException e) {
            throw Corruption.report(file.location(), e);
        }
        return values.build();
    }

    @Override
    public void close() {
        file.close();
    }

    private static Records readRecords(MeteredInput file) {
        Corruption.check(file.size() >= BlobLayout.FILE_TAIL, "it is too short");
        long listEnd = file.size() - BlobLayout.FILE_TAIL;
        ByteBuffer tail = BlobLayout.numbers(file.read(listEnd, BlobLayout.FILE_TAIL));
        int listBytes = tail.getInt();
        Corruption.check(tail.get() == BlobLayout.VERSION, "its version is unknown");
        Corruption.check(listBytes >= 0 && listBytes <= listEnd, "its list of lengths lies outside it");
        long[] lengths = BlobLayout.decode(file.read(listEnd - listBytes, listBytes));
        long[] starts = new long[lengths.length];
        long position = 0;
        for (int row = 0; row < lengths.length; row++) {
            Corruption.check(
                    lengths[row] >= BlobLayout.RECORD_HEAD + BlobLayout.RECORD_TAIL
                            || lengths[row] == BlobLayout.NULL
                            || lengths[row] == BlobLayout.UNCHANGED,
                    "a record is too short");
            starts[row] = position;
            position = Math.addExact(position, Math.max(0, lengths[row]));
        }
        Corruption.check(position == listEnd - listBytes, "its records do not fill it");
        return new Records(starts, lengths);
    }

    private void readEntries(ListVector.Builder list, long start, long end) {
        RowVector.Builder pairs = list.type() instanceof MapType ? (RowVector.Builder) list.entries() : null;
        List<VectorBuilder> parts = pairs == null ? List.of(list.entries()) : List.of(pairs.field(0), pairs.field(1));
        ByteBuffer head = BlobLayout.numbers(file.read(start, BlobLayout.LIST_HEAD));
        Corruption.check(
                head.getInt() == (pairs == null ? BlobLayout.ARRAY_MAGIC : BlobLayout.MAP_MAGIC)
                        && head.get() == BlobLayout.VERSION,
                "a record is of another kind than its column");
        int count = head.getInt();
        int[] listBytes = new int[parts.size()];
        long sizesStart = end - (long) Integer.BYTES * parts.size();
        BlobLayout.numbers(file.read(sizesStart, Integer.BYTES * parts.size()))
                .asIntBuffer()
                .get(listBytes);
        long listsStart = sizesStart - Arrays.stream(listBytes).asLongStream().sum();
        long position = start + BlobLayout.LIST_HEAD;
        Corruption.check(
                position <= listsStart && Arrays.stream(listBytes).allMatch(size -> size >= 0),
                "a record is too short");
        long listStart = listsStart;
        for (int part = 0; part < parts.size(); listStart += listBytes[part++]) {
            long[] lengths = BlobLayout.decode(file.read(listStart, listBytes[part]));
            Corruption.check(lengths.length == count, "a record has too few or too many lengths");
            for (long length : lengths) {
                Corruption.check(
                        length >= BlobLayout.NULL && length <= listsStart - position,
                        "an entry lies outside its record");
                append(parts.get(part), position, length);
                position += Math.max(0, length);
            }
        }
        for (int entry = 0; pairs != null && entry < count; entry++) {
            pairs.endValue();
        }
        list.endValue();
    }

    /** Appends a BLOB or a map's key. */
    private void append(VectorBuilder values, long start, long length) {
        DataType type = values.type();
        if (length == BlobLayout.NULL) {
            values.appendNull();
        } else if (type.kind() == TypeKind.BLOB) {
            values.appendObject(new BlobValue.Range(io, file.location().path(), file.size(), start, length));
        } else if (BlobLayout.keyWidth(type) == 0) {
            ((BytesVector.Builder) values).append(file.read(start, Math.toIntExact(length)));
        } else {
            Corruption.check(length == BlobLayout.keyWidth(type), "a key has the wrong length");
            int unused = Long.SIZE - Byte.SIZE * (int) length;
            long key = (BlobLayout.numbers(Arrays.copyOf(file.read(start, (int) length), Long.BYTES))
                                    .getLong()
                            << unused)
                    >> unused;
            values.appendObject(type.kind() == TypeKind.BIGINT ? (Object) key : (Object) (int) key);
        }
    }
}
