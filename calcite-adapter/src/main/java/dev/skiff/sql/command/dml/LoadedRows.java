package dev.skiff.sql.command.dml;

import dev.skiff.sql.transfer.feed.ChangeFeed;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BlobSizes;
import dev.skiff.storage.write.BufferedKinds;
import java.util.Arrays;
import java.util.List;

/** Hands the batches of a load, which fill some of a table's columns, to its writer. */
final class LoadedRows {
    private final TargetTable table;
    private final List<Integer> filled;
    private final TableWriter writer;
    private final TaskContext context;
    private long count;

    LoadedRows(TargetTable table, List<Integer> filled, TableWriter writer, TaskContext context) {
        this.table = table;
        this.filled = filled;
        this.writer = writer;
        this.context = context;
    }

    void insert(Batch rows) {
        BlobSizes.pieces(rows).forEach(piece -> writer.insert(whole(piece)));
    }

    /** Takes a batch of a {@link ChangeFeed}. */
    void apply(Batch changes) {
        int[] kinds = BufferedKinds.of(changes);
        int from = 0;
        for (int row = 0; row <= changes.size(); row++) {
            if (row == changes.size() || kinds[row] == ChangeFeed.TRUNCATE) {
                writer.applyChanges(
                        whole(BufferedKinds.values(changes).slice(from, row - from)),
                        Arrays.copyOfRange(kinds, from, row));
                if (row < changes.size()) {
                    writer.truncate();
                }
                from = row + 1;
            }
        }
    }

    private Batch whole(Batch rows) {
        context.checkCancelled();
        count += rows.size();
        context.awaitTurn(Turn.Size.ofRows(count));
        return table.with(table.emptyRows(rows.size()), filled, rows.columns());
    }
}
