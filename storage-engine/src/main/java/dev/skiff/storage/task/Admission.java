package dev.skiff.storage.task;

import dev.skiff.storage.task.Turn.Size;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Decides which statements run, so that together they fit the pool. Each gets a floor of memory before it reads or writes rows,
 * and waits if there is none. Each size has a queue of its own, and idle results make room for all. The rules are in
 * {@code docs/architecture.md}.
 */
public final class Admission {
    private static final long LONG_FLOOR = 24 << 20;
    private static final long SHORT_FLOOR = 4 << 20;

    /** So many long statements run whatever memory is held, so that one alone never keeps the others out. */
    private static final int LEAST_RUNNING = 2;

    /** An idle result that holds no more is left alone. */
    public static final long IDLE_BYTES = 256 << 10;

    /** Ageing and freed memory wake nobody, and neither does a cancellation. */
    private static final long POLL_MILLIS = 20;

    private final MemoryPool pool;
    private final Workers workers;
    private final Semaphore upkeep;

    /** The statements that have been admitted and have not ended, oldest first. */
    private final Set<Turn> turns = new LinkedHashSet<>();

    private final Map<Size, Deque<Turn>> queues = new EnumMap<>(Size.class);

    /** The statements that hold, or wait for, much memory that cannot be spilled; in the order in which they asked. */
    private final Set<Turn> growing = new LinkedHashSet<>();

    private boolean parking;

    Admission(long memory, Workers workers) {
        this.workers = workers;
        pool = new MemoryPool(memory, this::relieve);
        upkeep = new Semaphore((int) Math.max(1, memory / LONG_FLOOR / 2));
    }

    /** What cannot be spilled may take the pool up to this. */
    public static long mostMemory() {
        return Runtime.getRuntime().maxMemory() / 3 * 2;
    }

    /** @param parent the engine's pool, or a part of it */
    public Turn newTurn(MemoryPool parent) {
        return new Turn(this, parent);
    }

    /**
     * Runs work that follows a commit, such as a compaction, with only a few others of its kind. It takes no turn, since a small
     * write would then wait for long queries.
     *
     * @param optional whether to leave the work out instead of waiting
     */
    public void runUpkeep(boolean optional, Runnable work) {
        if (!optional) {
            upkeep.acquireUninterruptibly();
        } else if (!upkeep.tryAcquire()) {
            return;
        }
        try {
            work.run();
        } finally {
            upkeep.release();
        }
    }

    MemoryPool pool() {
        return pool;
    }

    synchronized void admit(Turn turn, Size size, Cancellation cancellation) {
        Deque<Turn> queue = queue(size);
        queue.add(turn);
        turn.setWaiting(true);
        boolean isNested = turns.stream().anyMatch(Turn::surroundsCaller);
        // The floors of many that wait to become long would else keep everybody out.
        turn.memory().setFloor(0);
        try {
            while (turn.mayWait() && !turn.covers(size)) {
                // A statement within another would wait for the end of that one, which waits for it.
                if (isNested || (turn.equals(queue.peek()) && makeRoom(size))) {
                    turns.add(turn);
                    turn.grant(size, floor(size == Size.LONG ? LONG_FLOOR : SHORT_FLOOR, turn));
                } else {
                    await(cancellation);
                }
            }
        } finally {
            turn.setWaiting(false);
            queue.remove(turn);
            changed();
        }
    }

    /** When the pool is full only the first to ask goes on, into the rest of the heap. It waits for nobody, so all end. */
    synchronized boolean awaitRoom(Turn turn, long growth, Cancellation cancellation) {
        if (!turn.isClosed()) {
            growing.add(turn);
        }
        while (pool.used() + growth > pool.limit()) {
            relieve();
            boolean first = growing.stream()
                    .filter(Turn::isRunning)
                    .findFirst()
                    .orElse(turn)
                    .equals(turn);
            if ((first && !parking) || !turn.mayWait()) {
                return pool.used() + growth <= mostMemory();
            }
            await(cancellation);
        }
        return true;
    }

    synchronized void end(Turn turn) {
        turn.end();
        growing.remove(turn);
        if (turns.remove(turn)) {
            changed();
        }
    }

    /** Whether there is room now. If not, idle results have been asked to make some. */
    private boolean makeRoom(Size size) {
        review();
        boolean room = switch (size) {
            case SHORT -> hasRoomBelow(overdrawn());
            case UNKNOWN -> hasRoomBelow(pool.limit());
            case LONG -> hasRoomForLong();
        };
        if (!room) {
            relieve();
        }
        return room;
    }

    private boolean hasRoomForLong() {
        long needed = pool.used() + Math.min(LONG_FLOOR, pool.limit() / 4);
        return needed <= pool.limit()
                || (count(turn -> turn.isLong() && turn.isRunning()) < LEAST_RUNNING
                        && (needed <= overdrawn() || !mayFreeMemory()));
    }

    private boolean hasRoomBelow(long most) {
        long now = System.nanoTime();
        if (pool.used() > most) {
            return !mayFreeMemory() && count(Turn::isRunning) < LEAST_RUNNING;
        }
        return count(turn -> turn.isYoung(now)) < Math.max(LEAST_RUNNING, pool.limit() / 8 / SHORT_FLOOR);
    }

    /** Short statements may overdraw the pool, since the others leave nothing and the heap has room beside it. */
    private long overdrawn() {
        return pool.limit() / 4 * 5;
    }

    private boolean mayFreeMemory() {
        relieve();
        return parking;
    }

    /** A short statement that goes on is likely a scan, whose readers take more than it was given. */
    private void review() {
        long now = System.nanoTime();
        for (Turn turn : turns) {
            if (turn.isLingering(now)) {
                turn.memory().setFloor(floor(LONG_FLOOR / 3, turn));
            }
        }
    }

    /** Takes the floors of the idle results, and starts to park the one that holds the most. */
    private synchronized void relieve() {
        long now = System.nanoTime();
        for (Turn turn : turns) {
            if (turn.hasFloor() && turn.isIdle(now)) {
                turn.grant(null, 0);
            }
        }
        if (!parking && pool.used() > pool.limit() / 2) {
            turns.stream()
                    .filter(turn -> turn.parking() != null && turn.memory().used() > IDLE_BYTES)
                    .max(Comparator.comparingLong(turn -> turn.memory().used()))
                    .ifPresent(turn -> {
                        workers.repeat(() -> park(turn));
                        parking = true;
                    });
        }
    }

    private boolean park(Turn turn) {
        BooleanSupplier step = turn.parking();
        boolean more = false;
        try {
            more = step != null && step.getAsBoolean();
            return more;
        } finally {
            if (!more) {
                parked(turn);
            }
        }
    }

    private synchronized void parked(Turn turn) {
        parking = false;
        turn.endParking();
        changed();
    }

    /** Divides the pool between the statements that may want much of it, and lets the waiting ones look again. */
    private void changed() {
        long now = System.nanoTime();
        long claimants = queue(Size.LONG).size() + count(turn -> turn.isLong() || turn.isLingering(now));
        long share = Math.max(Math.min(LONG_FLOOR, pool.limit() / 4), pool.limit() / Math.max(1, claimants));
        turns.forEach(turn -> turn.memory().setShare(share));
        notifyAll();
    }

    private long count(Predicate<Turn> test) {
        return turns.stream().filter(test).count();
    }

    private Deque<Turn> queue(Size size) {
        return queues.computeIfAbsent(size, any -> new ArrayDeque<>());
    }

    private static long floor(long wanted, Turn turn) {
        return Math.min(wanted, turn.memory().lasting().limit() / 4);
    }

    @SuppressWarnings("WaitNotInLoop")
    private void await(Cancellation cancellation) {
        try {
            wait(POLL_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            cancellation.cancel();
        }
        cancellation.check();
    }
}
