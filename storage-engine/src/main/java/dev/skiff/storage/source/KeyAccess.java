package dev.skiff.storage.source;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import java.util.List;
import java.util.Optional;

/** Finds a relation's row by its whole key, at much less cost than planning a scan has. Any thread may use it. */
public interface KeyAccess {
    /** The positions, in the relation's row type, of the columns that must be given. */
    List<Integer> keyColumns();

    /**
     * The rows with a key, of which there is one at most unless a writer has broken the rules; or nothing if it takes a scan
     * to find them.
     *
     * @param key for each of the {@link #keyColumns}, one value of its type that is not NULL
     * @param columns positions in the relation's row type, in the order wanted
     */
    Optional<List<Batch>> find(List<FlatVector> key, List<Integer> columns, TaskContext context);
}
