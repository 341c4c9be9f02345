package dev.skiff.storage.scan;

import dev.skiff.storage.manifest.ManifestEntry;
import java.util.List;

/**
 * Files of one bucket that are read together.
 *
 * @param runs where the section is merged, each is files in key order that do not overlap
 * @param merged false if the files can be read raw, one after another
 */
public record Section(List<List<ManifestEntry>> runs, boolean merged) {
    public static Section raw(List<ManifestEntry> files) {
        return new Section(List.of(files), false);
    }

    public List<ManifestEntry> files() {
        return runs.size() == 1
                ? runs.get(0)
                : runs.stream().flatMap(List::stream).toList();
    }

    public long storedRows() {
        return runs.stream().mapToLong(Section::storedRows).sum();
    }

    public static long storedRows(List<ManifestEntry> files) {
        return files.stream().mapToLong(entry -> entry.file().rowCount()).sum();
    }
}
