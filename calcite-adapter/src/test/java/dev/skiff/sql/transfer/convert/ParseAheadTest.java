package dev.skiff.sql.transfer.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.task.TaskContext;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParseAheadTest {
    private static final int BLOCKS = 40;

    private static final class Numbers implements ParseAhead.Source<Integer> {
        private int next;

        @Override
        public @Nullable Integer next() {
            return next < BLOCKS ? next++ : null;
        }

        @Override
        public void close() {}
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void parsesInOrderOnNoMoreThreadsThanTheStatementHas(int threads) {
        TaskContext base = TaskContext.standalone();
        TaskContext context = base.withSettings(base.settings().withThreads(threads));
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        try (ParseAhead<Integer, Integer> blocks = new ParseAhead<>(
                new Numbers(),
                block -> {
                    most.accumulateAndGet(running.incrementAndGet(), Math::max);
                    context.cancellation().sleep(Duration.ofMillis(2));
                    running.decrementAndGet();
                    return block;
                },
                context)) {
            assertThat(Stream.generate(blocks::next).takeWhile(Objects::nonNull))
                    .containsExactlyElementsOf(
                            IntStream.range(0, BLOCKS).boxed().toList());
        }
        assertThat(most.get()).isBetween(1, threads);
    }
}
