package dev.skiff.storage.read.merge;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Tells when a merge seeks one key, and may stop at the newest run that has it. */
final class SingleKeyMerge {
    private SingleKeyMerge() {}

    /**
     * The runs in the order in which to try them, or nothing if all must be read. They must also where files are remote,
     * since asking them all at once takes less time than asking two in turn.
     */
    static Optional<List<List<ManifestEntry>>> newestFirst(
            TableFiles table, Section section, Predicate keys, TaskContext context) {
        if (!context.allows(FastPath.MERGE_SHORTCUTS)
                || table.isRemote()
                || !table.engine().highestSequenceWins()
                || table.engine().ignoresDeletes()
                || !table.keyType().fields().stream().allMatch(column -> hasOneValue(keys, column))) {
            return Optional.empty();
        }
        List<List<ManifestEntry>> runs = section.runs().stream()
                .sorted(Comparator.comparingLong(SingleKeyMerge::highestSequence)
                        .reversed())
                .toList();
        for (int i = 1; i < runs.size(); i++) {
            if (highestSequence(runs.get(i)) >= lowestSequence(runs.get(i - 1))) {
                return Optional.empty();
            }
        }
        return Optional.of(runs);
    }

    private static boolean hasOneValue(Predicate keys, Field column) {
        List<Object> values = keys.valuesOf(column);
        return values != null && values.size() == 1;
    }

    private static long highestSequence(List<ManifestEntry> run) {
        return run.stream()
                .mapToLong(entry -> entry.file().maxSequenceNumber())
                .max()
                .orElseThrow();
    }

    private static long lowestSequence(List<ManifestEntry> run) {
        return run.stream()
                .mapToLong(entry -> entry.file().minSequenceNumber())
                .min()
                .orElseThrow();
    }
}
