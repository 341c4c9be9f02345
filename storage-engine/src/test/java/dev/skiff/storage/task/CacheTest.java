package dev.skiff.storage.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CacheTest {
    private final Cache cache = new Cache(100_000);

    private record Name(String text) implements Cache.Key<String> {}

    @Test
    void theLeastRecentlyUsedGoFirst() {
        Stream.of("a", "b", "c").forEach(text -> cache.put(new Name(text), text, 30_000));
        assertThat(cache.find(new Name("a"))).isEqualTo("a");
        cache.put(new Name("d"), "d", 30_000);
        assertThat(Stream.of("a", "b", "c", "d").map(text -> cache.find(new Name(text))))
                .containsExactly("a", null, "c", "d");
        assertThat(cache.used()).isBetween(90_000L, 100_000L);
    }

    @Test
    void aValueThatIsTooLargePushesNothingOut() {
        cache.put(new Name("small"), "small", 10);
        assertThat(cache.get(new Name("large"), () -> "large", value -> 99_000)).isEqualTo("large");
        assertThat(cache.find(new Name("large"))).isNull();
        assertThat(cache.take(new Name("small"))).isEqualTo("small");
        assertThat(cache.used()).isZero();
    }

    @Test
    void aFailureIsNotKept() {
        assertThatThrownBy(() -> cache.get(new Name("a"), () -> "".substring(1), String::length))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThat(cache.get(new Name("a"), () -> "a", String::length)).isEqualTo("a");
    }

    @Test
    void threadsThatWantOneValueLoadItOnce() throws Exception {
        AtomicInteger loads = new AtomicInteger();
        CompletableFuture<String> answer = new CompletableFuture<>();
        List<FutureTask<String>> readers = Stream.generate(() -> new FutureTask<>(() -> cache.get(
                        new Name("a"),
                        () -> {
                            loads.incrementAndGet();
                            return answer.join();
                        },
                        String::length)))
                .limit(3)
                .toList();
        for (FutureTask<String> reader : readers) {
            Thread thread = new Thread(reader);
            thread.start();
            while (thread.getState() != Thread.State.WAITING && thread.getState() != Thread.State.TIMED_WAITING) {
                Thread.yield();
            }
        }
        answer.complete("a");
        for (FutureTask<String> reader : readers) {
            assertThat(reader.get()).isEqualTo("a");
        }
        assertThat(loads).hasValue(1);
    }
}
