package dev.skiff.sql.transfer.load;

import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.feed.ChangeFeed;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.table.load.LoadedFile;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Hands the new rows of the offered files to a writer, in the order of the files. Small files are read several at once. A
 * large one is parsed on all cores by its reader, and streams unless a fault in it must not end the statement.
 */
public final class FileLoader implements AutoCloseable {
    private static final long SMALL_FILE_BYTES = 1 << 20;
    private static final int SMALL_FILES_PER_THREAD = 8;

    private final FileRows files;
    private final OnError onError;
    private final @Nullable FeedOrder order;
    private final TaskContext context;
    private final Workspace workspace;
    private final BatchStore.Sequence rejected;
    private final long startMillis = System.currentTimeMillis();
    private final Map<UserFile, LoadedFile> results = new HashMap<>();
    private final List<LoadedFile> news = new ArrayList<>();

    /** The order is null unless the files are a feed. */
    public FileLoader(FileRows files, OnError onError, @Nullable FeedOrder order, TaskContext context) {
        this.files = files;
        this.onError = onError;
        this.order = order;
        this.context = context;
        workspace = new Workspace(context);
        rejected = BatchStore.memoryFirst(workspace).newSequence();
    }

    public void load(List<Offer.Fresh> offers, Consumer<Batch> writer) {
        for (int from = 0; from < offers.size(); ) {
            int to = from + 1;
            while (to < Math.min(offers.size(), from + SMALL_FILES_PER_THREAD * context.threads())
                    && isSmall(offers.get(from))
                    && isSmall(offers.get(to))) {
                to++;
            }
            loadTogether(offers.subList(from, to), writer);
            from = to;
        }
    }

    /** Fails unless the files that were read are still as they were listed. The memory would else not tell what was loaded. */
    public void checkUnchanged(List<FileStatus> listedAgain) {
        Map<String, FileStatus> now = new HashMap<>();
        listedAgain.forEach(file -> now.put(file.location().path(), file));
        results.forEach((file, result) -> {
            if (result.hasLanded() && now.containsKey(result.path()) && !result.isOf(now.get(result.path()))) {
                throw changedWhileRead(file);
            }
        });
    }

    public LoadedFile resultOf(Offer.Fresh offer) {
        return Objects.requireNonNull(results.get(offer.file()));
    }

    /** What the table is to remember. A file that fails as it did before is no news. */
    public List<LoadedFile> news() {
        return news;
    }

    /** The bad rows of the {@link #news}. */
    public BatchReader rejectedRows() {
        return rejected.read();
    }

    @Override
    public void close() {
        workspace.close();
    }

    /** Runs a reading of a file, and tells whether it met no fault that lies in the file. */
    public static boolean succeeds(Runnable reading) {
        try {
            reading.run();
            return true;
        } catch (SkiffException e) {
            if (!FileAttempt.FILE_FAULTS.contains(e.code())) {
                throw e;
            }
            return false;
        }
    }

    static SkiffException changedWhileRead(UserFile file) {
        return new SkiffException(
                ErrorCode.IO_ERROR,
                file + " changed while it was being loaded, so nothing was loaded. Run the statement again, and have"
                        + " files written under a name that begins with a point until they are whole");
    }

    private static boolean isSmall(Offer offer) {
        return offer.file().size() <= SMALL_FILE_BYTES;
    }

    private void loadTogether(List<Offer.Fresh> offers, Consumer<Batch> writer) {
        ToIntFunction<Batch> counter = order == null ? Batch::size : ChangeFeed::countChanges;
        boolean streams = offers.size() == 1 && onError == OnError.ABORT_STATEMENT;
        try (Workspace part = new Workspace(context)) {
            BatchStore store = BatchStore.memoryFirst(part);
            record Read(
                    FileAttempt attempt,
                    BatchStore.Sequence rows,
                    @Nullable SkiffException failure) {}
            List<Read> reads = context.map(offers, offer -> {
                Read read = new Read(new FileAttempt(offer, onError, startMillis, store), store.newSequence(), null);
                try {
                    read.attempt().read(files, counter, streams ? writer : read.rows()::add);
                    return read;
                } catch (SkiffException e) {
                    // Of several faults, the first in the order of the files is told.
                    return new Read(read.attempt(), read.rows(), e);
                }
            });
            for (Read read : reads) {
                if (read.failure() != null) {
                    throw read.failure();
                }
                finish(read.attempt(), read.rows(), writer);
            }
        }
    }

    private void finish(FileAttempt attempt, BatchStore.Sequence held, Consumer<Batch> writer) {
        if (order != null) {
            order.admit(attempt);
        }
        if (!attempt.hasFailed()) {
            drain(held.read(), writer);
        }
        LoadedFile result = attempt.result();
        results.put(attempt.offer().file(), result);
        if (result.hasLanded() || !attempt.offer().hasFailed()) {
            news.add(result);
            drain(attempt.rejectedRows(), rejected::add);
        }
    }

    private static void drain(BatchReader rows, Consumer<Batch> sink) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            sink.accept(batch);
        }
    }
}
