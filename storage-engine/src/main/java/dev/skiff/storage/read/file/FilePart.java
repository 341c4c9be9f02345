package dev.skiff.storage.read.file;

import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.RowSource;

/** Some consecutive rows of a source. */
public record FilePart(RowSource source, RowRange rows) {
    public static FilePart whole(RowSource source) {
        return new FilePart(source, new RowRange(0, source.rowCount()));
    }

    public static FilePart whole(ManifestEntry entry) {
        return whole(RowSource.of(entry));
    }

    boolean isWhole() {
        return rows.length() == source.rowCount();
    }
}
