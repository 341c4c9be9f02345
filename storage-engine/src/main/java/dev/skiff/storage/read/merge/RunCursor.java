package dev.skiff.storage.read.merge;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.file.BatchSizes;
import dev.skiff.storage.read.file.FileCursor;
import dev.skiff.storage.read.file.FilePart;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A place in one sorted run: the chunk of records that is being merged, and the files that are still to come. */
final class RunCursor implements AutoCloseable {
    /**
     * What all the runs of a merge are read with.
     *
     * @param columns each once, the key's first
     * @param matcher the test of {@code keyPredicate}; null if all keys match
     * @param heldBytes 0 if files stay open. Otherwise a run decodes about so many bytes of all columns, and closes its file
     */
    record Setup(
            TableFiles table,
            List<Integer> columns,
            Predicate keyPredicate,
            @Nullable KeyMatcher matcher,
            long heldBytes,
            ChunkSpool spool,
            TaskContext context) {}

    /** One row of some key columns. */
    record RunKey(List<FlatVector> columns, int row) {
        int compareTo(RunKey other) {
            return RowSorter.compare(columns, row, other.columns, other.row);
        }
    }

    /** Consecutive records of a chunk. */
    record Slice(KeyChunk chunk, int from, int size) {}

    private static final int MAX_CHUNK_BATCHES = 4;
    private static final long MAX_CHUNK_BYTES = 2 << 20;
    private static final int CHUNKS_IN_MEMORY = 256;
    private static final int MIN_HELD_ROWS = 16;
    private static final int HELD_BYTES_PER_VALUE = 16;

    /** A run that closes its file first decodes up to a usual page, within these other limits. */
    private static final int SPOOLED_ROWS = 20_000;

    private static final int MAX_SPOOLED_CHUNKS = 32;
    private static final long MAX_SPOOLED_BYTES = 4 << 20;

    private final Setup setup;
    private final List<ManifestEntry> files;
    private final Deque<Supplier<KeyChunk>> spooled = new ArrayDeque<>(0);
    private int nextFile;
    private @Nullable RunKey nextFileStart;
    private @Nullable FileCursor file;
    private @Nullable KeyChunk chunk;
    private long chunkBytes;
    private int fewRows;
    private int position;

    RunCursor(Setup setup, List<ManifestEntry> files) {
        this.setup = setup;
        this.files = files;
    }

    /** The decoded records that have not been taken. */
    int ready() {
        return chunk == null ? 0 : chunk.size() - position;
    }

    /** What its records take. An open file reserves for itself. */
    long retainedBytes() {
        return chunkBytes;
    }

    /** Whether there may be records after those that are ready. */
    boolean hasMore() {
        return nextFile < files.size() || !spooled.isEmpty() || (file != null && file.hasNext());
    }

    /** Makes records ready, unless the run ends or goes on only after the bound. Slices taken before become invalid. */
    void fill(@Nullable RunKey bound) {
        while (ready() == 0) {
            setup.context().checkCancelled();
            FileCursor current = file;
            if (current != null && !spooled.isEmpty()) {
                start(spooled.remove().get(), current);
                continue;
            }
            if (current != null && current.hasNext()) {
                load(current);
                continue;
            }
            close();
            if (nextFile == files.size() || (bound != null && nextFileStart().compareTo(bound) > 0)) {
                return;
            }
            nextFileStart = null;
            file = new FileCursor(
                    setup.table(),
                    FilePart.whole(files.get(nextFile++)),
                    setup.keyPredicate(),
                    setup.columns(),
                    setup.context());
        }
    }

    /**
     * Adds a spooled chunk if few records are ready. A window ends where the first run runs out, so without this there would be
     * one for each chunk of each run, with a few records of every other.
     */
    void topUp() {
        if (chunk != null
                && file != null
                && ready() > 0
                && ready() < fewRows
                && !spooled.isEmpty()
                && setup.spool().works()) {
            start(chunk.joinedWith(position, spooled.remove().get(), setup.columns()), file);
        }
    }

    /** The key of the ready record at this distance from the first. */
    RunKey keyAt(int distance) {
        return new RunKey(Objects.requireNonNull(chunk).keys(), position + distance);
    }

    /** The number of ready records whose key is not above the bound. */
    int countUpTo(@Nullable RunKey bound) {
        int low = 0;
        int high = ready();
        if (bound != null && high > 0 && keyAt(0).compareTo(bound) > 0) {
            return 0;
        }
        while (bound != null && low < high) {
            int middle = (low + high) >>> 1;
            if (keyAt(middle).compareTo(bound) <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return high;
    }

    Slice take(int count) {
        position += count;
        return new Slice(Objects.requireNonNull(chunk), position - count, count);
    }

    @Override
    public void close() {
        FileCursor open = file;
        file = null;
        chunk = null;
        chunkBytes = 0;
        if (open != null) {
            open.close();
        }
    }

    private void load(FileCursor current) {
        int rows = chunkRows(current);
        KeyChunk first = decode(current, rows);
        if (first == null) {
            return;
        }
        if (setup.heldBytes() > 0) {
            fewRows = rows / 2;
            spoolAfter(current, rows);
            current.close();
        }
        start(first, current);
    }

    private void spoolAfter(FileCursor current, int rows) {
        long most = Math.min(
                (long) MAX_SPOOLED_CHUNKS * rows, Math.min(SPOOLED_ROWS, MAX_SPOOLED_BYTES / current.rowBytes()));
        for (long done = rows;
                2L * rows <= most
                        && done < most
                        && current.hasNext()
                        && setup.spool().works();
                done += rows) {
            KeyChunk next = decode(current, (int) Math.min(rows, most - done));
            if (next != null) {
                spooled.add(next.moveTo(setup.spool(), setup.columns()));
            }
        }
    }

    private void start(KeyChunk next, FileCursor current) {
        chunk = next;
        chunkBytes = next.retainedBytes() + (setup.heldBytes() > 0 ? current.deletedBytes() : 0);
        position = 0;
    }

    /** The records that match among the next so many; null if none does. */
    private @Nullable KeyChunk decode(FileCursor current, int rows) {
        FileCursor.Span span = current.next(rows);
        if (span.size() == 0) {
            return null;
        }
        KeyChunk loaded = new KeyChunk(current, span, setup.table().keyPositions());
        KeyMatcher matcher = setup.matcher();
        if (matcher != null && !matcher.matchesAll(loaded.keys(), loaded.size())) {
            if (matcher.isPastLastMatch(loaded.keys(), loaded.size() - 1)) {
                current.skipRest();
            }
            int[] matching = new int[loaded.size()];
            loaded.keep(matching, matcher.select(loaded.keys(), loaded.size(), matching));
        }
        if (loaded.size() == 0) {
            return null;
        }
        if (setup.heldBytes() > 0) {
            setup.columns().forEach(loaded::hold);
        }
        return loaded;
    }

    private int chunkRows(FileCursor current) {
        if (setup.heldBytes() == 0) {
            // Every run's chunk ends a window, and each window costs a call for each run and column.
            long affordable =
                    Math.min(MAX_CHUNK_BYTES, setup.context().memory().limit() / CHUNKS_IN_MEMORY) / current.rowBytes();
            return (int) Math.max(
                    BatchSizes.rowsOf(current.rowBytes(), setup.context()),
                    Math.min((long) MAX_CHUNK_BATCHES * setup.context().batchSize(), affordable));
        }
        long rowBytes = current.rowBytes()
                + (long) HELD_BYTES_PER_VALUE * setup.columns().size();
        return (int) Math.max(MIN_HELD_ROWS, Math.min(16L * setup.context().batchSize(), setup.heldBytes() / rowBytes));
    }

    private RunKey nextFileStart() {
        if (nextFileStart == null) {
            List<DataType> types = setup.table().keyType().types();
            BinaryRow lowest = files.get(nextFile).file().lowestKey(types);
            List<FlatVector> columns = new ArrayList<>();
            for (int i = 0; i < types.size(); i++) {
                columns.add(Vector.of(types.get(i), lowest.value(i, types.get(i))));
            }
            nextFileStart = new RunKey(columns, 0);
        }
        return nextFileStart;
    }
}
