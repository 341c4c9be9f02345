package dev.skiff.storage.iceberg;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.IcebergRules;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotNotes;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass that compares Iceberg's metadata with the table, and writes the version that it should have. */
final class Reconciliation {
    /** Of more snapshots that nobody has published, the earlier are passed over. */
    private static final int MOST_NEW_SNAPSHOTS = 16;
    /** The time that Paimon is given to publish a commit of its own. */
    private static final Duration PAIMONS_TURN = Duration.ofMinutes(1);
    /** How far a store's clock may be behind ours. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(10);
    /** Iceberg's own name for the current snapshot. */
    private static final String RESERVED_REF = "main";

    private final MetadataFolder folder;
    private final TableHandle table;
    private final TaskContext context;
    private final LongFunction<TableSchema> schemas;
    private final List<Long> versions;
    private final TableSchema schema;
    private final NavigableSet<Long> retained;
    private final List<Tag> tags;
    private final Map<Long, Snapshot> tagged = new TreeMap<>();

    Reconciliation(MetadataFolder folder, TaskContext context) {
        this.folder = folder;
        this.context = context;
        table = folder.table();
        schemas = table.schemas().remembering();
        // The versions first: one that is above the snapshots which are listed afterwards has lost its own.
        versions = folder.versions();
        retained = new TreeSet<>(table.snapshots().ids());
        schema = table.schemas().latest();
        tags = table.tags().all();
        tags.forEach(tag -> tagged.put(tag.snapshot().id(), tag.snapshot()));
    }

    /**
     * Returns true if no version had to be written. Otherwise another writer may have crossed this one, which the next pass shows.
     *
     * @param afresh whether the snapshots that have been published are given up as damaged
     */
    boolean run(boolean afresh) {
        long newest = versions.isEmpty() ? 0 : versions.get(versions.size() - 1);
        TableVersion base = newest == 0 ? null : readUnlessDamaged(newest);
        if (retained.isEmpty() || !IcebergRules.isPublished(schema.options())) {
            return true;
        }
        IcebergRules.obstacle(schema).ifPresent(what -> {
            throw new SkiffException(ErrorCode.UNSUPPORTED, "They cannot read a table with " + what);
        });
        long target = retained.last();
        while (newest > 0 && target > newest && isPaimonsTurn(target)) {
            if (--target == newest) {
                return true;
            }
        }
        List<IcebergSnapshot> kept = base == null || afresh ? new ArrayList<>() : stillTrue(base, target);
        Spelling spelling = spelling(base, kept, target);
        ManifestOutput output = new ManifestOutput(folder, schema, spelling);
        TableVersion next;
        try {
            next = extend(base, kept, target, new SnapshotBuilder(folder, spelling, output, context));
            table.io().sync(output.written());
        } catch (RuntimeException e) {
            table.io().deleteAll(output.written());
            throw e;
        }
        boolean upToDate = newest == target && base != null && next.saysTheSameAs(base);
        if (!upToDate && versions.contains(target)) {
            table.io().replace(folder.versionFile(target), next.toBytes(schemas));
            table.io().sync(List.of(folder.versionFile(target)));
        } else if (!upToDate && !table.io().createIfAbsent(folder.versionFile(target), next.toBytes(schemas))) {
            table.io().deleteAll(output.written());
            return false;
        }
        folder.hint(target);
        deleteOtherVersions(target);
        // The writer of a later snapshot may be building on the version as it was.
        if (!upToDate && base != null && table.snapshots().latestId().orElse(0) == target) {
            deleteDropped(base, next);
        }
        return upToDate;
    }

    private @Nullable TableVersion readUnlessDamaged(long version) {
        try {
            return folder.read(version);
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.CORRUPT_FILE) {
                throw e;
            }
            return null;
        }
    }

    /** Paimon would go on to delete the same old files, and fail on those that we had deleted. */
    private boolean isPaimonsTurn(long id) {
        Snapshot snapshot = snapshot(id);
        return SnapshotNotes.of(snapshot).isEmpty()
                && snapshot.timeMillis() > System.currentTimeMillis() - PAIMONS_TURN.toMillis()
                && IcebergRules.isPublished(schemas.apply(snapshot.schemaId()).options());
    }

    /** The published snapshots that the table has or had, in their order. Rollbacks take the newest, so only those are checked. */
    private List<IcebergSnapshot> stillTrue(TableVersion base, long target) {
        List<IcebergSnapshot> kept = new ArrayList<>(base.snapshots());
        if (Spelling.in(base.location(), table.paths().root()).isEmpty()
                || !base.partitionIds().equals(TableVersion.partitionIds(schema))
                || base.formatVersion() != IcebergRules.formatVersion(schema.options())
                || base.schemaId() > schema.id()) {
            kept.clear();
        }
        kept.removeIf(one -> one.id() > target || (tagged.containsKey(one.id()) && !one.describes(snapshot(one.id()))));
        for (int last = kept.size() - 1; last >= 0; last--) {
            IcebergSnapshot one = kept.get(last);
            if (!retained.contains(one.id()) || one.describes(snapshot(one.id()))) {
                break;
            }
            kept.remove(last);
        }
        // After a rollback to a tag, whose snapshot may stand at the front.
        kept.sort(Comparator.comparing(one -> one.id() == target));
        return kept;
    }

    /** That of the file which was published last, since Paimon does not say how it spells paths but by writing some. */
    private Spelling spelling(@Nullable TableVersion base, List<IcebergSnapshot> kept, long target) {
        Location root = table.paths().root();
        IcebergSnapshot last = last(kept);
        Stream<Entry> files = last == null || last.id() == target
                ? Stream.empty()
                : folder.manifests(last).stream().flatMap(manifest -> folder.liveEntries(manifest).stream());
        return files.max(Comparator.comparingLong(Entry::sequenceNumber))
                .flatMap(entry -> Spelling.in(entry.key().dataFile(), root))
                .or(() -> base == null ? Optional.empty() : Spelling.in(base.location(), root))
                .orElseGet(() -> Spelling.usual(root));
    }

    private TableVersion extend(
            @Nullable TableVersion base, List<IcebergSnapshot> kept, long target, SnapshotBuilder builder) {
        List<IcebergSnapshot> snapshots = new ArrayList<>(kept);
        long published = kept.stream().mapToLong(IcebergSnapshot::id).max().orElse(target - 1);
        for (long id : retained.subSet(Math.max(published, target - MOST_NEW_SNAPSHOTS), false, target, true)) {
            Optional<TableState> state =
                    id == target ? Optional.of(new TableState(table, schema, snapshot(id))) : asItWas(snapshot(id));
            state.ifPresent(one -> snapshots.add(builder.build(one, last(snapshots))));
        }
        snapshots.removeIf(one -> !retained.contains(one.id()) && !tagged.containsKey(one.id()));
        Set<Long> ids = snapshots.stream().map(IcebergSnapshot::id).collect(Collectors.toCollection(HashSet::new));
        for (Tag tag : tags) {
            long id = tag.snapshot().id();
            // Paimon drops a tagged snapshot when it expires. Making those again after each of its commits would cost
            // too much.
            if (id < target && !ids.contains(id) && (kept.isEmpty() || base == null || isNewerThan(tag, base))) {
                asItWas(tag.snapshot()).ifPresent(state -> {
                    snapshots.add(0, builder.build(state, null));
                    ids.add(id);
                });
            }
        }
        return new TableVersion(
                IcebergRules.formatVersion(schema.options()),
                base == null ? UUID.randomUUID().toString() : base.uuid(),
                builder.spelling().rootText(),
                schema.id(),
                TableVersion.partitionIds(schema),
                snapshots,
                tags.stream()
                        .filter(tag ->
                                ids.contains(tag.snapshot().id()) && !tag.name().equals(RESERVED_REF))
                        .collect(Collectors.toMap(
                                Tag::name, tag -> tag.snapshot().id())),
                System.currentTimeMillis());
    }

    /** None if Iceberg could not read it as a snapshot of the present table. */
    private Optional<TableState> asItWas(Snapshot snapshot) {
        TableSchema then = schemas.apply(snapshot.schemaId());
        boolean fits = IcebergRules.obstacle(then).isEmpty()
                && TableVersion.partitionIds(then).equals(TableVersion.partitionIds(schema))
                && (!IcebergRules.publishesDeletionVectors(then) || IcebergRules.formatVersion(schema.options()) == 3);
        return fits ? Optional.of(new TableState(table, then, snapshot)) : Optional.empty();
    }

    private boolean isNewerThan(Tag tag, TableVersion base) {
        return table.io()
                .status(table.paths().tags().file(tag.name()))
                .filter(file -> file.modifiedMillis() >= base.updatedMillis() - CLOCK_SKEW.toMillis())
                .isPresent();
    }

    /** Readers take the highest version that follows the hint without a gap, so none above the target may stay. */
    private void deleteOtherVersions(long target) {
        TableOptions options = schema.options();
        long oldest = options.flag("metadata.iceberg.delete-after-commit.enabled", true)
                ? target - Math.max(0, options.integer("metadata.iceberg.previous-versions-max", 0))
                : 0;
        versions.stream()
                .filter(version -> version > target || version < oldest)
                .forEach(version -> table.io().delete(folder.versionFile(version)));
    }

    private void deleteDropped(TableVersion base, TableVersion next) {
        Set<IcebergSnapshot> staying = new HashSet<>(next.snapshots());
        Set<Location> unused = new HashSet<>();
        for (IcebergSnapshot snapshot : base.snapshots()) {
            if (!staying.contains(snapshot)) {
                unused.addAll(IcebergMetadata.remainingFiles(folder, snapshot));
            }
        }
        if (!unused.isEmpty()) {
            next.snapshots().stream().flatMap(folder::files).forEach(unused::remove);
            table.io().deleteAll(unused);
        }
    }

    private Snapshot snapshot(long id) {
        Snapshot held = tagged.get(id);
        return held != null && !retained.contains(id)
                ? held
                : table.snapshots().find(id).orElseThrow(() -> table.snapshots().lost(id));
    }

    private static @Nullable IcebergSnapshot last(List<IcebergSnapshot> snapshots) {
        return snapshots.isEmpty() ? null : snapshots.get(snapshots.size() - 1);
    }
}
