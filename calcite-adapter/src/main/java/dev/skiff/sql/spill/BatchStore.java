package dev.skiff.sql.spill;

import dev.skiff.storage.fs.SpillFile;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps sequences of batches: in memory while the budget allows, and from then on in one
 * temporary file. Any thread may add to a sequence or read it.
 */
public final class BatchStore implements Resource {
    private final Workspace workspace;
    private final Memory memory;
    private final List<Sequence> sequences = new ArrayList<>();
    private boolean toDisk;
    private long heldBytes;
    private @Nullable SpillFile file;
    private @Nullable Resource fileOwner;

    private BatchStore(Workspace workspace, boolean toDisk) {
        this.workspace = workspace;
        this.toDisk = toDisk;
        memory = workspace.newMemory();
    }

    public static BatchStore memoryFirst(Workspace workspace) {
        return new BatchStore(workspace, false);
    }

    /** For an operator that has run out of memory already. */
    public static BatchStore onDisk(Workspace workspace) {
        return new BatchStore(workspace, true);
    }

    public synchronized Sequence newSequence() {
        Sequence sequence = new Sequence();
        sequences.add(sequence);
        return sequence;
    }

    @Override
    public synchronized void close() {
        sequences.forEach(Sequence::clear);
        memory.close();
        if (fileOwner != null) {
            fileOwner.close();
            workspace.disown(fileOwner);
        }
    }

    private Supplier<Batch> keep(Batch batch) {
        workspace.context().checkCancelled();
        SpillFile target = fileIfFull(batch);
        if (target != null) {
            return target.append(batch);
        }
        Batch compact = Footprint.compact(batch);
        return () -> compact;
    }

    private synchronized @Nullable SpillFile fileIfFull(Batch batch) {
        if (!toDisk) {
            heldBytes += Footprint.of(batch);
            // A store only reads its rows in order, so it leaves half of the budget to those who need them at hand.
            toDisk = heldBytes > workspace.context().memory().limit() / 2 || !memory.tryHold(heldBytes);
        }
        if (toDisk && file == null) {
            file = new SpillFile(workspace.context());
            fileOwner = workspace.own(file::close);
        }
        return file;
    }

    /** Batches in the order in which they were added. */
    public final class Sequence {
        private final List<Supplier<Batch>> batches = new ArrayList<>();
        private long rows;

        private Sequence() {}

        public void add(Batch batch) {
            if (batch.size() > 0) {
                Supplier<Batch> kept = keep(batch);
                synchronized (this) {
                    batches.add(kept);
                    rows += batch.size();
                }
            }
        }

        public synchronized long rows() {
            return rows;
        }

        public synchronized int batchCount() {
            return batches.size();
        }

        Batch get(int index) {
            return Objects.requireNonNull(read(index, index + 1).next());
        }

        /** Reads what has been added so far; this can be done many times. */
        public BatchReader read() {
            return read(0, batchCount());
        }

        /** Reads the batches from the index {@code from} up to {@code to}. */
        public synchronized BatchReader read(int from, int to) {
            Iterator<Supplier<Batch>> rest =
                    List.copyOf(batches.subList(from, to)).iterator();
            return () -> {
                workspace.context().checkCancelled();
                return rest.hasNext() ? rest.next().get() : null;
            };
        }

        /** Lets go of the batches; readers that are open keep theirs. */
        public synchronized void clear() {
            batches.clear();
            rows = 0;
        }
    }
}
