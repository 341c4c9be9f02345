package dev.skiff.storage.format.blob;

import dev.skiff.storage.format.FileOutput;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.zip.CRC32;

/** Writes one {@code .blob} file, a row at a time. */
public final class BlobFileWriter implements AutoCloseable {
    private static final int COPY_BYTES = 64 << 10;

    private final FileOutput out;
    private final TaskContext context;
    private final CRC32 checksum = new CRC32();
    private final LongStream.Builder lengths = LongStream.builder();
    private final byte[] buffer = new byte[COPY_BYTES];
    private long rowCount;

    public BlobFileWriter(FileIo io, Location file, TaskContext context) {
        this.out = new FileOutput(io, file, context);
        this.context = context;
    }

    /** Adds a row of a vector of BLOBs, or of arrays or maps of them. */
    public void write(FlatVector values, int row) {
        try {
            end(values.isNull(row) ? BlobLayout.NULL : record(values, row));
        } catch (IOException e) {
            throw out.failure(e);
        }
    }

    /** Adds a row that keeps the value which an older file has for it. */
    public void writeUnchanged() {
        end(BlobLayout.UNCHANGED);
    }

    public long rowCount() {
        return rowCount;
    }

    public long size() {
        return out.position();
    }

    /** Where the bytes of the next row will be, if it is a BLOB. */
    public long nextValueStart() {
        return out.position() + BlobLayout.RECORD_HEAD;
    }

    /** Completes and closes the file, and returns its size. */
    public long finish() {
        try (out) {
            byte[] list = BlobLayout.encode(lengths.build().toArray());
            put(list, list.length);
            putNumber(list.length, Integer.BYTES);
            putNumber(BlobLayout.VERSION, 1);
            return out.position();
        } catch (IOException e) {
            throw out.failure(e);
        }
    }

    @Override
    public void close() {
        out.close();
    }

    private void end(long length) {
        lengths.add(length);
        rowCount++;
    }

    private long record(FlatVector values, int row) throws IOException {
        long start = out.position();
        checksum.reset();
        putNumber(BlobLayout.RECORD_MAGIC, Integer.BYTES);
        if (values instanceof ListVector list) {
            putEntries(list, row);
        } else {
            copy(values, row);
        }
        long length = out.position() - start + BlobLayout.RECORD_TAIL;
        putNumber(length, Long.BYTES);
        putNumber(checksum.getValue(), Integer.BYTES);
        return length;
    }

    private void putEntries(ListVector list, int row) throws IOException {
        boolean isMap = list.type() instanceof MapType;
        putNumber(isMap ? BlobLayout.MAP_MAGIC : BlobLayout.ARRAY_MAGIC, Integer.BYTES);
        putNumber(BlobLayout.VERSION, 1);
        putNumber(list.length(row), Integer.BYTES);
        List<byte[]> lists = new ArrayList<>();
        for (FlatVector part : isMap ? List.of(list.keys(), list.values()) : List.of(list.entries())) {
            long[] sizes = new long[list.length(row)];
            for (int i = 0; i < sizes.length; i++) {
                int entry = list.start(row) + i;
                sizes[i] = part.isNull(entry) ? BlobLayout.NULL : copy(part, entry);
            }
            lists.add(BlobLayout.encode(sizes));
        }
        for (byte[] sizes : lists) {
            put(sizes, sizes.length);
        }
        for (byte[] sizes : lists) {
            putNumber(sizes.length, Integer.BYTES);
        }
    }

    /** Writes a BLOB or a map's key, and returns its length. */
    private long copy(FlatVector values, int row) throws IOException {
        long start = out.position();
        if (values.type().kind() == TypeKind.BLOB) {
            try (InputStream in = ((BytesVector) values).getBlob(row).open()) {
                for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                    context.checkCancelled();
                    put(buffer, count);
                }
            }
        } else if (BlobLayout.keyWidth(values.type()) == 0) {
            byte[] text = ((BytesVector) values).getBytes(row);
            put(text, text.length);
        } else {
            putNumber(
                    ((Number) Objects.requireNonNull(values.getObject(row))).longValue(),
                    BlobLayout.keyWidth(values.type()));
        }
        return out.position() - start;
    }

    private void putNumber(long value, int bytes) throws IOException {
        put(BlobLayout.numbers(new byte[Long.BYTES]).putLong(value).array(), bytes);
    }

    private void put(byte[] bytes, int length) throws IOException {
        checksum.update(bytes, 0, length);
        out.write(bytes, 0, length);
    }
}
