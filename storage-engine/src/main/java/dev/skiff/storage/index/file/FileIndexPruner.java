package dev.skiff.storage.index.file;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.RowPruner;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.fs.FileKey;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Chars;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/** Rules out some rows of a data file by its indexes, without opening it. The cache keeps what is read of an index file. */
public final class FileIndexPruner implements RowPruner {
    /** Passing over fewer rows saves less than ending a batch costs. */
    private static final int LEAST_GAP = 1024;

    /** A head of up to this size takes one request. */
    private static final int FIRST_READ_BYTES = 4096;

    private final TableHandle store;
    private final DataFile data;
    private final Location location;
    private final RowRange rows;
    private final TaskContext context;

    private record Head(List<IndexBundle.Part> parts, long fileSize) {}

    /** @param location that of the data file, which {@link DataFile#hasIndexes} */
    public FileIndexPruner(TableHandle store, DataFile data, Location location, RowRange rows, TaskContext context) {
        this.store = store;
        this.data = data;
        this.location = data.embeddedIndex() != null
                ? location
                : location.parent().resolve(Objects.requireNonNull(data.indexFile()));
        this.rows = rows;
        this.context = context;
    }

    @Override
    public List<RowRange> candidateRows(Predicate predicate) {
        try {
            MutableRoaringBitmap all = new MutableRoaringBitmap();
            all.add(rows.start(), rows.end());
            List<RowRange> ranges = ranges(match(predicate, all));
            context.tally()
                    .add(
                            Tally.Counter.ROWS_SKIPPED_BY_INDEX,
                            rows.length()
                                    - ranges.stream()
                                            .mapToLong(RowRange::length)
                                            .sum());
            return ranges;
        } catch (SkiffException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new SkiffException(
                    ErrorCode.CORRUPT_FILE,
                    "The file index of " + location
                            + " is damaged. To read without it, set 'file-index.read.enabled' to"
                            + " 'false'; sys.rewrite_file_index builds it again",
                    e);
        }
    }

    /** Those of the candidates that may match. Neither bitmap may be changed. */
    private MutableRoaringBitmap match(Predicate predicate, MutableRoaringBitmap candidates) {
        if (candidates.isEmpty()) {
            return candidates;
        }
        if (predicate instanceof Predicate.Leaf leaf) {
            return matchLeaf(leaf, candidates);
        }
        if (predicate instanceof Predicate.Or or) {
            MutableRoaringBitmap any = new MutableRoaringBitmap();
            or.parts().forEach(part -> any.or(match(part, candidates)));
            return any;
        }
        MutableRoaringBitmap left = candidates;
        for (Predicate part : predicate.conjuncts()) {
            left = match(part, left);
        }
        return left;
    }

    private MutableRoaringBitmap matchLeaf(Predicate.Leaf leaf, MutableRoaringBitmap candidates) {
        IndexKeys keys = new IndexKeys(leaf.field().type());
        MutableRoaringBitmap left = candidates;
        for (IndexKind kind : IndexKind.values()) {
            if (!left.isEmpty() && isIndexedAsRead(keys.type()) && kind.serves(leaf, keys)) {
                ByteBuffer body = body(leaf.field().name(), kind);
                left = body == null ? left : kind.match(body, keys, leaf, left);
            }
        }
        return left;
    }

    /** SQL equates values that indexes keep apart (-0.0 and 0.0, a CHAR with more spaces), and ORC moves some dates and times. */
    private boolean isIndexedAsRead(DataType type) {
        boolean moved = data.isOrc() && (type instanceof TimestampType || type.kind() == TypeKind.DATE);
        return !type.kind().isApproximate() && !Chars.isChar(type) && !moved;
    }

    /** Null if there is no such index, or it is too large to keep, when each split would have to read it again. */
    private @Nullable ByteBuffer body(String column, IndexKind kind) {
        Bytes embedded = data.embeddedIndex();
        Head head = embedded != null
                ? new Head(IndexBundle.parts(embedded.array()), embedded.array().length)
                : store.cache()
                        .get(FileKey.of(store.io(), location, "index head"), this::readHead, found -> FIRST_READ_BYTES);
        for (IndexBundle.Part part : head.parts()) {
            if (part.column().equals(column)
                    && part.kind().equals(kind.label)
                    && part.start() >= 0
                    && part.length() <= store.cache().largestEntry()) {
                return embedded != null
                        ? ByteBuffer.wrap(embedded.array()).slice(part.start(), part.length())
                        : ByteBuffer.wrap(store.cache()
                                .get(
                                        FileKey.of(store.io(), location, "index body", part.start()),
                                        () -> read(part.start(), part.length(), head.fileSize()),
                                        bytes -> bytes.length));
            }
        }
        return null;
    }

    /** The rows do not depend on an index, so one that is gone fails no query. */
    private Head readHead() {
        long size = store.io().status(location).map(FileStatus::size).orElse(0L);
        if (size == 0) {
            context.warn("The file index " + location + " is missing; sys.rewrite_file_index builds it again");
            return new Head(List.of(), 0);
        }
        byte[] first = read(0, (int) Math.min(size, FIRST_READ_BYTES), size);
        int length = IndexBundle.headLength(first);
        return new Head(IndexBundle.parts(length <= first.length ? first : read(0, length, size)), size);
    }

    private byte[] read(int start, int length, long fileSize) {
        Objects.checkFromIndexSize(start, length, fileSize);
        try (InputFile file = store.io().open(location, fileSize)) {
            context.tally().add(Tally.Counter.BYTES_READ, length);
            return file.read(start, length);
        }
    }

    private static List<RowRange> ranges(MutableRoaringBitmap matches) {
        List<RowRange> ranges = new ArrayList<>();
        for (long start = matches.nextValue(0); start >= 0; ) {
            long last = start;
            long further;
            while ((further = matches.previousValue((int) Math.min(Integer.MAX_VALUE, last + LEAST_GAP))) > last) {
                last = further;
            }
            ranges.add(new RowRange(start, last + 1));
            start = matches.nextValue((int) last + 1);
        }
        return ranges;
    }
}
