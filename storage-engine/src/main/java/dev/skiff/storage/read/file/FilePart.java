package dev.skiff.storage.read.file;

import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.manifest.ManifestEntry;

/** Some consecutive rows of a data file. */
public record FilePart(ManifestEntry entry, RowRange rows) {
    public static FilePart whole(ManifestEntry entry) {
        return new FilePart(entry, new RowRange(0, entry.file().rowCount()));
    }

    boolean isWhole() {
        return rows.length() == entry.file().rowCount();
    }
}
