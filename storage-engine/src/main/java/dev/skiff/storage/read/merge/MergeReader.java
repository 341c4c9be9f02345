package dev.skiff.storage.read.merge;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.file.ReadSpec;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.read.merge.RunCursor.RunKey;
import dev.skiff.storage.read.merge.RunCursor.Slice;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the runs of a section side by side, in key order. Each step picks a bound up to which every run has its keys
 * decoded, and merges the records up to there as one {@link MergeWindow}.
 *
 * <p>An open file holds a page of each column. Where that would be too much, because the runs are many, each run
 * instead decodes its share of the memory and closes its file until it needs more. The rest of the page that it
 * is in waits in a {@link ChunkSpool}.
 */
public final class MergeReader implements BatchReader {
    private static final int MAX_OPEN_RUNS = 32;
    private static final long BYTES_PER_OPEN_COLUMN = 1 << 20;
    private static final long LEAST_HELD_BYTES = 2 << 20;
    private static final int MAX_WINDOW_BATCHES = 8;
    /** With less, a run decodes each page many times. */
    private static final long EASY_BYTES_PER_RUN = 32 << 10;
    /** With more, a window has only a few records of each. */
    private static final int MAX_RUNS_AT_EASE = 512;

    private final ReadSpec spec;
    private final TaskContext context;
    private final List<RunCursor> runs = new ArrayList<>();
    private final MergeBuffers buffers = new MergeBuffers();
    private final MemoryPool.Reservation memory;
    private final ChunkSpool spool;
    private final boolean stopsAtFirstHit;
    private final boolean fillsTogether;

    /** The most records that a window takes from one run, if that run goes on. */
    private int stride = Integer.MAX_VALUE;

    /** Returns only keys that match {@code keyRange}. */
    public MergeReader(ReadSpec request, Section section, Predicate keyRange, TaskContext context) {
        TableFiles table = request.table();
        BinaryRow partition = section.runs().get(0).get(0).partition();
        this.spec = request.within(column -> request.pruning().partitionBounds(partition, column), context);
        this.context = context;
        memory = context.memory().newReservation();
        spool = new ChunkSpool(context);

        List<Integer> columns = new ArrayList<>(table.keyPositions());
        columns.addAll(table.engine().decidingColumns());
        columns.addAll(spec.usedColumns());
        if (section.files().stream().anyMatch(table::mayHaveRetractions)) {
            columns.add(RecordColumns.KIND);
        }
        long heldBytes = heldBytes(section, columns.stream().distinct().count());
        if (heldBytes > 0 && !(context.allows(FastPath.MERGE_SHORTCUTS) && isInSequence(section))) {
            columns.add(RecordColumns.SEQUENCE);
        }
        fillsTogether = heldBytes > 0 || table.isRemote();
        Predicate keys = Predicate.and(keyRange, table.onKeys(spec.pruning().within(partition)));
        KeyMatcher matcher = keys.equals(Predicate.always()) ? null : new KeyMatcher(keys, table.keyType());
        RunCursor.Setup setup = new RunCursor.Setup(
                table, columns.stream().distinct().toList(), keys, matcher, heldBytes, spool, context);
        Optional<List<List<ManifestEntry>>> newestFirst = SingleKeyMerge.newestFirst(table, section, keys, context);
        stopsAtFirstHit = newestFirst.isPresent();
        newestFirst.orElse(section.runs()).forEach(run -> runs.add(new RunCursor(setup, run)));
    }

    /** Beyond so many runs, it pays to merge some of them into a file first. */
    public static int mostRunsAtEase(TaskContext context) {
        return (int) Math.max(MAX_OPEN_RUNS, Math.min(MAX_RUNS_AT_EASE, share(context) / 2 / EASY_BYTES_PER_RUN));
    }

    private static long share(TaskContext context) {
        return context.memory().limit() / (2L * context.threads());
    }

    /** Whether the files tell the order of the records, as they do unless writers raced. Then no window asks for their numbers. */
    private static boolean isInSequence(Section section) {
        List<ManifestEntry> files = section.files().stream()
                .sorted(Comparator.comparingLong(entry -> entry.file().minSequenceNumber()))
                .toList();
        return WindowRecords.areInSequence(files, ManifestEntry::file);
    }

    /** See {@link RunCursor.Setup#heldBytes}. */
    private long heldBytes(Section section, long columnCount) {
        long share = share(context);
        long whenOpen = 0;
        for (List<ManifestEntry> run : section.runs()) {
            long largest = run.stream()
                    .mapToLong(entry -> entry.file().fileSize())
                    .max()
                    .orElse(0);
            whenOpen += Math.min(4 * largest, columnCount * BYTES_PER_OPEN_COLUMN);
        }
        int runCount = section.runs().size();
        // The files reserve as they are opened, and this holds their place until then.
        boolean staysOpen =
                runCount <= 2 || (runCount <= MAX_OPEN_RUNS && whenOpen <= share && memory.tryResize(whenOpen));
        if (staysOpen) {
            return 0;
        }
        long held = share / 2;
        while (held > LEAST_HELD_BYTES && !memory.tryResize(Math.min(whenOpen, held))) {
            held /= 2;
        }
        return Math.max(1, held / runCount);
    }

    @Override
    public @Nullable Batch next() {
        for (List<Slice> slices = nextSlices(); !slices.isEmpty(); slices = nextSlices()) {
            context.checkCancelled();
            MergeWindow window = new MergeWindow(spec.table(), slices, buffers, context);
            Batch batch = spec.select(window.merge(spec.keepsRetractions()), context);
            memory.resize(retainedBytes());
            if (batch.size() > 0) {
                return batch;
            }
        }
        close();
        return null;
    }

    private long retainedBytes() {
        long bytes = buffers.retainedBytes();
        for (RunCursor run : runs) {
            bytes += run.retainedBytes();
        }
        return bytes;
    }

    private List<Slice> nextSlices() {
        runs.forEach(RunCursor::topUp);
        if (stopsAtFirstHit) {
            dropRunsAfterFirstHit();
        } else if (fillsTogether) {
            fillTogether();
        }
        RunKey bound = bound();
        for (RunCursor run : runs) {
            if (run.ready() == 0) {
                run.fill(bound);
                bound = tighten(bound, run);
            }
        }
        runs.removeIf(run -> run.ready() == 0 && !run.hasMore());

        int[] counts = new int[runs.size()];
        long total = countUpTo(bound, counts);
        while (total > (long) MAX_WINDOW_BATCHES * context.batchSize() && stride > 1) {
            stride = (int) Math.min(stride, total) / 2;
            // Runs that were left unfilled start after the old bound, and the new one is no higher.
            RunKey lower = bound();
            bound = bound == null || (lower != null && lower.compareTo(bound) < 0) ? lower : bound;
            total = countUpTo(bound, counts);
        }
        if (total < context.batchSize()) {
            stride = (int) Math.min(Integer.MAX_VALUE, 2L * stride);
        }
        List<Slice> slices = new ArrayList<>();
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] > 0) {
                slices.add(runs.get(i).take(counts[i]));
            }
        }
        return slices;
    }

    /** The dropped runs have not been opened. */
    private void dropRunsAfterFirstHit() {
        for (int i = 0; i < runs.size(); i++) {
            runs.get(i).fill(null);
            if (runs.get(i).ready() > 0) {
                runs.subList(i + 1, runs.size()).clear();
            }
        }
    }

    /** Waits once for all the requests, or shares out the whole pages, at the price of opening some files before they are reached. */
    private void fillTogether() {
        RunKey bound = bound();
        List<RunCursor> empty = runs.stream().filter(run -> run.ready() == 0).toList();
        context.workers()
                .forEach(empty.size(), context.threads(), i -> empty.get(i).fill(bound));
    }

    /** Null if every run that has records ready ends with them. */
    private @Nullable RunKey bound() {
        RunKey bound = null;
        for (RunCursor run : runs) {
            bound = tighten(bound, run);
        }
        return bound;
    }

    private @Nullable RunKey tighten(@Nullable RunKey bound, RunCursor run) {
        if (run.ready() == 0 || (run.ready() <= stride && !run.hasMore())) {
            return bound;
        }
        RunKey reach = run.keyAt(Math.min(stride, run.ready()) - 1);
        return bound == null || reach.compareTo(bound) < 0 ? reach : bound;
    }

    private long countUpTo(@Nullable RunKey bound, int[] counts) {
        long total = 0;
        for (int i = 0; i < counts.length; i++) {
            counts[i] = runs.get(i).countUpTo(bound);
            total += counts[i];
        }
        return total;
    }

    @Override
    public void close() {
        memory.close();
        spool.close();
        runs.forEach(RunCursor::close);
        runs.clear();
    }
}
