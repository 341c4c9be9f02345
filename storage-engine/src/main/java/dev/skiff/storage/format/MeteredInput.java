package dev.skiff.storage.format;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileKey;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A data file as one thread reads it. It counts what is read, and fetches the file's end only once: that is where
 * footers and indexes are, and it is all of a small file.
 */
public final class MeteredInput implements InputFile {
    private static final int TAIL_BYTES = 64 * 1024;
    private static final int PARALLEL_REQUESTS = 8;
    private static final int MAX_JOINED_BYTES = 16 << 20;

    private final InputFile file;
    private final FileIo io;
    private final TaskContext context;
    private final long tailStart;
    private final List<MemoryPool.Reservation> reservations = new ArrayList<>();
    private final MemoryPool.Reservation prefetched;
    private @Nullable Fetched tail;
    private List<Fetched> ahead = List.of();

    /** The bytes of a file from {@code start} up to {@code end}. */
    public record Span(long start, long end) {}

    private record Fetched(long start, byte[] bytes) {
        /** Copies as much as it has of the range's beginning, and returns how much that is. */
        int copy(long position, byte[] target, int offset, int length) {
            int count = position < start ? 0 : (int) Math.max(0, Math.min(length, start + bytes.length - position));
            if (count > 0) {
                System.arraycopy(bytes, (int) (position - start), target, offset, count);
            }
            return count;
        }
    }

    public MeteredInput(FileIo io, Location location, long size, TaskContext context) {
        this.file = io.open(location, size);
        this.io = io;
        this.context = context;
        this.tailStart = Math.max(0, size - TAIL_BYTES);
        prefetched = newReservation();
        context.tally().add(Tally.Counter.DATA_FILES_OPENED, 1);
    }

    @Override
    public Location location() {
        return file.location();
    }

    @Override
    public long size() {
        return file.size();
    }

    /** Makes the reader that is to close this file. If that fails, the file is closed here, and blamed. */
    public <T> T handTo(Function<MeteredInput, T> reader) {
        try {
            return reader.apply(this);
        } catch (RuntimeException e) {
            close();
            throw Corruption.report(location(), e);
        }
    }

    /** For a buffer of the file's readers. It ends when the file is closed. */
    public MemoryPool.Reservation newReservation() {
        MemoryPool.Reservation reservation = context.memory().newReservation();
        reservations.add(reservation);
        return reservation;
    }

    /** What describes the file, parsed now unless it is cached. A table's data files never change, so it cannot be stale. */
    public <T> T metadata(Function<MeteredInput, T> parser, ToLongFunction<T> heapBytes) {
        return metadata("metadata", parser, heapBytes);
    }

    /** As {@link #metadata(Function, ToLongFunction)}, for one of several parts. */
    public <T> T metadata(String part, Function<MeteredInput, T> parser, ToLongFunction<T> heapBytes) {
        return context.engine()
                .cache()
                .get(FileKey.of(io, location(), part, size()), () -> parser.apply(this), heapBytes);
    }

    /**
     * Fetches the spans side by side, for the reads that follow, in place of those fetched before. If there is no
     * memory for them, each read fetches its own.
     *
     * @param maxGap spans with no more bytes than this between them become one request
     */
    public void prefetch(List<Span> spans, int maxGap) {
        List<Span> requests = new ArrayList<>();
        for (Span span :
                spans.stream().sorted(Comparator.comparingLong(Span::start)).toList()) {
            checkInside(span.start(), span.end() - span.start());
            long end = Math.min(span.end(), unfetchedEnd());
            Span last = requests.isEmpty() ? null : requests.get(requests.size() - 1);
            if (span.start() >= end) {
                continue;
            }
            if (last != null && span.start() - last.end() <= maxGap && end - last.start() <= MAX_JOINED_BYTES) {
                requests.set(requests.size() - 1, new Span(last.start(), Math.max(end, last.end())));
            } else {
                requests.add(new Span(span.start(), end));
            }
        }
        ahead = List.of();
        long bytes =
                requests.stream().mapToLong(span -> span.end() - span.start()).sum();
        if (!prefetched.tryResize(bytes)) {
            prefetched.close();
            return;
        }
        ahead = context.waitingWorkers().map(requests, PARALLEL_REQUESTS, this::fetch);
    }

    @Override
    public byte[] read(long position, int length) {
        checkInside(position, length);
        return InputFile.super.read(position, length);
    }

    @Override
    public void readFully(long position, byte[] target, int offset, int length) {
        checkInside(position, length);
        int done = 0;
        for (Fetched fetched : ahead) {
            done += fetched.copy(position + done, target, offset + done, length - done);
        }
        if (done < length && position + done < tailStart) {
            int count = (int) Math.min(length - done, unfetchedEnd() - position - done);
            file.readFully(position + done, target, offset + done, count);
            context.tally().add(Tally.Counter.BYTES_READ, count);
            done += count;
        }
        if (done < length) {
            if (tail == null) {
                tail = fetch(new Span(tailStart, size()));
            }
            tail.copy(position + done, target, offset + done, length - done);
        }
    }

    @Override
    public void close() {
        reservations.forEach(MemoryPool.Reservation::close);
        file.close();
    }

    private long unfetchedEnd() {
        return tail == null ? size() : tailStart;
    }

    private Fetched fetch(Span span) {
        context.checkCancelled();
        byte[] bytes = file.read(span.start(), Math.toIntExact(span.end() - span.start()));
        context.tally().add(Tally.Counter.BYTES_READ, bytes.length);
        return new Fetched(span.start(), bytes);
    }

    private void checkInside(long position, long length) {
        Corruption.check(
                position >= 0 && length >= 0 && position <= size() - length, "it points to bytes outside itself");
    }
}
