package dev.skiff.storage.write;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.List;

/**
 * Writes rows as they come, for a table that has only one place for them and keeps them in their order. Unlike a
 * {@link Flush} it leaves its file open, so a load holds few rows, fills its files, and writes while its source reads on.
 */
public final class AppendStream implements AutoCloseable {
    /** Enough to share between threads by column. Fewer rows wait for those of later statements. */
    private static final long STEP_BYTES = 4 << 20;

    private final RollingWriter files;
    private final TaskContext context;

    /** The schema holds the hints that apply. */
    public AppendStream(TableHandle store, TableSchema schema, TaskContext context) {
        this.context = context;
        files = new TableOutput(store, schema).newFiles(new BucketId(BinaryRow.EMPTY, 0), context);
    }

    /** Whether the table can be written so, and the buffer holds enough to be worth it. */
    public static boolean shouldTake(WriteBuffer buffer, TableSchema schema, TaskContext context) {
        return buffer.bytes() >= STEP_BYTES
                && schema.bucketMode() == BucketMode.UNAWARE
                && !schema.hasPrimaryKey()
                && schema.partitionKeys().isEmpty()
                && context.allows(FastPath.STREAMED_APPENDS);
    }

    /** Writes the buffer's rows, if it has any, and empties it. */
    public void take(WriteBuffer buffer) {
        if (!buffer.isEmpty()) {
            files.write(buffer.rows(context));
            buffer.close();
        }
    }

    public FileChanges finish() {
        return FileChanges.ofData(files.finish(), List.of());
    }

    @Override
    public void close() {
        files.close();
    }
}
