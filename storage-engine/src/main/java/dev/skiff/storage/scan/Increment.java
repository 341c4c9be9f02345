package dev.skiff.storage.scan;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotNotes;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.snapshot.TagPeriods;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stretch of history that an incremental read asks for, and the way in which it is to be told. */
public sealed interface Increment {
    /** The records that these delta or changelog manifests add, as they are stored. */
    record Stored(List<ManifestFile> manifests) implements Increment {}

    /** The difference between two snapshots, where null is the empty table. */
    record Difference(@Nullable Snapshot before, @Nullable Snapshot after) implements Increment {}

    /** The values of the option {@code incremental-between-scan-mode}. */
    enum Mode {
        AUTO,
        DELTA,
        CHANGELOG,
        DIFF
    }

    /** None unless the schema's options ask for an incremental read. */
    static Optional<Increment> of(TableHandle store, TableSchema schema) {
        return switch (TimeTravel.positionOption(schema.options()).orElse("")) {
            case TimeTravel.INCREMENTAL -> Optional.of(betweenVersions(store, schema));
            case TimeTravel.INCREMENTAL_TIMES -> Optional.of(betweenTimes(store, schema));
            case TimeTravel.TO_AUTO_TAG -> Optional.of(toAutomaticTag(store, schema.options()));
            default -> Optional.empty();
        };
    }

    /** The manifests with the rows that an OVERWRITE of Skiff's has inserted, beside what it removed or replaced. */
    static List<ManifestFile> insertedBy(TableHandle store, Snapshot overwrite) {
        if (CarriedSchema.isCarriedBy(overwrite) && overwrite.id() > Snapshot.FIRST_ID) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The changes of " + store.name() + " cannot be read across snapshot " + overwrite.id()
                            + ", which replaced the table");
        }
        List<String> names = SnapshotNotes.of(overwrite)
                .map(SnapshotNotes::insertedManifests)
                .orElse(List.of());
        return names.isEmpty()
                ? List.of()
                : store.manifests().read(overwrite.deltaManifestList()).stream()
                        .filter(manifest -> names.contains(manifest.fileName()))
                        .toList();
    }

    static boolean hasChangelog(TableSchema schema) {
        return schema.hasPrimaryKey()
                && !schema.options().string("changelog-producer", "none").equalsIgnoreCase("none");
    }

    private static Increment betweenVersions(TableHandle store, TableSchema schema) {
        TableOptions options = schema.options();
        List<String> ends = ends(options, TimeTravel.INCREMENTAL);
        Optional<Snapshot> firstTag = store.tags().find(ends.get(0)).map(Tag::snapshot);
        Optional<Snapshot> lastTag = store.tags().find(ends.get(1)).map(Tag::snapshot);
        if (firstTag.isPresent() && lastTag.isPresent()) {
            requireOrder(
                    options,
                    TimeTravel.INCREMENTAL,
                    firstTag.get().id(),
                    lastTag.get().id());
            return options.flag("incremental-between-tag-to-snapshot") && mode(schema) != Mode.DIFF
                    ? betweenIds(
                            store, schema, firstTag.get().id(), lastTag.get().id())
                    : new Difference(firstTag.get(), lastTag.get());
        }
        if (!ends.stream().allMatch(TimeTravel::isNumber)) {
            String fault = ends.stream()
                    .filter(end ->
                            !TimeTravel.isNumber(end) && store.tags().find(end).isEmpty())
                    .map(end -> "there is no tag '" + end + "'")
                    .findFirst()
                    .orElse("'" + String.join(",", ends) + "' has one of each");
            throw new SkiffException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "The option '" + TimeTravel.INCREMENTAL + "' needs two snapshot ids or two tags, and " + fault);
        }
        long start = Long.parseLong(ends.get(0));
        long end = Long.parseLong(ends.get(1));
        requireOrder(options, TimeTravel.INCREMENTAL, start, end);
        return betweenIds(store, schema, start, end);
    }

    /** Nothing if the tag is missing, or none comes before it. */
    private static Increment toAutomaticTag(TableHandle store, TableOptions options) {
        TagPeriods periods = new TagPeriods(options);
        String name = options.string(TimeTravel.TO_AUTO_TAG, "");
        LocalDateTime start = periods.startOf(name)
                .orElseThrow(() -> options.invalid(
                        TimeTravel.TO_AUTO_TAG,
                        "the name of an automatic tag, such as '" + periods.nameOf(LocalDateTime.of(2025, 1, 31, 12, 0))
                                + "'"));
        Optional<Tag> end = store.tags().find(name);
        Optional<Tag> before = periods.newestBefore(start, store.tags());
        return end.isPresent() && before.isPresent()
                ? new Difference(before.get().snapshot(), end.get().snapshot())
                : new Stored(List.of());
    }

    private static Increment betweenTimes(TableHandle store, TableSchema schema) {
        TableOptions options = schema.options();
        List<Long> times = ends(options, TimeTravel.INCREMENTAL_TIMES).stream()
                .map(text -> TimeTravel.parseTime(options, TimeTravel.INCREMENTAL_TIMES, text))
                .toList();
        requireOrder(options, TimeTravel.INCREMENTAL_TIMES, times.get(0), times.get(1));
        SnapshotStore snapshots = store.snapshots();
        long beforeAll = snapshots.earliestId().orElse(Snapshot.FIRST_ID) - 1;
        return betweenIds(
                store,
                schema,
                snapshots.atOrBefore(times.get(0)).map(Snapshot::id).orElse(beforeAll),
                snapshots.atOrBefore(times.get(1)).map(Snapshot::id).orElse(beforeAll));
    }

    private static Increment betweenIds(TableHandle store, TableSchema schema, long start, long end) {
        SnapshotStore snapshots = store.snapshots();
        Mode mode = mode(schema);
        if (mode == Mode.DIFF && start < end) {
            return new Difference(start == 0 ? null : snapshots.byId(start), snapshots.byId(end));
        }
        List<ManifestFile> manifests = new ArrayList<>();
        for (long id = start + 1; id <= end; id++) {
            Snapshot snapshot = snapshots.byId(id);
            if (snapshot.commitKind() == CommitKind.OVERWRITE) {
                manifests.addAll(insertedBy(store, snapshot));
            } else if (mode == Mode.CHANGELOG) {
                manifests.addAll(snapshot.changelogManifests(store.manifests()));
            } else if (snapshot.commitKind() == CommitKind.APPEND) {
                manifests.addAll(store.manifests().read(snapshot.deltaManifestList()));
            }
        }
        return new Stored(manifests);
    }

    private static Mode mode(TableSchema schema) {
        Mode mode = schema.options().choice("incremental-between-scan-mode", Mode.AUTO);
        if (mode != Mode.AUTO) {
            return mode;
        }
        return hasChangelog(schema) ? Mode.CHANGELOG : Mode.DELTA;
    }

    private static List<String> ends(TableOptions options, String key) {
        List<String> ends = options.list(key);
        if (ends.size() != 2) {
            throw options.invalid(key, "a start and an end with a comma between them");
        }
        return ends;
    }

    private static void requireOrder(TableOptions options, String key, long start, long end) {
        if (end < start) {
            throw options.invalid(key, "a start and then an end that is not before it");
        }
    }
}
