package dev.skiff.storage.iceberg;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.rules.IcebergRules;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The ways into this package. For a table that is not published, or a branch, each does nothing and makes no request. */
public final class IcebergMetadata {
    private static final int MOST_PASSES = 8;
    /** A file that is missing or damaged in so many passes has not just been replaced by another writer. */
    private static final int FAILURES_TO_GIVE_UP_HISTORY = 3;

    private IcebergMetadata() {}

    /**
     * Brings the metadata up to date with the table's snapshots, tags and schema. It follows a change that has taken effect, so
     * it cannot be cancelled, and a failure is only a warning.
     */
    public static void publish(TableHandle table, TableOptions options, TaskContext context) {
        if (!applies(table, options)) {
            return;
        }
        try {
            reconcile(MetadataFolder.of(table, options), context.withCancellation(new Cancellation()));
        } catch (RuntimeException | OutOfMemoryError e) {
            context.warn("Iceberg's readers may not see " + table.name() + " as it is now; the next write tries again. "
                    + e.getMessage());
        }
    }

    /** Removes what lies outside the folder of a table that has been dropped or renamed, unless its catalog has left its files. */
    public static void withdraw(TableHandle table, TableOptions options, TaskContext context) {
        if (!applies(table, options)) {
            return;
        }
        try {
            MetadataFolder folder = MetadataFolder.of(table, options);
            List<Long> versions = folder.isInTable() ? List.of() : folder.versions();
            if (!versions.isEmpty()
                    && !table.io().exists(table.paths().schemas().folder())) {
                // Reading a version refuses the folder of another table.
                versions.forEach(folder::read);
                table.io().deleteTree(folder.location());
                if (table.io().list(folder.location().parent()).isEmpty()) {
                    table.io().deleteEmptyFolder(folder.location().parent());
                }
            }
        } catch (SkiffException e) {
            context.warn("Iceberg's metadata of " + table.name() + " was not removed. " + e.getMessage());
        }
    }

    /** The manifests and lists that no version names, and unfinished files; none if that cannot be told just now. */
    public static List<FileStatus> unnamedFiles(TableHandle table, TableOptions options) {
        if (!applies(table, options)) {
            return List.of();
        }
        try {
            MetadataFolder folder = MetadataFolder.of(table, options);
            List<FileStatus> files = table.io().list(folder.location());
            List<Long> versions = folder.versions();
            Set<Location> named = new HashSet<>();
            for (long version : versions) {
                boolean newest = version == versions.get(versions.size() - 1);
                for (IcebergSnapshot snapshot : folder.read(version).snapshots()) {
                    named.addAll(newest ? folder.files(snapshot).toList() : remainingFiles(folder, snapshot));
                }
            }
            return files.stream()
                    .filter(file -> !versions.isEmpty() && !file.isDirectory() && !named.contains(file.location()))
                    .filter(file -> file.location().name().matches(".*\\.avro|\\..*\\.tmp"))
                    .toList();
        } catch (SkiffException e) {
            if (e.code() == ErrorCode.IO_ERROR) {
                throw e;
            }
            return List.of();
        }
    }

    /** The files of a snapshot that may have been given up already. */
    static List<Location> remainingFiles(MetadataFolder folder, IcebergSnapshot snapshot) {
        try {
            return folder.files(snapshot).toList();
        } catch (SkiffException e) {
            if (!isLoss(e)) {
                throw e;
            }
            return List.of();
        }
    }

    private static boolean applies(TableHandle table, TableOptions options) {
        return IcebergRules.isPublished(options) && table.paths().isMain() && !table.isDraft();
    }

    private static void reconcile(MetadataFolder folder, TaskContext context) {
        int failures = 0;
        for (int pass = 1; ; pass++) {
            try {
                // Writers that keep crossing this one each end with a pass of their own.
                if (new Reconciliation(folder, context).run(failures == FAILURES_TO_GIVE_UP_HISTORY)
                        || pass == MOST_PASSES) {
                    return;
                }
                failures = 0;
            } catch (SkiffException e) {
                if (!isLoss(e) || ++failures > FAILURES_TO_GIVE_UP_HISTORY || pass == MOST_PASSES) {
                    throw e;
                }
            }
        }
    }

    private static boolean isLoss(SkiffException e) {
        return e.code() == ErrorCode.FILE_NOT_FOUND || e.code() == ErrorCode.CORRUPT_FILE;
    }
}
