package dev.skiff.sql.transfer.convert;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Workers;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Parses a text file a few blocks ahead of its reader. The blocks are cut from the file one after another, and then
 * parsed on as many threads as the statement has. Results and failures come in the order of the file.
 */
public final class ParseAhead<B, T> implements AutoCloseable {
    /** A file's blocks. */
    public interface Source<B> extends AutoCloseable {
        /** Does only what must follow the order of the file. Null at the end. */
        @Nullable
        B next();

        @Override
        void close();
    }

    private static final int FEWEST_AHEAD = 4;

    /** Cutting cannot be shared, so more batches in flight would only take memory. */
    private static final int MOST_AHEAD = 16;

    /** A batch in flight holds a few megabytes, and all of them should be a small part of the statement's memory. */
    private static final long MEMORY_PER_BATCH = 32 << 20;

    private final Source<B> source;
    private final Function<B, T> parser;
    private final TaskContext context;
    private final Executor executor;
    private final Deque<CompletableFuture<Optional<T>>> pending = new ArrayDeque<>();

    /** The last parse of each thread. More at once would take the cores from the JIT, and leave the parser slow for seconds. */
    private final Deque<CompletableFuture<?>> lastParses;

    private @Nullable CompletableFuture<Optional<B>> lastCut;
    private boolean ended;
    private volatile boolean closed;

    /** The source is closed with this. */
    public ParseAhead(Source<B> source, Function<B, T> parser, TaskContext context) {
        this.source = source;
        this.parser = parser;
        this.context = context;
        executor = context.threads() > 1 ? context.waitingWorkers() : Runnable::run;
        lastParses = new ArrayDeque<>(Collections.nCopies(context.threads(), CompletableFuture.completedFuture(null)));
    }

    /** Null at the end. */
    public @Nullable T next() {
        T result = ended ? null : take().orElse(null);
        ended = result == null;
        return result;
    }

    @Override
    public void close() {
        closed = true;
        // A failure past the point where the reader stopped is of no interest.
        pending.forEach(
                batch -> batch.exceptionally(failure -> Optional.empty()).join());
        pending.clear();
        source.close();
    }

    private Optional<T> take() {
        context.checkCancelled();
        long affordable = Math.min(4L * context.threads(), context.memory().limit() / MEMORY_PER_BATCH);
        while (pending.size() < Math.max(FEWEST_AHEAD, Math.min(MOST_AHEAD, affordable))) {
            lastCut = lastCut == null
                    ? CompletableFuture.supplyAsync(this::cut, executor)
                    : lastCut.thenApplyAsync(before -> before.flatMap(part -> cut()), executor);
            pending.add(lastCut.thenCombineAsync(lastParses.remove(), (part, earlier) -> part.map(parser), executor));
            lastParses.add(pending.getLast());
        }
        try {
            return pending.remove().join();
        } catch (CompletionException e) {
            throw Workers.rethrow(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    private Optional<B> cut() {
        return Optional.ofNullable(closed ? null : source.next());
    }
}
