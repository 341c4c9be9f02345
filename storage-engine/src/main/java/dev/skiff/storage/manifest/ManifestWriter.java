package dev.skiff.storage.manifest;

import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes entries in their order, into as many manifests as their size asks for. */
final class ManifestWriter {
    private static final long DEFAULT_TARGET_SIZE = 8 << 20;

    private final ManifestStore store;
    private final List<DataType> partitionTypes;
    private final long targetSize;
    private final List<ManifestFile> written = new ArrayList<>();
    private @Nullable OpenManifest open;

    private record OpenManifest(AvroOutput output, ManifestSummary summary, ManifestContent content) {}

    ManifestWriter(ManifestStore store, TableSchema schema) {
        this.store = store;
        this.partitionTypes = schema.partitionType().types();
        this.targetSize = targetSize(schema);
    }

    static long targetSize(TableSchema schema) {
        return schema.options().bytes("manifest.target-file-size", DEFAULT_TARGET_SIZE);
    }

    void add(ManifestEntry entry) {
        if (open == null) {
            open = new OpenManifest(
                    new AvroOutput(ManifestSchemas.MANIFEST),
                    new ManifestSummary(partitionTypes),
                    store.newContent(null));
        }
        open.output().append(ManifestCodec.encode(entry));
        open.summary().add(entry);
        open.content().add(entry);
        if (open.output().size() >= targetSize) {
            closeManifest();
        }
    }

    /** The manifests; none if there were no entries. */
    List<ManifestFile> finish() {
        closeManifest();
        return written;
    }

    private void closeManifest() {
        if (open != null) {
            byte[] bytes = open.output().finish();
            written.add(open.summary().describe(store.writeManifest(bytes, open.content()), bytes.length));
            open = null;
        }
    }
}
