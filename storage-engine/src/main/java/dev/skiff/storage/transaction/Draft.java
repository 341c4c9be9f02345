package dev.skiff.storage.transaction;

import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.Flush;
import dev.skiff.storage.write.NamedPartitions;

/**
 * What a transaction has written to files so far.
 *
 * @param base the committed state that the changes apply to
 * @param cleared partitions that are to lose whatever others have committed to them by the time of the commit
 */
record Draft(TableState base, FileChanges changes, NamedPartitions cleared) {

    static Draft on(TableState base) {
        return new Draft(base, FileChanges.NONE, NamedPartitions.none(base.schema()));
    }

    boolean isEmpty() {
        return changes.isEmpty() && cleared.isEmpty();
    }

    /** The base with the changes. */
    TableState state() {
        return changes.applyTo(base);
    }

    Draft with(FileChanges more) {
        return new Draft(base, changes.then(more), cleared);
    }

    /** With the buffered rows written to files, under a schema that may hold hints. */
    Draft flush(Batch buffered, TableSchema schema, long sequenceGap, TaskContext context) {
        return with(new Flush(state().withSchema(schema), context).write(buffered, sequenceGap));
    }

    Draft clear(NamedPartitions partitions, TaskContext context) {
        if (partitions.isEmpty()) {
            return this;
        }
        FileChanges left = changes.then(partitions.removal(state(), context));
        return new Draft(
                base, left.withChangelog(partitions.negate().files(left.changelog())), cleared.plus(partitions));
    }
}
