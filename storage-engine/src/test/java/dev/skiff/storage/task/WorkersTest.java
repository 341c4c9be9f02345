package dev.skiff.storage.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkersTest {
    @AutoClose
    private final Workers workers = new Workers(2);

    @Test
    void nestedWorkEndsOnNoMoreThreadsThanThereAre() {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Set<Integer> done = ConcurrentHashMap.newKeySet();
        workers.forEach(
                20,
                8,
                outer -> workers.forEach(50, 8, inner -> {
                    most.accumulateAndGet(running.incrementAndGet(), Math::max);
                    done.add(50 * outer + inner);
                    running.decrementAndGet();
                }));
        assertThat(done).hasSize(1000);
        assertThat(most.get()).isBetween(1, 3);
    }

    @Test
    void whileAllThreadsAreBlockedTheCallerDoesItsOwnWork() {
        Semaphore release = new Semaphore(0);
        workers.execute(release::acquireUninterruptibly);
        workers.execute(release::acquireUninterruptibly);
        Set<Thread> used = ConcurrentHashMap.newKeySet();
        workers.forEach(10, 4, i -> used.add(Thread.currentThread()));
        workers.execute(() -> used.add(Thread.currentThread()));
        release.release(2);
        assertThat(used).containsExactly(Thread.currentThread());
    }

    @Test
    void helpersThatNeverEndGiveWayToALaterOne() {
        AtomicBoolean going = new AtomicBoolean(true);
        workers.repeat(going::get);
        workers.repeat(going::get);
        Semaphore steps = new Semaphore(0);
        AtomicInteger left = new AtomicInteger(5);
        workers.repeat(() -> {
            boolean more = left.decrementAndGet() > 0;
            steps.release();
            return more;
        });
        steps.acquireUninterruptibly(5);
        going.set(false);
        assertThat(left).hasValue(0);
    }

    @Test
    void aFailureStopsTheJobsThatHaveNotStarted() {
        AtomicInteger started = new AtomicInteger();
        assertThatThrownBy(() -> workers.forEach(1000, 3, i -> {
                    started.incrementAndGet();
                    throw new IllegalStateException("broken");
                }))
                .hasMessage("broken");
        assertThat(started.get()).isBetween(1, 3);
    }
}
