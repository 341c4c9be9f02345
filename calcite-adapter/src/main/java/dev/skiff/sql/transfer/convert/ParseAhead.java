package dev.skiff.sql.transfer.convert;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Workers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Parses a text file a few batches ahead of its reader. The batches are parsed one after another, but each is converted
 * while the next is parsed and the last is used. Results and failures come in the order of the file.
 */
public final class ParseAhead<T> implements AutoCloseable {
    /** Parsing is the slowest step and cannot be shared, so more batches in flight would only take memory. */
    private static final int BATCHES_AHEAD = 4;

    private final TextRows.Source source;
    private final Function<TextRows, T> conversion;
    private final TaskContext context;
    private final Executor executor;
    private final Deque<CompletableFuture<Optional<T>>> pending = new ArrayDeque<>();
    private @Nullable CompletableFuture<Optional<TextRows>> lastParsed;
    private volatile boolean closed;

    /** The source is closed with this. */
    public ParseAhead(TextRows.Source source, Function<TextRows, T> conversion, TaskContext context) {
        this.source = source;
        this.conversion = conversion;
        this.context = context;
        executor = context.threads() > 1 ? context.waitingWorkers() : Runnable::run;
    }

    /** Null at the end. */
    public @Nullable T next() {
        context.checkCancelled();
        while (pending.size() < BATCHES_AHEAD) {
            lastParsed = lastParsed == null
                    ? CompletableFuture.supplyAsync(this::parse, executor)
                    : lastParsed.thenApplyAsync(before -> before.flatMap(rows -> parse()), executor);
            pending.add(lastParsed.thenApplyAsync(rows -> rows.map(conversion), executor));
        }
        try {
            return pending.remove().join().orElse(null);
        } catch (CompletionException e) {
            throw Workers.rethrow(Objects.requireNonNullElse(e.getCause(), e));
        }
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

    private Optional<TextRows> parse() {
        return Optional.ofNullable(closed ? null : source.next());
    }
}
