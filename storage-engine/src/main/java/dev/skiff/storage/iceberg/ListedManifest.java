package dev.skiff.storage.iceberg;

import java.util.List;

/**
 * A manifest as a list describes it.
 *
 * @param fields in the order of {@link IcebergSchemas#list}. They go to the next list unchanged, since Paimon deletes a
 *     manifest that the next list describes in any other way
 */
record ListedManifest(List<?> fields) {
    private static final int PATH = 0;
    private static final int CONTENT = 3;
    private static final int SEQUENCE_NUMBER = 4;
    private static final int SNAPSHOT_ID = 6;

    String path() {
        return fields.get(PATH).toString();
    }

    boolean hasDeletions() {
        return (Integer) fields.get(CONTENT) != 0;
    }

    long sequenceNumber() {
        return (Long) fields.get(SEQUENCE_NUMBER);
    }

    long snapshotId() {
        return (Long) fields.get(SNAPSHOT_ID);
    }
}
