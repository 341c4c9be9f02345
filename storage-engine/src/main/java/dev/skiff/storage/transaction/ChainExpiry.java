package dev.skiff.storage.transaction;

import dev.skiff.storage.auth.Guard;
import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.maintain.Commits;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.Chain;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.NamedPartitions;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Partition expiry in a chain table. Each chain keeps its newest expired full partition, on which later deltas rest, and loses
 * what comes before that one. The deltas go first, so that none is ever left without its anchor.
 */
final class ChainExpiry {
    private final Chain chain;
    private final TableSchema schema;
    private final TableHandle full;
    private final TableHandle deltas;
    private final int most;
    private final TaskContext context;

    /** What one chain is to lose. */
    private record Stretch(List<BinaryRow> full, List<BinaryRow> deltas) {}

    /** The schema has the options of the expiry, and {@code most} limits the full partitions that each chain loses. */
    ChainExpiry(Chain chain, TableHandle store, TableSchema schema, int most, TaskContext context) {
        Chain.check(schema);
        this.chain = chain;
        this.schema = schema;
        this.most = most;
        this.context = context;
        full = store.existingBranch(chain.fullBranch());
        deltas = store.existingBranch(chain.deltaBranch());
    }

    PartitionExpiry.Expired due() {
        TableState fullState = TableState.latest(full);
        TableState deltaState = TableState.latest(deltas);
        List<Stretch> stretches = select(fullState, deltaState);
        return expired(removal(deltaState, stretches, Stretch::deltas), removal(fullState, stretches, Stretch::full));
    }

    PartitionExpiry.Expired run() {
        FileChanges ofDeltas =
                drop(deltas, latest -> removal(latest, select(TableState.latest(full), latest), Stretch::deltas));
        // A chain that has meanwhile got another old delta waits for the next time.
        FileChanges ofFull = drop(
                full,
                latest -> removal(
                        latest,
                        select(latest, TableState.latest(deltas)),
                        stretch -> stretch.deltas().isEmpty() ? stretch.full() : List.of()));
        return expired(ofDeltas, ofFull);
    }

    private FileChanges drop(TableHandle branch, Function<TableState, FileChanges> choice) {
        List<FileChanges> attempts = new ArrayList<>();
        Commits.run(branch, context, latest -> {
            FileChanges changes = choice.apply(latest);
            attempts.add(changes);
            return new Commit(CommitKind.OVERWRITE, changes);
        });
        return attempts.get(attempts.size() - 1);
    }

    private List<Stretch> select(TableState fullState, TableState deltaState) {
        Guard.of(fullState).checkMayManage("expire the partitions of");
        Guard.of(deltaState).checkMayManage("expire the partitions of");
        List<BinaryRow> oldFull = old(fullState);
        List<BinaryRow> oldDeltas = old(deltaState);
        Comparator<BinaryRow> order = BinaryRow.comparator(chain.partitionType().types());
        List<Stretch> stretches = new ArrayList<>();
        int start = 0;
        while (start < oldFull.size()) {
            BinaryRow first = oldFull.get(start);
            List<BinaryRow> links = oldFull.subList(start, oldFull.size()).stream()
                    .takeWhile(partition -> chain.inOneChain(first, partition))
                    .toList();
            start += links.size();
            int count = Math.min(most, links.size() - 1);
            if (count > 0) {
                BinaryRow anchor = links.get(count);
                stretches.add(new Stretch(
                        links.subList(0, count),
                        oldDeltas.stream()
                                .filter(delta -> order.compare(delta, anchor) < 0 && chain.inOneChain(delta, anchor))
                                .toList()));
            }
        }
        leaveToJobs(stretches, fullState, Stretch::full);
        leaveToJobs(stretches, deltaState, Stretch::deltas);
        return stretches;
    }

    private List<BinaryRow> old(TableState state) {
        PartitionTimes times = new PartitionTimes(schema);
        Duration life = schema.options().duration(PartitionExpiry.OPTION).orElseThrow();
        LocalDateTime now = DataFile.now();
        return chain.partitionsOf(state, context).stream()
                .filter(partition -> times.startOf(partition)
                        .filter(time -> Duration.between(time, now).compareTo(life) > 0)
                        .isPresent())
                .toList();
    }

    private void leaveToJobs(List<Stretch> stretches, TableState state, Function<Stretch, List<BinaryRow>> partitions) {
        for (JobPresence job : JobPresence.at(state, context)) {
            if (stretches.removeIf(stretch -> partitions.apply(stretch).stream()
                    .anyMatch(partition -> job.accepts(new BucketId(partition, 0))))) {
                context.warn("Some expired partitions of " + state.store().key() + " stay, since "
                        + job.job().describe(context.settings().zone()) + " may have them open. "
                        + job.job().howToRelease());
            }
        }
    }

    private FileChanges removal(
            TableState state, List<Stretch> stretches, Function<Stretch, List<BinaryRow>> partitions) {
        List<BinaryRow> all =
                stretches.stream().map(partitions).flatMap(List::stream).toList();
        return all.isEmpty()
                ? FileChanges.NONE
                : NamedPartitions.of(state.schema(), all).removal(state, context);
    }

    private PartitionExpiry.Expired expired(FileChanges ofDeltas, FileChanges ofFull) {
        List<ManifestEntry> files = Stream.concat(ofDeltas.removed().stream(), ofFull.removed().stream())
                .toList();
        return new PartitionExpiry.Expired(
                files.stream()
                        .map(ManifestEntry::partition)
                        .distinct()
                        .map(partition -> PartitionTimes.describe(schema, partition))
                        .toList(),
                files);
    }
}
