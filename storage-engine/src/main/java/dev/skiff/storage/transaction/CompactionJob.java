package dev.skiff.storage.transaction;

import dev.skiff.storage.compact.CompactionRequest;
import dev.skiff.storage.compact.Compactor;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.NamedPartitions;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compaction as a job of its own, which works on {@code write-only} tables too. */
public final class CompactionJob {
    private CompactionJob() {}

    /** Compacts and commits, with the hints laid over the table's options. Then snapshots expire. Returns the state after any commit. */
    public static Optional<TableState> run(
            TableHandle store, CompactionRequest request, Map<String, String> hints, TaskContext context) {
        Optional<TableState> committed = new Compaction(store, hints, context).run((state, jobs) -> {
            NamedPartitions partitions = request.partitions().isEmpty()
                    ? NamedPartitions.all(state.schema())
                    : NamedPartitions.matching(state.schema(), request.partitions());
            List<ManifestEntry> files = inIdlePartitions(partitions.liveFiles(state, context), request.idleTime());
            List<ManifestEntry> free = notLeftTo(jobs, files, context);
            return new Compaction.Work(
                    free,
                    () -> PendingRows.placeAndCompact(
                            state, free, placed -> Compactor.of(placed, request, context), context));
        });
        committed.ifPresent(new Upkeep(store, hints, context)::expire);
        return committed;
    }

    /** A job's own compaction fails if its files have gone, and the job restarts. */
    static List<ManifestEntry> notLeftTo(List<JobPresence> jobs, List<ManifestEntry> files, TaskContext context) {
        List<ManifestEntry> free = files;
        for (JobPresence job : jobs) {
            List<ManifestEntry> rest = job.compacts() ? job.negate().files(free) : free;
            if (rest.isEmpty() && !free.isEmpty()) {
                throw job.refusal("compact", "it compacts these files itself, and would fail if they went");
            }
            if (rest.size() < free.size()) {
                context.warn("Some partitions were left to "
                        + job.job().describe(context.settings().zone()) + ", which compacts them. "
                        + job.job().howToRelease());
            }
            free = rest;
        }
        return free;
    }

    private static List<ManifestEntry> inIdlePartitions(List<ManifestEntry> files, @Nullable Duration idleTime) {
        if (idleTime == null) {
            return files;
        }
        LocalDateTime now = DataFile.now();
        Set<BinaryRow> busy = new HashSet<>();
        for (ManifestEntry entry : files) {
            LocalDateTime created = entry.file().creationTime();
            if (created != null && Duration.between(created, now).compareTo(idleTime) < 0) {
                busy.add(entry.partition());
            }
        }
        return files.stream().filter(entry -> !busy.contains(entry.partition())).toList();
    }
}
