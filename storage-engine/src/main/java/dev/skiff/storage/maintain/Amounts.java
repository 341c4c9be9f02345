package dev.skiff.storage.maintain;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Numbers of things, for the sentences that tell a user what upkeep did. */
public final class Amounts {
    private static final int MOST_NAMED = 5;

    private Amounts() {}

    /** For example "1 file" and "3 files". */
    public static String of(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : noun.endsWith("ch") ? "es" : "s");
    }

    /** For example "2 tags (a; b)", with only the first few of many. */
    public static String named(String noun, List<String> names) {
        String shown = String.join("; ", names.subList(0, Math.min(MOST_NAMED, names.size())));
        return of(names.size(), noun)
                + (names.isEmpty() ? "" : " (" + shown + (names.size() > MOST_NAMED ? "; ...)" : ")"));
    }

    /** For example "3 files (12 kB)". */
    public static String files(long count, long bytes) {
        String size =
                bytes < 10_000 ? bytes + " B" : bytes < 10_000_000 ? bytes / 1000 + " kB" : bytes / 1_000_000 + " MB";
        return of(count, "file") + (count == 0 ? "" : " (" + size + ")");
    }

    public static String files(List<ManifestEntry> entries) {
        return files(
                entries.size(),
                entries.stream().mapToLong(entry -> entry.file().fileSize()).sum());
    }

    /** As {@link #files(List)}, and in how many partitions, if the table has those. */
    public static String filesInPartitions(List<ManifestEntry> entries) {
        long partitions = entries.stream()
                .map(ManifestEntry::partition)
                .filter(partition -> partition.fieldCount() > 0)
                .distinct()
                .count();
        return files(entries) + (partitions == 0 ? "" : " in " + of(partitions, "partition"));
    }

    /** What the state's snapshot did to the files, such as "replaced 5 files (3 kB) by 1 file (2 kB) in snapshot 7". */
    public static String replacedBy(TableState committed) {
        Snapshot snapshot = Objects.requireNonNull(committed.snapshot());
        ManifestStore manifests = committed.store().manifests();
        List<ManifestEntry> added = new ArrayList<>();
        List<ManifestEntry> removed = new ArrayList<>();
        try {
            manifests.read(snapshot.deltaManifestList()).stream()
                    .flatMap(manifest -> manifests.read(manifest).stream())
                    .forEach(entry -> (entry.isAdd() ? added : removed).add(entry));
        } catch (SkiffException e) {
            // The commit has landed, so the statement must not fail for the sake of its report.
            return "committed snapshot " + snapshot.id();
        }
        return "replaced " + filesInPartitions(removed) + " by " + files(added) + " in snapshot " + snapshot.id();
    }
}
