package dev.skiff.storage.maintain;

import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.iceberg.IcebergMetadata;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.BlobPacks;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.StreamingJob;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Removes the files that no snapshot, tag or branch names: what crashed writers, rollbacks and deleted branches left.
 * External paths are not searched, since other tables may share them: there it takes only what a {@link Dropped} snapshot
 * names.
 */
public final class OrphanFiles {
    /** A younger file may belong to a write that has yet to commit. */
    private static final Duration DEFAULT_AGE = Duration.ofDays(1);

    private final TableHandle store;
    private final TaskContext context;
    private final List<FileStatus> found = new ArrayList<>();

    /** How many files there were, and their size. */
    public record Result(long files, long bytes) {}

    private OrphanFiles(TableHandle store, TaskContext context) {
        this.store = store;
        this.context = context;
    }

    /** The time before which an orphan must last have changed: the given one, or a day ago. */
    public static long cutoff(@Nullable Long olderThanMillis) {
        long cutoff = olderThanMillis == null ? Retention.ago(DEFAULT_AGE) : olderThanMillis;
        if (cutoff > System.currentTimeMillis()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "older_than (" + Instant.ofEpochMilli(cutoff)
                            + ") cannot be in the future: the files of writes that are under way would be removed");
        }
        return cutoff;
    }

    /** Removes, or with {@code dryRun} only counts, the orphans from before the {@link #cutoff}. */
    public static Result remove(
            TableHandle store, @Nullable Long olderThanMillis, boolean dryRun, TaskContext context) {
        // Only whoever does the upkeep knows which files are in use.
        store.upkeep();
        long cutoff = cutoff(olderThanMillis);
        TableSchema schema = store.schemas().latest();
        Features.checkWritable(schema);
        long spareFrom = beforeJobs(store, cutoff, context);
        List<FileStatus> orphans = new OrphanFiles(store, context).list(schema);
        orphans.removeIf(file -> file.modifiedMillis() >= spareFrom
                || BlobPacks.isPack(file.location().name()));
        Candidates candidates = new Candidates(store, schema, context);
        candidates.mayBeRolledBack();
        orphans.forEach(file -> candidates.addFound(file.location()));
        // A transaction over several tables may have committed files that no snapshot names yet.
        Branches.all(store).forEach(branch -> Intents.settle(branch, context));
        candidates.keepUnused();
        orphans.removeIf(file -> !candidates.contains(file.location().name()));
        if (!dryRun) {
            candidates.deleteAll(orphans.stream().map(FileStatus::location).toList());
            new Dropped(store).forget(spareFrom);
        }
        return new Result(
                orphans.size(), orphans.stream().mapToLong(FileStatus::size).sum());
    }

    /**
     * A job commits, at its next checkpoint or when it is restored, the files that it wrote around its last commit and since.
     * It has named none of them yet, however long ago that was.
     */
    public static long beforeJobs(TableHandle table, long cutoff, TaskContext context) {
        long earliest = cutoff;
        for (TableHandle branch : Branches.all(table)) {
            for (StreamingJob job : StreamingJobs.of(branch, context).unfinished()) {
                long spareFrom = job.millis() - DEFAULT_AGE.toMillis();
                earliest = Math.min(earliest, spareFrom);
                if (spareFrom < cutoff - StreamingJob.LATELY.toMillis()) {
                    context.warn("The files of " + table.name() + " from " + Instant.ofEpochMilli(spareFrom)
                            + " on were spared, since "
                            + job.describe(context.settings().zone()) + " may yet commit them. " + job.howToRelease());
                }
            }
        }
        return earliest;
    }

    private List<FileStatus> list(TableSchema schema) {
        TablePaths paths = store.paths();
        addExternalFilesOfDropped(schema);
        Stream.of(paths.manifestFolder(), paths.indexFolder(), paths.statisticsFolder(), paths.ledgerFolder())
                .forEach(folder -> files(folder).forEach(found::add));
        Stream.of(
                        paths.snapshots().folder(),
                        paths.changelogs().folder(),
                        paths.schemas().folder(),
                        paths.consumers().folder(),
                        paths.tags().folder())
                .flatMap(this::files)
                .filter(file -> file.location().name().startsWith(".")
                        && file.location().name().endsWith(".tmp"))
                .forEach(found::add);
        addBuckets(paths.data(schema).dataRoot());
        found.addAll(IcebergMetadata.unnamedFiles(store, schema.options()));
        return found;
    }

    private void addExternalFilesOfDropped(TableSchema schema) {
        Candidates named = new Candidates(store, schema, context);
        new Dropped(store).snapshots().forEach(named::addAll);
        named.files()
                .filter(file -> ExternalFiles.isExternal(store, file))
                .forEach(file -> store.io().status(file).ifPresent(found::add));
    }

    /** At any depth, since a table that was replaced may have had other partition columns. */
    private void addBuckets(Location folder) {
        context.checkCancelled();
        for (FileStatus entry : store.io().list(folder)) {
            String name = entry.location().name();
            if (entry.isDirectory() && name.contains("=")) {
                addBuckets(entry.location());
            } else if (entry.isDirectory() && name.matches("bucket-(\\d+|postpone)")) {
                files(entry.location()).forEach(found::add);
            }
        }
    }

    private Stream<FileStatus> files(Location folder) {
        return store.io().list(folder).stream().filter(entry -> !entry.isDirectory());
    }
}
