package dev.skiff.storage.compact;

import dev.skiff.storage.manifest.ManifestEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Files of one bucket whose keys do not overlap: one file of level 0, or all those of a higher level. */
record SortedRun(int level, List<ManifestEntry> files) {

    /** A bucket's runs, newest first. */
    static List<SortedRun> of(List<ManifestEntry> bucketFiles) {
        List<SortedRun> runs = new ArrayList<>();
        bucketFiles.stream()
                .filter(entry -> entry.file().level() == 0)
                .sorted(Comparator.comparingLong(entry -> -entry.file().maxSequenceNumber()))
                .forEach(entry -> runs.add(new SortedRun(0, List.of(entry))));
        bucketFiles.stream()
                .filter(entry -> entry.file().level() > 0)
                .collect(Collectors.groupingBy(entry -> entry.file().level(), TreeMap::new, Collectors.toList()))
                .forEach((level, files) -> runs.add(new SortedRun(level, files)));
        return runs;
    }

    static List<ManifestEntry> filesOf(List<SortedRun> runs) {
        return runs.stream().flatMap(run -> run.files().stream()).toList();
    }

    long bytes() {
        return files.stream().mapToLong(entry -> entry.file().fileSize()).sum();
    }
}
