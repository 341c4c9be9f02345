package dev.skiff.storage.write.file;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.vector.Batch;
import java.util.List;

/** What a {@link RollingWriter} fills until it is large enough: one file, or several that share their rows. */
interface FileSink extends AutoCloseable {
    /** Adds rows of an append table, which has sequence numbers only in its manifests. */
    void write(Batch rows, long firstSequence);

    long rowCount();

    long estimatedSize();

    /** Completes the files. An ordinary one comes before those that hold its BLOBs and vectors. */
    List<ManifestEntry> finishAll();

    @Override
    void close();
}
