package dev.skiff.storage.transaction;

import dev.skiff.storage.compact.CompactionRequest;
import dev.skiff.storage.compact.CompactionRequest.Strategy;
import dev.skiff.storage.iceberg.IcebergMetadata;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.AutomaticTags;
import dev.skiff.storage.maintain.Freed;
import dev.skiff.storage.maintain.OrphanFiles;
import dev.skiff.storage.maintain.Retention;
import dev.skiff.storage.maintain.SnapshotExpiry;
import dev.skiff.storage.maintain.Tags;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.ChangelogProducer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All the upkeep that a table's options ask for, also of a {@code write-only} table, whose writers do none. Each task works from
 * the table as it then is, and keeps no state, so any number of runs may overlap or be killed.
 */
public final class Maintenance {
    /** The tasks do nothing beyond their own work, and all of that at once. */
    private static final Map<String, String> HINTS =
            Map.of("write-only", "true", "snapshot.expire.limit", String.valueOf(Integer.MAX_VALUE));

    private final TableHandle store;
    private final TableSchema schema;
    private final boolean dryRun;
    private final TaskContext context;

    /** In the order in which they run. Partitions expire before compaction can make them look new. */
    public enum Task {
        CREATE_TAGS,
        EXPIRE_PARTITIONS,
        COMPACT,
        EXPIRE_TAGS,
        EXPIRE_CONSUMERS,
        EXPIRE_SNAPSHOTS,
        REMOVE_ORPHAN_FILES
    }

    /** Refuses a table that Skiff cannot write. */
    public Maintenance(TableHandle store, TableSchema schema, boolean dryRun, TaskContext context) {
        Features.checkStoredOptions(schema, store.paths().branch());
        Features.checkWritable(schema);
        this.store = store;
        this.schema = schema;
        this.dryRun = dryRun;
        this.context = context;
    }

    /**
     * Returns what the task dealt with or, in a dry run, would deal with; none if nothing is due, or that is the catalog's work.
     * It throws IN_USE if it is a running job's.
     */
    public Optional<String> run(Task task) {
        context.checkCancelled();
        Optional<String> done = perform(task);
        // Iceberg's readers must have the new files before expiry takes the old, also after a run that was killed.
        if (!dryRun && (done.isPresent() || task == Task.COMPACT)) {
            IcebergMetadata.publish(store, schema.options(), context);
        }
        return done;
    }

    private Optional<String> perform(Task task) {
        boolean mayDelete = store.history().upkeep().isPresent();
        return switch (task) {
            case CREATE_TAGS -> AutomaticTags.of(schema.options()).flatMap(this::createTags);
            case EXPIRE_PARTITIONS -> PartitionExpiry.isAskedFor(schema) ? expirePartitions() : Optional.empty();
            case COMPACT -> compact();
            case EXPIRE_TAGS -> mayDelete ? expireTags() : Optional.empty();
            case EXPIRE_CONSUMERS -> mayDelete ? expireConsumers() : Optional.empty();
            case EXPIRE_SNAPSHOTS -> mayDelete ? expireSnapshots() : Optional.empty();
            case REMOVE_ORPHAN_FILES -> mayDelete ? removeOrphanFiles() : Optional.empty();
        };
    }

    private Optional<String> createTags(AutomaticTags tags) {
        List<String> due = tags.due(store).stream().map(Tag::name).toList();
        if (!due.isEmpty()) {
            Upkeep.tagger(TableState.latest(store), context).ifPresent(job -> {
                throw job.refusal("tag", "it makes the automatic tags itself");
            });
        }
        return named("tag", dryRun || due.isEmpty() ? due : tags.create(store, context));
    }

    private Optional<String> expirePartitions() {
        PartitionExpiry expiry = new PartitionExpiry(store, Map.of(), context);
        return Optional.of(dryRun ? expiry.due() : expiry.run())
                .filter(expired -> !expired.partitions().isEmpty())
                .map(PartitionExpiry.Expired::describe);
    }

    private Optional<String> compact() {
        boolean full = schema.hasPrimaryKey()
                && (ChangelogProducer.of(schema) == ChangelogProducer.FULL_COMPACTION
                        || schema.options().integer("full-compaction.delta-commits", 0) > 0);
        CompactionRequest request = new CompactionRequest(full ? Strategy.FULL : Strategy.MINOR, List.of(), List.of());
        if (!dryRun) {
            return CompactionJob.run(store, request, HINTS, context).map(Amounts::replacedBy);
        }
        return CompactionProbe.hasWork(store, request, HINTS, context)
                ? Optional.of("some of "
                        + Amounts.filesInPartitions(TableState.latest(store).liveFiles(context)))
                : Optional.empty();
    }

    private Optional<String> expireTags() {
        List<Tag> expired =
                schema.options().flag("tag.time-expire-enabled", true) ? Tags.expired(store, null) : List.of();
        Optional<String> names = named("tag", expired.stream().map(Tag::name).toList());
        if (dryRun) {
            return names;
        }
        Freed freed =
                expired.stream().map(tag -> Tags.delete(store, tag, context)).reduce(Freed.NOTHING, Freed::plus);
        return names.map(text -> text + ", with " + freed.describe());
    }

    private Optional<String> expireConsumers() {
        List<String> idle = SnapshotExpiry.idleConsumers(store, schema.options());
        if (!dryRun) {
            idle.forEach(store.consumers()::delete);
        }
        return named("consumer", idle);
    }

    private Optional<String> expireSnapshots() {
        Retention retention = Retention.ofSnapshots(schema.options().with(HINTS));
        SnapshotExpiry.Result result = dryRun
                ? SnapshotExpiry.preview(store, HINTS, retention, context)
                : SnapshotExpiry.run(store, HINTS, retention, context);
        return result.equals(SnapshotExpiry.Result.NONE)
                ? Optional.empty()
                : Optional.of(dryRun ? result.describeHistory() : result.describe());
    }

    private Optional<String> removeOrphanFiles() {
        return Optional.of(OrphanFiles.remove(store, null, dryRun, context))
                .filter(orphans -> orphans.files() > 0)
                .map(orphans -> Amounts.files(orphans.files(), orphans.bytes()));
    }

    private static Optional<String> named(String noun, List<String> names) {
        return names.isEmpty() ? Optional.empty() : Optional.of(Amounts.named(noun, names));
    }
}
