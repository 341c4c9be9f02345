package dev.skiff.storage.catalog.metastore;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TablePaths;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Creates a table's files that must not exist yet under the catalog's lock, so that the store need not keep writers apart. */
final class LockingFileIo extends ForwardingFileIo {
    private final FileIo store;
    private final CatalogLock lock;
    private final TableName name;
    private final Pattern inBranch;

    LockingFileIo(FileIo store, CatalogLock lock, TableName name, Location folder) {
        this.store = store;
        this.lock = lock;
        this.name = name;
        inBranch = Pattern.compile(
                Pattern.quote(new TablePaths(folder).branches().file("").path()) + "([^/]+)/");
    }

    @Override
    protected FileIo next(Location location) {
        return store;
    }

    /** Paimon locks the name by which it was given a branch: the branch's own or, with the option {@code branch}, the table's. */
    @Override
    public boolean createIfAbsent(Location file, byte[] content) {
        Matcher branch = inBranch.matcher(file.path());
        List<TableName> names = branch.lookingAt() ? List.of(name, name.onBranch(branch.group(1))) : List.of(name);
        return lock.holding(names, () -> store.createIfAbsent(file, content));
    }
}
