package dev.skiff.storage.catalog.metastore;

import dev.skiff.storage.catalog.files.TableFolders;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.snapshot.PartitionTotals;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a metastore's list of partitions equal to those that have files in some branch of the table. */
final class PartitionSync {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionSync.class);

    /** A job lists a partition only once while it keeps writing it. Files carry their writer's wall clock, in any zone. */
    private static final Duration STILL_WRITTEN = Duration.ofHours(27);

    private final TableHandle table;
    private final PartitionList list;
    private final TaskContext context = TaskContext.standalone();

    PartitionSync(TableHandle table, PartitionList list) {
        this.table = table;
        this.list = list;
    }

    void beforeCommit(List<PartitionTotals> totals) {
        list.add(partitions(totals, total -> total.files() >= 0));
    }

    /** The commit stands whatever happens here. */
    void afterCommit(TableState before, Snapshot snapshot, List<PartitionTotals> totals) {
        try {
            // Another writer may just have found them empty, and removed them.
            beforeCommit(totals);
            Set<BinaryRow> emptied = partitions(totals, total -> total.files() < 0);
            if (!emptied.isEmpty()) {
                emptied.removeAll(withFiles());
                emptied.removeAll(writtenByJobs(before, snapshot));
            }
            if (!emptied.isEmpty()) {
                list.remove(emptied);
                emptied.retainAll(withFiles());
                list.add(emptied);
            }
        } catch (SkiffException e) {
            LOG.warn(
                    "The metastore may list an empty partition of {}; sys.repair removes it. {}",
                    table.name(),
                    e.getMessage());
        }
    }

    void addAll() {
        list.add(withFiles());
    }

    void repair() {
        if (StreamingJobs.of(table, context).running().isEmpty()) {
            list.keepOnly(withFiles());
        }
        addAll();
    }

    private Set<BinaryRow> withFiles() {
        return TableFolders.withBranches(table.onBranch(TablePaths.MAIN_BRANCH)).stream()
                .filter(branch -> branch.schemas().exists())
                .flatMap(branch -> TableState.latest(branch).liveFiles(context).stream())
                .map(ManifestEntry::partition)
                .collect(Collectors.toSet());
    }

    private Set<BinaryRow> writtenByJobs(TableState before, Snapshot snapshot) {
        if (StreamingJobs.at(table, snapshot, context).running().isEmpty()) {
            return Set.of();
        }
        LocalDateTime since = LocalDateTime.now(ZoneOffset.UTC).minus(STILL_WRITTEN);
        return before.liveFiles(context).stream()
                .filter(entry -> Optional.ofNullable(entry.file().creationTime())
                        .filter(since::isBefore)
                        .isPresent())
                .map(ManifestEntry::partition)
                .collect(Collectors.toSet());
    }

    private static Set<BinaryRow> partitions(List<PartitionTotals> totals, Predicate<PartitionTotals> wanted) {
        return totals.stream()
                .filter(wanted)
                .map(PartitionTotals::partition)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
