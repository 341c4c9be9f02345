package dev.skiff.storage.read;

import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.manifest.ManifestEntry;

/** Some consecutive rows of a data file. */
record FilePart(ManifestEntry entry, RowRange rows) {
    static FilePart whole(ManifestEntry entry) {
        return new FilePart(entry, new RowRange(0, entry.file().rowCount()));
    }

    boolean isWhole() {
        return rows.length() == entry.file().rowCount();
    }
}
