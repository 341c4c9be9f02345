package dev.skiff.storage.task;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one statement, or one call of the library, runs with.
 *
 * @param turn the statement's place in the engine; null for work that is no statement, which waits for nobody
 * @param warnings takes messages for the user about work that goes on; it is called from any thread
 * @param tally counts what the work reads and writes
 */
public record TaskContext(
        Settings settings,
        Engine engine,
        MemoryPool memory,
        @Nullable Turn turn,
        Cancellation cancellation,
        Consumer<String> warnings,
        Tally tally) {

    /**
     * The choices that a user can make.
     *
     * @param threads the most threads that one step of the work keeps busy
     * @param batchSize the number of rows that a batch aims for; consumers accept batches of any size
     * @param zone the zone in which instants are shown and wall-clock text is understood
     * @param stoppedJobs the streaming jobs that the user knows to have stopped
     * @param fileAccess whether the work may read and write files outside the warehouse
     * @param jdbcAccess whether it may read other databases through their JDBC drivers
     */
    public record Settings(
            int threads,
            int batchSize,
            Path tempDirectory,
            ZoneId zone,
            Set<FastPath> disabled,
            Set<String> stoppedJobs,
            boolean fileAccess,
            boolean jdbcAccess) {
        public static final int DEFAULT_BATCH_SIZE = 4096;

        public Settings {
            disabled = Set.copyOf(disabled);
            stoppedJobs = Set.copyOf(stoppedJobs);
        }

        public static Settings defaults() {
            return new Settings(
                    Runtime.getRuntime().availableProcessors(),
                    DEFAULT_BATCH_SIZE,
                    Path.of(System.getProperty("java.io.tmpdir")),
                    ZoneId.systemDefault(),
                    Set.of(),
                    Set.of(),
                    false,
                    false);
        }

        public Settings withThreads(int count) {
            return new Settings(count, batchSize, tempDirectory, zone, disabled, stoppedJobs, fileAccess, jdbcAccess);
        }

        public Settings withBatchSize(int rows) {
            return new Settings(threads, rows, tempDirectory, zone, disabled, stoppedJobs, fileAccess, jdbcAccess);
        }

        public Settings withTempDirectory(Path directory) {
            return new Settings(threads, batchSize, directory, zone, disabled, stoppedJobs, fileAccess, jdbcAccess);
        }

        public Settings withZone(ZoneId newZone) {
            return new Settings(
                    threads, batchSize, tempDirectory, newZone, disabled, stoppedJobs, fileAccess, jdbcAccess);
        }

        public Settings withDisabled(Set<FastPath> paths) {
            return new Settings(threads, batchSize, tempDirectory, zone, paths, stoppedJobs, fileAccess, jdbcAccess);
        }

        public Settings withFileAccess(boolean allowed) {
            return new Settings(threads, batchSize, tempDirectory, zone, disabled, stoppedJobs, allowed, jdbcAccess);
        }

        public Settings withJdbcAccess(boolean allowed) {
            return new Settings(threads, batchSize, tempDirectory, zone, disabled, stoppedJobs, fileAccess, allowed);
        }

        public Settings withStoppedJobs(Set<String> jobs) {
            return new Settings(threads, batchSize, tempDirectory, zone, disabled, jobs, fileAccess, jdbcAccess);
        }
    }

    /** A context with an engine of its own, which drops warnings. */
    public static TaskContext standalone(Settings settings) {
        Engine engine = Engine.withShareOfHeap();
        return new TaskContext(settings, engine, engine.memory(), null, new Cancellation(), warning -> {}, new Tally());
    }

    public static TaskContext standalone() {
        return standalone(Settings.defaults());
    }

    public int threads() {
        return settings.threads();
    }

    /** The threads that help to compute. */
    public Workers workers() {
        return engine.scheduler().workersFor(threads());
    }

    /** The threads that help with work that mostly waits, such as requests to a store. */
    public Workers waitingWorkers() {
        return engine.scheduler().waiting();
    }

    /** Waits until the engine has room for work of this size. */
    public void awaitTurn(Turn.Size size) {
        if (turn != null) {
            turn.take(size, cancellation);
        }
    }

    /** Waits until memory that cannot be spilled may grow by so much. False if waiting would not help. */
    public boolean awaitRoom(long growth) {
        return turn == null ? memory.used() + growth <= Admission.mostMemory() : turn.awaitRoom(growth, cancellation);
    }

    public int batchSize() {
        return settings.batchSize();
    }

    public boolean allows(FastPath path) {
        return !settings.disabled().contains(path);
    }

    public void checkCancelled() {
        cancellation.check();
    }

    public void warn(String message) {
        warnings.accept(message);
    }

    /** Runs the job on every input in parallel; see {@link Workers#map}. */
    public <I, O> List<O> map(List<I> inputs, Function<? super I, ? extends O> job) {
        return workers().map(inputs, threads(), input -> {
            checkCancelled();
            return job.apply(input);
        });
    }

    public TaskContext withSettings(Settings newSettings) {
        return new TaskContext(newSettings, engine, memory, turn, cancellation, warnings, tally);
    }

    /** The context of a statement, whose turn the caller must close. */
    public TaskContext withTurn(Turn newTurn) {
        return new TaskContext(settings, engine, newTurn.memory(), newTurn, cancellation, warnings, tally);
    }

    public TaskContext withMemory(MemoryPool pool) {
        return new TaskContext(settings, engine, pool, turn, cancellation, warnings, tally);
    }

    public TaskContext withCancellation(Cancellation newCancellation) {
        return new TaskContext(settings, engine, memory, turn, newCancellation, warnings, tally);
    }

    public TaskContext withWarnings(Consumer<String> newWarnings) {
        return new TaskContext(settings, engine, memory, turn, cancellation, newWarnings, tally);
    }

    public TaskContext withTally(Tally newTally) {
        return new TaskContext(settings, engine, memory, turn, cancellation, warnings, newTally);
    }
}
