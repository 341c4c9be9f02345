package dev.skiff.storage.task;

import static dev.skiff.storage.task.Turn.Size.LONG;
import static dev.skiff.storage.task.Turn.Size.SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AdmissionTest {
    private static final long MB = 1 << 20;

    /** Room for four long statements. */
    private final Engine engine = new Engine(96 * MB);

    @Test
    void aLongStatementWaitsUntilAnotherEnds() {
        List<Turn> running = fill();
        assertWaits(LONG);
        CompletableFuture<Turn> next = CompletableFuture.supplyAsync(() -> start(LONG));
        running.get(0).close();
        next.join();
        assertThat(engine.memory().used()).isEqualTo(96 * MB);
    }

    @Test
    void aShortStatementPassesTheLongOnesThatWait() throws InterruptedException {
        List<Turn> running = fill();
        List<Thread> waiting = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            Turn turn = start(SHORT);
            waiting.add(new Thread(() -> {
                try (turn) {
                    turn.take(LONG, new Cancellation());
                }
            }));
            waiting.get(i).start();
        }
        start(SHORT).close();
        assertThat(waiting).allMatch(Thread::isAlive);
        running.forEach(Turn::close);
        for (Thread thread : waiting) {
            thread.join();
        }
    }

    @Test
    void aStatementThatHoldsEverythingKeepsNoSecondOneOut() {
        assertThat(start(LONG).memory().newReservation().tryResize(96 * MB)).isTrue();
        MemoryPool.Reservation second = start(LONG).memory().newReservation();
        assertThat(second.tryResize(24 * MB)).isTrue();
        assertThat(second.tryGrow(1)).isFalse();
        assertWaits(LONG);
    }

    @Test
    void aStatementPassesItsShareOnlyWhileMemoryIsPlentiful() {
        Turn first = start(LONG);
        Turn second = start(SHORT);
        assertThat(first.memory().limit()).isEqualTo(96 * MB);
        second.take(LONG, new Cancellation());
        assertThat(first.memory().limit()).isEqualTo(48 * MB);
        assertThat(first.memory().newReservation().tryResize(60 * MB)).isFalse();
        second.close();
        assertThat(first.memory().newReservation().tryResize(96 * MB)).isTrue();
    }

    @Test
    void idleResultsAreParkedForAStatementThatNeedsTheirMemory() {
        AtomicInteger parked = new AtomicInteger();
        for (int i = 0; i < 20; i++) {
            Turn result = start(LONG);
            MemoryPool.Reservation rows = result.memory().newReservation();
            rows.resize(20 * MB);
            result.pause(() -> {
                rows.resize(rows.bytes() - MB);
                parked.addAndGet(rows.bytes() == 0 ? 1 : 0);
                return rows.bytes() > 0;
            });
            assertThat(engine.memory().used()).isLessThanOrEqualTo(120 * MB);
        }
        assertThat(parked.get()).isGreaterThanOrEqualTo(14);
    }

    @Test
    void resultsThatCannotBeParkedKeepNobodyWaitingForEver() {
        for (int i = 0; i < 10; i++) {
            Turn result = start(i % 2 == 0 ? LONG : SHORT);
            result.memory().newReservation().resize(30 * MB);
            result.pause(() -> false);
        }
        assertThat(engine.memory().used()).isGreaterThanOrEqualTo(300 * MB);
    }

    @Test
    void ofTwoThatCannotSpillTheLaterWaitsForTheEarlier() {
        Turn first = start(LONG);
        Turn second = start(LONG);
        assertThat(first.awaitRoom(80 * MB, new Cancellation())).isTrue();
        first.memory().newReservation().resize(80 * MB);
        assertThatThrownBy(() -> second.awaitRoom(30 * MB, new Cancellation(Duration.ofMillis(100))))
                .hasMessageContaining("timeout");
        assertThat(first.awaitRoom(Runtime.getRuntime().maxMemory(), new Cancellation()))
                .isFalse();
        first.close();
        assertThat(second.awaitRoom(30 * MB, new Cancellation())).isTrue();
    }

    @Test
    void theEndOfAStatementFreesAllButWhatOutlivesIt() {
        MemoryPool session = engine.memory().newPart(8 * MB);
        Turn turn = engine.admission().newTurn(session);
        turn.take(LONG, new Cancellation());
        MemoryPool.Reservation forgotten = turn.memory().newReservation();
        assertThat(forgotten.tryResize(9 * MB)).isFalse();
        forgotten.resize(3 * MB);
        turn.memory().lasting().newReservation().resize(MB);
        turn.close();
        forgotten.close();
        assertThat(List.of(session.used(), engine.memory().used())).containsOnly(MB);
    }

    @Test
    void aStatementWithinAnotherDoesNotWait() {
        Turn outer = engine.admission().newTurn(engine.memory());
        outer.take(LONG, new Cancellation());
        Stream.generate(() -> start(LONG))
                .limit(4)
                .forEach(inner -> assertThat(inner.covers(LONG)).isTrue());
        assertThat(engine.memory().used()).isEqualTo(120 * MB);
    }

    private List<Turn> fill() {
        return Stream.generate(() -> start(LONG)).limit(4).toList();
    }

    /** As if another client had begun it. */
    private Turn start(Turn.Size size) {
        Turn turn = CompletableFuture.supplyAsync(
                        () -> engine.admission().newTurn(engine.memory()), task -> new Thread(task).start())
                .join();
        turn.take(size, new Cancellation());
        return turn;
    }

    private void assertWaits(Turn.Size size) {
        try (Turn turn = engine.admission().newTurn(engine.memory())) {
            assertThatThrownBy(() -> turn.take(size, new Cancellation(Duration.ofMillis(100))))
                    .isInstanceOfSatisfying(
                            SkiffException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.TIMEOUT));
        }
    }
}
