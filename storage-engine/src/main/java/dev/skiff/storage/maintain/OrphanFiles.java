package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Features;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.task.TaskContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Removes the files that no snapshot, tag or branch names: what crashed writers, rollbacks and deleted branches left.
 * External paths are not searched, since other tables may share them.
 */
public final class OrphanFiles {
    /** A younger file may belong to a write that has yet to commit. */
    private static final Duration DEFAULT_AGE = Duration.ofDays(1);

    private final TableStore store;
    private final TaskContext context;
    private final List<FileStatus> found = new ArrayList<>();

    /** How many files there were, and their size. */
    public record Result(long files, long bytes) {}

    private OrphanFiles(TableStore store, TaskContext context) {
        this.store = store;
        this.context = context;
    }

    /** Removes, or with {@code dryRun} only counts, the orphans last changed before a time: by default, a day ago. */
    public static Result remove(TableStore store, @Nullable Long olderThanMillis, boolean dryRun, TaskContext context) {
        long cutoff = olderThanMillis == null ? Retention.ago(DEFAULT_AGE) : olderThanMillis;
        if (cutoff > System.currentTimeMillis()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "older_than (" + Instant.ofEpochMilli(cutoff)
                            + ") cannot be in the future: the files of writes that are under way would be removed");
        }
        TableSchema schema = store.schemas().latest();
        Features.checkWritable(schema);
        List<FileStatus> orphans = new OrphanFiles(store, context).list(schema);
        FileSet needed = new FileSet(store, schema, context);
        new Holders(needed, true).addAll(store);
        orphans.removeIf(file -> file.modifiedMillis() >= cutoff
                || needed.contains(file.location().name()));
        if (!dryRun) {
            orphans.forEach(file -> store.io().delete(file.location()));
        }
        return new Result(
                orphans.size(), orphans.stream().mapToLong(FileStatus::size).sum());
    }

    private List<FileStatus> list(TableSchema schema) {
        TablePaths paths = store.paths();
        Stream.of(paths.manifestFolder(), paths.indexFolder(), paths.statisticsFolder())
                .forEach(folder -> files(folder).forEach(found::add));
        Stream.of(
                        paths.snapshots().folder(),
                        paths.changelogs().folder(),
                        paths.schemas().folder(),
                        paths.tags().folder())
                .flatMap(this::files)
                .filter(file -> file.location().name().startsWith(".")
                        && file.location().name().endsWith(".tmp"))
                .forEach(found::add);
        addBuckets(paths.data(schema).dataRoot(), schema.partitionKeys().size());
        return found;
    }

    private void addBuckets(Location folder, int partitionLevels) {
        context.checkCancelled();
        for (FileStatus entry : store.io().list(folder)) {
            String name = entry.location().name();
            if (entry.isDirectory() && partitionLevels > 0 && name.contains("=")) {
                addBuckets(entry.location(), partitionLevels - 1);
            } else if (entry.isDirectory() && partitionLevels == 0 && name.startsWith("bucket-")) {
                files(entry.location()).forEach(found::add);
            }
        }
    }

    private Stream<FileStatus> files(Location folder) {
        return store.io().list(folder).stream().filter(entry -> !entry.isDirectory());
    }
}
