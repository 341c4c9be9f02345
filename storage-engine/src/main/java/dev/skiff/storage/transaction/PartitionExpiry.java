package dev.skiff.storage.transaction;

import dev.skiff.storage.auth.Guard;
import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.Commits;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.Chain;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.BucketTest;
import dev.skiff.storage.write.FileChanges;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Drops the partitions that are older than {@code partition.expiration-time}, but for those that a running job has open. */
public final class PartitionExpiry {
    public static final String OPTION = "partition.expiration-time";

    /** So many compactions in a row are passed over in search of the write before a commit. */
    private static final int MOST_COMPACTIONS = 4;

    private final TableHandle store;
    private final Map<String, String> hints;
    private final TaskContext context;

    /** Partitions, in the form {@code dt=2024-01-05, hr=09}, and their files. */
    public record Expired(List<String> partitions, List<ManifestEntry> files) {
        public String describe() {
            return Amounts.named("partition", partitions) + " with " + Amounts.files(files);
        }
    }

    /** The hints are laid over the table's options. */
    public PartitionExpiry(TableHandle store, Map<String, String> hints, TaskContext context) {
        this.store = store;
        this.hints = hints;
        this.context = context;
    }

    public static boolean isAskedFor(TableSchema schema) {
        return schema.options().has(OPTION) && !schema.partitionKeys().isEmpty();
    }

    /** What {@link #run} would drop. */
    Expired due() {
        TableState latest = TableState.latest(store);
        TableSchema schema = latest.schema().withOptions(hints);
        return ofChain(schema).map(ChainExpiry::due).orElseGet(() -> select(latest, most(schema.options())));
    }

    /** Each batch of partitions goes in one snapshot. */
    public Expired run() {
        TableSchema schema = store.schemas().latest().withOptions(hints);
        return ofChain(schema).map(ChainExpiry::run).orElseGet(() -> inBatches(schema.options()));
    }

    private Optional<ChainExpiry> ofChain(TableSchema schema) {
        return Chain.of(schema)
                .filter(chain -> isAskedFor(schema))
                .map(chain -> new ChainExpiry(chain, store, schema, most(schema.options()), context));
    }

    private Expired inBatches(TableOptions options) {
        int batchSize = options.integer("partition.expiration-batch-size")
                .filter(size -> size > 0)
                .orElse(Integer.MAX_VALUE);
        List<String> partitions = new ArrayList<>();
        List<ManifestEntry> files = new ArrayList<>();
        for (int left = most(options); left > 0; left -= batchSize) {
            Expired batch = drop(Math.min(left, batchSize));
            partitions.addAll(batch.partitions());
            files.addAll(batch.files());
            if (batch.partitions().size() < batchSize) {
                break;
            }
        }
        return new Expired(partitions, files);
    }

    /** Runs if the commit is the first of a check interval, and tells the user of what it drops. */
    void afterCommit(TableState committed) {
        if (isCheckDue(committed.schema().withOptions(hints), Objects.requireNonNull(committed.snapshot()))) {
            Expired expired = run();
            if (!expired.partitions().isEmpty()) {
                context.warn("'" + OPTION + "' of " + store.name() + " has dropped " + expired.describe());
            }
        }
    }

    /**
     * Paimon's writers remember their last check, which a short-lived process cannot. So the intervals are counted from the
     * table's last change of schema, and all writers agree on them.
     */
    private boolean isCheckDue(TableSchema schema, Snapshot committed) {
        Duration interval = schema.options().duration("partition.expiration-check-interval", Duration.ofHours(1));
        if (interval.compareTo(Duration.ofMillis(1)) < 0 || schema.options().flag("end-input.check-partition-expire")) {
            return true;
        }
        long before = schema.timeMillis();
        for (int back = 1; back <= MOST_COMPACTIONS && back < committed.id(); back++) {
            Snapshot earlier = store.snapshots().find(committed.id() - back).orElse(null);
            if (earlier == null) {
                break;
            }
            before = Math.max(schema.timeMillis(), earlier.timeMillis());
            if (earlier.commitKind() != CommitKind.COMPACT) {
                break;
            }
        }
        return Duration.ofMillis(before - schema.timeMillis()).dividedBy(interval)
                < Duration.ofMillis(committed.timeMillis() - schema.timeMillis())
                        .dividedBy(interval);
    }

    private Expired drop(int most) {
        List<Expired> attempts = new ArrayList<>();
        Commits.run(store, context, latest -> {
            Expired expired = select(latest, most);
            attempts.add(expired);
            Set<BinaryRow> gone =
                    expired.files().stream().map(ManifestEntry::partition).collect(Collectors.toSet());
            BucketTest dropped = bucket -> gone.contains(bucket.partition());
            return new Commit(
                    CommitKind.OVERWRITE,
                    new FileChanges(
                            List.of(), expired.files(), List.of(), List.of(), dropped.index(latest.indexEntries())));
        });
        return attempts.get(attempts.size() - 1);
    }

    private Expired select(TableState latest, int most) {
        Guard.of(latest).checkMayManage("expire the partitions of");
        TableSchema schema = latest.schema().withOptions(hints);
        if (!isAskedFor(schema)) {
            return new Expired(List.of(), List.of());
        }
        if (Chain.isEnabled(schema)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Skiff expires no partitions of a table with 'chain-table.enabled' until its options name both branches");
        }
        Map<BinaryRow, List<ManifestEntry>> partitions =
                latest.liveFiles(context).stream().collect(Collectors.groupingBy(ManifestEntry::partition));
        Function<BinaryRow, Optional<LocalDateTime>> timeOf = clock(schema, partitions);
        Duration life = schema.options().duration(OPTION).orElseThrow();
        LocalDateTime now = DataFile.now();
        List<BinaryRow> old = new ArrayList<>(partitions.keySet());
        old.removeIf(partition -> timeOf.apply(partition)
                .filter(time -> Duration.between(time, now).compareTo(life) > 0)
                .isEmpty());
        for (JobPresence job : JobPresence.at(latest, context)) {
            if (old.removeIf(partition -> job.accepts(new BucketId(partition, 0)))) {
                context.warn("Some expired partitions of " + store.name() + " were left to "
                        + job.job().describe(context.settings().zone()) + ", which may have them open. "
                        + job.job().howToRelease());
            }
        }
        Map<BinaryRow, String> order = old.stream()
                .collect(Collectors.toMap(
                        partition -> partition,
                        partition -> String.join(",", PartitionTimes.texts(schema, partition))));
        List<BinaryRow> chosen = old.stream()
                .sorted(Comparator.comparing(order::get))
                .limit(most)
                .toList();
        return new Expired(
                chosen.stream()
                        .map(partition -> PartitionTimes.describe(schema, partition))
                        .toList(),
                chosen.stream()
                        .flatMap(partition -> partitions.getOrDefault(partition, List.of()).stream())
                        .toList());
    }

    /** Gives the time that a partition's age is counted from; none if it never expires. */
    private static Function<BinaryRow, Optional<LocalDateTime>> clock(
            TableSchema schema, Map<BinaryRow, List<ManifestEntry>> partitions) {
        if (schema.options()
                .choice("partition.expiration-strategy", List.of("values-time", "update-time"))
                .equals("values-time")) {
            return new PartitionTimes(schema)::startOf;
        }
        return partition -> partitions.getOrDefault(partition, List.of()).stream()
                .map(entry -> Objects.requireNonNullElse(entry.file().creationTime(), LocalDateTime.MAX))
                .max(Comparator.naturalOrder());
    }

    private static int most(TableOptions options) {
        int most = options.integer("partition.expiration-max-num", 100);
        if (most < 0) {
            throw options.invalid("partition.expiration-max-num", "at least 0");
        }
        return most;
    }
}
