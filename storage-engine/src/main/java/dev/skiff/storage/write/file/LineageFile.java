package dev.skiff.storage.write.file;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.RowIds;
import java.util.ArrayList;
import java.util.List;

/** A file of tracked rows that come from other files, and store their ids and sequence numbers as two last columns. */
final class LineageFile implements FileSink {
    private final OpenFile file;
    private final List<String> columns;
    private final long firstUncommitted;
    private long minSequence = Long.MAX_VALUE;
    private long maxSequence = RowIds.PENDING_SEQUENCE;
    private boolean hasChangedRows;

    /** @param firstUncommitted sequence numbers from this on are only a guess at the snapshot that is being made */
    LineageFile(OpenFile file, List<String> columns, long firstUncommitted) {
        this.file = file;
        this.columns = columns;
        this.firstUncommitted = firstUncommitted;
    }

    @Override
    public void write(Batch rows, long firstSequence) {
        List<Vector> vectors = new ArrayList<>(rows.columns());
        int last = columns.size() - 1;
        vectors.set(last, committedOnly((LongVector) rows.column(last).flatten()));
        file.write(new Batch(vectors, rows.size()), firstSequence);
    }

    @Override
    public long rowCount() {
        return file.rowCount();
    }

    @Override
    public long estimatedSize() {
        return file.estimatedSize();
    }

    /** A NULL reads as the file's highest sequence number, which the commit makes its own id. */
    @Override
    public List<ManifestEntry> finishAll() {
        ManifestEntry entry = file.finish();
        return List.of(entry.withFile(entry.file().toBuilder()
                .writeColumns(columns)
                .sequences(Math.min(minSequence, maxSequence), hasChangedRows ? RowIds.PENDING_SEQUENCE : maxSequence)
                .build()));
    }

    @Override
    public void close() {
        file.close();
    }

    private Vector committedOnly(LongVector sequences) {
        LongVector.Builder stored = new LongVector.Builder(SimpleType.BIGINT, sequences.size());
        for (int row = 0; row < sequences.size(); row++) {
            if (sequences.isNull(row) || sequences.get(row) >= firstUncommitted) {
                hasChangedRows = true;
                stored.appendNull();
            } else {
                minSequence = Math.min(minSequence, sequences.get(row));
                maxSequence = Math.max(maxSequence, sequences.get(row));
                stored.append(sequences.get(row));
            }
        }
        return stored.build();
    }
}
