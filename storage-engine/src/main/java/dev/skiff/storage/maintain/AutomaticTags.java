package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.snapshot.TagPeriods;
import dev.skiff.storage.snapshot.TagStore;
import dev.skiff.storage.task.TaskContext;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tags that writers make: one for each of the {@link TagPeriods}, or one that follows each batch write. No state is stored,
 * so every writer works out the same tags from those that are there.
 */
public final class AutomaticTags {
    public static final String OPTION = "tag.automatic-creation";

    private final TableOptions options;
    private final TagPeriods periods;

    private AutomaticTags(TableOptions options) {
        this.options = options;
        this.periods = new TagPeriods(options);
    }

    /** None unless the options ask for a tag in each period. */
    public static Optional<AutomaticTags> of(TableOptions options) {
        return List.of("none", "batch").contains(mode(options))
                ? Optional.empty()
                : Optional.of(new AutomaticTags(options));
    }

    /** In the mode {@code batch}, moves the tag of the day, or the one that the options name, to the latest snapshot. */
    public static void followBatch(TableHandle store, TableOptions options, TaskContext context) {
        Snapshot latest =
                mode(options).equals("batch") ? store.snapshots().latest().orElse(null) : null;
        if (latest == null) {
            return;
        }
        String name = options.string(
                "tag.batch.customized-name",
                "batch-write-" + timeOf(latest, options).orElseThrow().toLocalDate());
        Names.checkNew("tag", name);
        Tag tag = Tags.newTag(name, latest, defaultRetention(options));
        if (!Tags.publish(store, tag)) {
            Tags.move(store, tag, context);
        }
        // Here Paimon counts every tag, whoever made it.
        List<Tag> others = store.tags().all().stream()
                .filter(other -> !other.name().equals(name))
                .toList();
        List<String> deleted = deleteOldest(store, others, mostKept(options) - 1, context);
        if (!deleted.isEmpty()) {
            context.warn("'tag.num-retained-max' of " + store.name() + " has deleted " + Amounts.named("tag", deleted));
        }
    }

    /** Tags the rows that a table was made with, which were written before it had a history. A failure is only a warning. */
    public static void afterFirstRows(Supplier<TableHandle> table, TaskContext context) {
        try {
            TableHandle store = table.get();
            TableSchema schema = store.schemas().latest();
            of(schema.options()).filter(tags -> !schema.isWriteOnly()).ifPresent(tags -> tags.create(store, context));
            followBatch(store, schema.options(), context);
        } catch (SkiffException e) {
            context.warn(
                    "The table was made, but not its automatic tag; a later write will make one. " + e.getMessage());
        }
    }

    /** The tags that the snapshots since the newest automatic tag are owed, oldest first. */
    public List<Tag> due(TableHandle store) {
        Optional<Tag> newest = periods.newestBefore(LocalDateTime.MAX, store.tags());
        long taggedId = newest.map(tag -> tag.snapshot().id()).orElse(0L);
        LocalDateTime last = newest.flatMap(tag -> periods.startOf(tag.name())).orElse(null);
        List<Tag> due = new ArrayList<>();
        // Time only goes on, so all commits but a period's first are done after this look.
        Snapshot latest = store.snapshots().latest().orElse(null);
        if (latest == null || !endsPeriodAfter(last, latest)) {
            return due;
        }
        for (long id = Math.max(taggedId + 1, store.snapshots().earliestId().orElse(0)); id <= latest.id(); id++) {
            Snapshot snapshot = store.snapshots().find(id).orElse(null);
            if (snapshot != null && endsPeriodAfter(last, snapshot)) {
                last = last != null && options.flag("tag.automatic-completion")
                        ? last.plus(periods.length())
                        : periods.lastEndedAt(timeOf(snapshot, options).orElseThrow());
                due.add(Tags.newTag(periods.nameOf(last), snapshot, defaultRetention(options)));
            }
        }
        return due;
    }

    /** Makes the tags that are {@link #due}, deletes the automatic ones that are then too many, and returns the new names. */
    public List<String> create(TableHandle store, TaskContext context) {
        List<String> made = new ArrayList<>();
        for (Tag tag : due(store)) {
            context.checkCancelled();
            try {
                if (Tags.publish(store, tag)) {
                    made.add(tag.name());
                }
            } catch (SkiffException e) {
                // Another writer has got so far ahead that the snapshot has expired.
                if (e.code() != ErrorCode.CONFLICT) {
                    throw e;
                }
            }
        }
        if (!made.isEmpty()) {
            deleteOldest(store, all(store.tags()), mostKept(options), context);
        }
        return made;
    }

    /** Refuses a second name of a period on one snapshot, with which Paimon could no longer delete its old tags. */
    void checkNew(TagStore tags, String name, Snapshot snapshot, String leaving) {
        if (periods.startOf(name).isEmpty()) {
            return;
        }
        for (Tag tag : all(tags)) {
            if (tag.snapshot().id() == snapshot.id() && !List.of(name, leaving).contains(tag.name())) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Snapshot " + snapshot.id() + " already has the automatic tag '" + tag.name() + "', and '"
                                + name + "' would count as one too, since the table has '" + OPTION
                                + "'. Choose a name that is not a date");
            }
        }
    }

    /** Tests whether a snapshot is late enough for the next tag. The first that is will get it. */
    Predicate<Snapshot> awaited(TagStore tags) {
        Optional<Tag> newest = periods.newestBefore(LocalDateTime.MAX, tags);
        long taggedId = newest.map(tag -> tag.snapshot().id()).orElse(0L);
        LocalDateTime last = newest.flatMap(tag -> periods.startOf(tag.name())).orElse(null);
        return snapshot -> snapshot.id() > taggedId && endsPeriodAfter(last, snapshot);
    }

    /** Whether the period after the one that starts at {@code last} was over by the snapshot, and the delay too. */
    private boolean endsPeriodAfter(@Nullable LocalDateTime last, Snapshot snapshot) {
        Duration wait = periods.length().multipliedBy(2).plus(options.duration("tag.creation-delay", Duration.ZERO));
        return timeOf(snapshot, options)
                .filter(time -> last == null || Duration.between(last, time).compareTo(wait) >= 0)
                .isPresent();
    }

    private List<Tag> all(TagStore tags) {
        return tags.names().stream()
                .filter(name -> periods.startOf(name).isPresent())
                .flatMap(name -> tags.find(name).stream())
                .toList();
    }

    private static List<String> deleteOldest(TableHandle store, List<Tag> tags, int kept, TaskContext context) {
        List<Tag> oldest = tags.stream()
                .sorted(Comparator.comparingLong(tag -> tag.snapshot().id()))
                .limit(Math.max(0, tags.size() - kept))
                .toList();
        oldest.forEach(tag -> Tags.delete(store, tag, context));
        return oldest.stream().map(Tag::name).toList();
    }

    private static int mostKept(TableOptions options) {
        return options.positive("tag.num-retained-max", Integer.MAX_VALUE);
    }

    private static @Nullable Duration defaultRetention(TableOptions options) {
        return options.duration(Tags.DEFAULT_RETENTION).orElse(null);
    }

    private static String mode(TableOptions options) {
        return options.choice(OPTION, List.of("none", "batch", "process-time", "watermark"));
    }

    private static Optional<LocalDateTime> timeOf(Snapshot snapshot, TableOptions options) {
        boolean byWatermark = mode(options).equals("watermark");
        Optional<Long> millis = byWatermark ? snapshot.eventTime() : Optional.of(snapshot.timeMillis());
        ZoneId zone = byWatermark
                ? zone(options, "sink.watermark-time-zone", ZoneOffset.UTC)
                : zone(options, "sink.process-time-zone", ZoneId.systemDefault());
        return millis.map(time -> LocalDateTime.ofInstant(Instant.ofEpochMilli(time), zone));
    }

    private static ZoneId zone(TableOptions options, String option, ZoneId fallback) {
        try {
            return options.string(option).map(ZoneId::of).orElse(fallback);
        } catch (DateTimeException e) {
            throw options.invalid(option, "a time zone such as 'Asia/Shanghai'");
        }
    }
}
