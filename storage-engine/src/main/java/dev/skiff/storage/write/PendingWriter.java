package dev.skiff.storage.write;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes buffered rows as pending files: one partition's in the order of their arrival, neither numbered nor merged. */
final class PendingWriter {

    private static final int ROWS_PER_STEP = 16_384;
    private static final long NO_SEQUENCE = -1;

    private final TableOutput output;
    private final TaskContext context;

    PendingWriter(TableState state, TaskContext context) {
        this.output = new TableOutput(state.store(), forPendingFiles(state.schema()));
        this.context = context;
    }

    /**
     * Paimon would prune pending files by their values, and so show the rows that they replace: they get no statistics or
     * indexes. Parquet keeps each key as it must later be hashed, which ORC does not, and holds more types than Avro.
     */
    private static TableSchema forPendingFiles(TableSchema schema) {
        Map<String, String> options = new LinkedHashMap<>(schema.options().asMap());
        options.keySet()
                .removeIf(key ->
                        key.endsWith(".per.level") || key.endsWith(".stats-mode") || key.startsWith("file-index."));
        options.putAll(Map.of("file.format", "parquet", "file.compression", "zstd", "metadata.stats-mode", "none"));
        return schema.with(new TableOptions(options));
    }

    FileChanges write(Batch buffered) {
        Map<BinaryRow, int[]> partitions = NamedPartitions.group(output.schema(), buffered, context);
        return FileChanges.union(context.map(
                List.copyOf(partitions.entrySet()),
                partition -> write(partition.getKey(), buffered, partition.getValue())));
    }

    private FileChanges write(BinaryRow partition, Batch buffered, int[] members) {
        try (RollingWriter files = output.newFiles(new BucketId(partition, DataPaths.POSTPONED_BUCKET), context)) {
            for (int from = 0; from < members.length; from += ROWS_PER_STEP) {
                int count = Math.min(ROWS_PER_STEP, members.length - from);
                Batch rows = buffered.gather(Arrays.copyOfRange(members, from, from + count), count);
                long[] sequences = new long[count];
                Arrays.fill(sequences, NO_SEQUENCE);
                files.write(new Records(
                        BufferedKinds.values(rows),
                        new LongVector(SimpleType.BIGINT, sequences, null, count),
                        (IntVector) rows.column(rows.columnCount() - 1).flatten()));
            }
            return FileChanges.ofData(files.finish(), List.of());
        }
    }
}
