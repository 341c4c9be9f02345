package dev.skiff.sql.operator;

import dev.skiff.sql.spill.Resource;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows of an operator, as waves of morsels. The morsels of one wave can run at the same time, and their order is the
 * order of the rows. Most flows have one wave; a right join has a second for the rows that the first did not match.
 */
public interface Flow {
    /**
     * The next morsels, or null at the end. It may be asked only when all earlier morsels have been read to their end,
     * and it does the work that must come first, such as building a hash table.
     */
    @Nullable
    List<Morsel> nextWave();

    static Flow empty() {
        return () -> null;
    }

    static Flow of(List<Morsel> morsels) {
        Iterator<List<Morsel>> waves = List.of(morsels).iterator();
        return () -> waves.hasNext() ? waves.next() : null;
    }

    /** A flow of one morsel, which is read only as far as its rows are asked for. */
    static Flow serial(Supplier<BatchReader> opener) {
        return of(List.of(new Morsel(0, opener)));
    }

    /** A flow that is made when its first wave is asked for. */
    static Flow lazy(Supplier<Flow> maker) {
        return inTurn(List.of(maker));
    }

    /** One flow after the other; each is made when the one before has ended. */
    static Flow inTurn(List<Supplier<Flow>> makers) {
        Iterator<Supplier<Flow>> rest = makers.iterator();
        return new Flow() {
            private Flow current = empty();

            @Override
            public @Nullable List<Morsel> nextWave() {
                List<Morsel> wave = current.nextWave();
                while (wave == null) {
                    current = empty();
                    if (!rest.hasNext()) {
                        return null;
                    }
                    current = rest.next().get();
                    wave = current.nextWave();
                }
                return wave;
            }
        };
    }

    /** Frees a resource as soon as all the rows have been read. */
    default Flow thenClose(Resource resource) {
        return inTurn(List.of(() -> this, () -> {
            resource.close();
            return empty();
        }));
    }

    /** Puts an operator on top of each morsel. */
    default Flow map(UnaryOperator<BatchReader> operator) {
        return () -> {
            List<Morsel> wave = nextWave();
            return wave == null
                    ? null
                    : wave.stream()
                            .map(morsel -> new Morsel(morsel.estimatedRows(), () -> stack(morsel.open(), operator)))
                            .toList();
        };
    }

    /** Replaces each batch, and drops those that become empty. Each morsel gets a function of its own. */
    default Flow mapBatches(Supplier<UnaryOperator<Batch>> functions) {
        return map(input -> {
            UnaryOperator<Batch> function = functions.get();
            return () -> {
                for (Batch batch = input.next(); batch != null; batch = input.next()) {
                    Batch result = function.apply(batch);
                    if (result.size() > 0) {
                        return result;
                    }
                }
                return null;
            };
        });
    }

    /** All the rows in order, computed by the thread that asks for them. */
    default BatchReader readSerially() {
        return new BatchReader() {
            private Iterator<Morsel> morsels = Collections.emptyIterator();
            private BatchReader current = () -> null;

            @Override
            public @Nullable Batch next() {
                Batch batch = current.next();
                while (batch == null) {
                    close();
                    while (!morsels.hasNext()) {
                        List<Morsel> wave = nextWave();
                        if (wave == null) {
                            return null;
                        }
                        morsels = wave.iterator();
                    }
                    current = morsels.next().open();
                    batch = current.next();
                }
                return batch;
            }

            @Override
            public void close() {
                current.close();
                current = () -> null;
            }
        };
    }

    /**
     * Hands all the rows, in no particular order, to one sink for each thread.
     *
     * @param sinks gives the sink of a thread, by a number below the context's count of threads
     */
    default void drain(IntFunction<Consumer<Batch>> sinks, TaskContext context) {
        for (List<Morsel> wave = nextWave(); wave != null; wave = nextWave()) {
            drain(wave, sinks, context);
        }
    }

    private static void drain(List<Morsel> wave, IntFunction<Consumer<Batch>> sinks, TaskContext context) {
        int threads = Morsel.parallelism(wave, context);
        // A job is one morsel, so that helpers can give way to other statements, and it borrows a sink that is free.
        Deque<Integer> free = new ConcurrentLinkedDeque<>(OutputColumns.range(0, threads));
        AtomicBoolean failed = new AtomicBoolean();
        context.workers().forEach(wave.size(), threads, i -> {
            Integer number = free.pop();
            try (BatchReader reader = wave.get(i).open()) {
                Consumer<Batch> sink = sinks.apply(number);
                for (Batch batch = reader.next(); batch != null && !failed.get(); batch = reader.next()) {
                    context.checkCancelled();
                    sink.accept(batch);
                }
            } catch (RuntimeException | Error e) {
                failed.set(true);
                throw e;
            } finally {
                free.push(number);
            }
        });
    }

    /** An operator's reader that also closes its input. */
    private static BatchReader stack(BatchReader input, UnaryOperator<BatchReader> operator) {
        return new BatchReader() {
            private @Nullable BatchReader output;

            @Override
            public @Nullable Batch next() {
                if (output == null) {
                    output = operator.apply(input);
                }
                return output.next();
            }

            @Override
            public void close() {
                if (output != null) {
                    output.close();
                }
                input.close();
            }
        };
    }
}
