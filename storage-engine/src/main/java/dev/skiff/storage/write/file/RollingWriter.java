package dev.skiff.storage.write.file;

import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one bucket in their order, and starts the next file when one has the target size. */
public final class RollingWriter implements AutoCloseable {
    /** A file's size is looked at after at least this many rows. */
    private static final int LEAST_STEP = 500;

    private final long targetSize;
    private final List<DataType> keyTypes;
    private final TaskContext context;
    private final Supplier<FileSink> newFile;
    private final List<ManifestEntry> finished = new ArrayList<>();
    private @Nullable FileSink current;
    private long nextSequence;

    RollingWriter(long targetSize, List<DataType> keyTypes, TaskContext context, Supplier<FileSink> newFile) {
        this.keyTypes = keyTypes;
        this.targetSize = targetSize;
        this.context = context;
        this.newFile = newFile;
    }

    /** Sets the sequence number of the next row of an append table. */
    public RollingWriter numberedFrom(long sequence) {
        nextSequence = sequence;
        return this;
    }

    /** Adds rows of an append table. */
    public void write(Batch rows) {
        for (int from = 0; from < rows.size(); ) {
            FileSink file = fileWithRoom();
            int count = step(file, rows.size() - from);
            file.write(rows.slice(from, count), nextSequence);
            nextSequence += count;
            from += count;
        }
    }

    /** Adds records of a primary-key table, whose keys go on ascending. */
    public void write(Records records) {
        for (int from = 0; from < records.size(); ) {
            OpenFile file = (OpenFile) fileWithRoom();
            int count = step(file, records.size() - from);
            file.write(records.slice(from, count));
            from += count;
        }
    }

    /** Completes the last file and returns them all; none if there were no rows. */
    public List<ManifestEntry> finish() {
        if (current != null) {
            finished.addAll(current.finishAll());
            close();
        }
        return widened();
    }

    @Override
    public void close() {
        if (current != null) {
            current.close();
            current = null;
        }
    }

    /**
     * Paimon merges only files whose ranges of keys overlap, and its ranges have the keys as they were before ORC changed
     * them. So a file's range takes in both forms, at each end where it would not then reach its neighbour in the run.
     */
    private List<ManifestEntry> widened() {
        Comparator<BinaryRow> order = BinaryRow.comparator(keyTypes);
        List<ManifestEntry> run = new ArrayList<>();
        for (int i = 0; i < finished.size(); i++) {
            DataFile file = finished.get(i).file();
            BinaryRow low = file.lowestKey(keyTypes);
            BinaryRow high = file.highestKey(keyTypes);
            boolean reachesLast =
                    i > 0 && order.compare(low, run.get(i - 1).file().maxKey()) <= 0;
            boolean reachesNext = i + 1 < finished.size()
                    && order.compare(high, finished.get(i + 1).file().minKey()) >= 0;
            run.add(finished.get(i)
                    .withFile(file.withKeys(reachesLast ? file.minKey() : low, reachesNext ? file.maxKey() : high)));
        }
        return List.copyOf(run);
    }

    private FileSink fileWithRoom() {
        context.checkCancelled();
        if (current != null && current.estimatedSize() >= targetSize) {
            finished.addAll(current.finishAll());
            close();
        }
        if (current == null) {
            current = newFile.get();
        }
        return current;
    }

    /** As many rows as the file has room for, if they are of the size of those before. */
    private int step(FileSink file, int available) {
        long size = file.estimatedSize();
        long room = file.rowCount() == 0 ? 0 : (targetSize - size) / (size / file.rowCount() + 1);
        return (int) Math.min(available, Math.max(LEAST_STEP, room));
    }
}
