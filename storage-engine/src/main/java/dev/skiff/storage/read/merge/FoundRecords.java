package dev.skiff.storage.read.merge;

import dev.skiff.storage.read.file.FileCursor;
import dev.skiff.storage.read.file.ReadSpec;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some records of one file, which were found by their keys. */
public record FoundRecords(FileCursor file, FileCursor.Span rows) {
    /**
     * The rows that all the records of some keys give, in key order; null if there are no records.
     *
     * @param found null for a file without any
     */
    public static @Nullable Batch merge(@Nullable FoundRecords[] found, ReadSpec spec, TaskContext context) {
        List<RunCursor.Slice> slices = new ArrayList<>();
        for (FoundRecords records : found) {
            if (records != null) {
                KeyChunk chunk =
                        new KeyChunk(records.file, records.rows, spec.table().keyPositions());
                slices.add(new RunCursor.Slice(chunk, 0, chunk.size()));
            }
        }
        if (slices.isEmpty()) {
            return null;
        }
        MergeWindow window = new MergeWindow(spec.table(), slices, new MergeBuffers(), context);
        return spec.select(window.merge(spec.keepsRetractions()), context);
    }
}
