package dev.skiff.storage.maintain;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.util.Set;
import java.util.stream.Collectors;

/** A table's files outside its folder. Other tables may have theirs beside them, so only the manifests tell whose they are. */
public final class ExternalFiles {
    private ExternalFiles() {}

    /** Those that any snapshot, tag, changelog or branch of the table names or has left behind. Some may be gone already. */
    public static Set<Location> of(TableHandle table, TaskContext context) {
        Candidates all = new Candidates(table, table.schemas().latest(), context);
        Branches.all(table).forEach(branch -> Branches.contents(branch).forEach(all::addAll));
        new Dropped(table).snapshots().forEach(all::addAll);
        return all.files().filter(file -> isExternal(table, file)).collect(Collectors.toSet());
    }

    static boolean isExternal(TableHandle table, Location file) {
        return !file.isBelow(table.paths().root());
    }
}
