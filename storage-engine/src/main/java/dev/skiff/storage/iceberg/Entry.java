package dev.skiff.storage.iceberg;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file in a manifest: which it is, and which snapshot brought it or took it away. */
record Entry(Status status, Key key, long snapshotId, long sequenceNumber, long fileSequenceNumber) {
    /** In the order of their numbers. */
    enum Status {
        EXISTING,
        ADDED,
        DELETED;

        @SuppressWarnings("EnumOrdinal")
        int number() {
            return ordinal();
        }

        static Status of(int number) {
            return List.of(values()).get(number);
        }
    }

    /**
     * A data file, or the deletion vector of one. Iceberg and Paimon both compare paths as text.
     *
     * @param vectorFile null for the data file itself
     */
    record Key(String dataFile, @Nullable String vectorFile) {
        boolean isVector() {
            return vectorFile != null;
        }
    }

    static Entry added(Key key, long snapshotId) {
        return new Entry(Status.ADDED, key, snapshotId, snapshotId, snapshotId);
    }

    Entry kept() {
        return new Entry(Status.EXISTING, key, snapshotId, sequenceNumber, fileSequenceNumber);
    }

    Entry deletedBy(long snapshot) {
        return new Entry(Status.DELETED, key, snapshot, sequenceNumber, fileSequenceNumber);
    }
}
