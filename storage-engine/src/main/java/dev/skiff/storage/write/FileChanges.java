package dev.skiff.storage.write;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DataPaths;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Files that a table gains and loses. All entries are ADD entries: a removed file is given as it was while it lived.
 *
 * @param added in the order in which they were written
 */
public record FileChanges(
        List<ManifestEntry> added,
        List<ManifestEntry> removed,
        List<ManifestEntry> changelog,
        List<IndexEntry> addedIndex,
        List<IndexEntry> removedIndex) {

    public static final FileChanges NONE = ofData(List.of(), List.of());

    public static FileChanges ofData(List<ManifestEntry> added, List<ManifestEntry> removed) {
        return new FileChanges(added, removed, List.of(), List.of(), List.of());
    }

    public static FileChanges ofIndex(List<IndexEntry> added, List<IndexEntry> removed) {
        return new FileChanges(List.of(), List.of(), List.of(), added, removed);
    }

    /** The changes of all the parts, none of which removes what another adds. */
    public static FileChanges union(List<FileChanges> parts) {
        return new FileChanges(
                join(parts, FileChanges::added),
                join(parts, FileChanges::removed),
                join(parts, FileChanges::changelog),
                join(parts, FileChanges::addedIndex),
                join(parts, FileChanges::removedIndex));
    }

    public boolean isEmpty() {
        return added.isEmpty()
                && removed.isEmpty()
                && changelog.isEmpty()
                && addedIndex.isEmpty()
                && removedIndex.isEmpty();
    }

    /** These changes and then the later ones. A file that is added here and removed there drops out. */
    public FileChanges then(FileChanges later) {
        FileChanges earlier = new FileChanges(
                minus(added, later.removed, ManifestEntry::identity),
                removed,
                changelog,
                minus(addedIndex, later.removedIndex, IndexEntry::fileName),
                removedIndex);
        FileChanges rest = new FileChanges(
                later.added,
                minus(later.removed, added, ManifestEntry::identity),
                later.changelog,
                later.addedIndex,
                minus(later.removedIndex, addedIndex, IndexEntry::fileName));
        return union(List.of(earlier, rest));
    }

    public FileChanges withChangelog(List<ManifestEntry> files) {
        return new FileChanges(added, removed, files, addedIndex, removedIndex);
    }

    /** The changes to the buckets that the test accepts. */
    public FileChanges onlyIn(BucketTest test) {
        return new FileChanges(
                test.files(added),
                test.files(removed),
                test.files(changelog),
                test.index(addedIndex),
                test.index(removedIndex));
    }

    /** The buckets whose data files or index files change. */
    public Set<BucketId> buckets() {
        Set<BucketId> buckets = new LinkedHashSet<>();
        Stream.concat(added.stream(), removed.stream()).forEach(entry -> buckets.add(entry.bucketId()));
        Stream.concat(addedIndex.stream(), removedIndex.stream()).forEach(entry -> buckets.add(entry.bucketId()));
        return buckets;
    }

    /** A snapshot's delta. The DELETE of a file that changes its level must come first, or expiry erases the file. */
    public List<ManifestEntry> entries() {
        return Stream.concat(removed.stream().map(ManifestEntry::asDelete), added.stream())
                .toList();
    }

    /** New rows show the ids that they get if nobody else commits first. */
    public TableState applyTo(TableState state) {
        return isEmpty()
                ? state
                : state.withChanges(RowIds.assign(this, state).entries(), applyTo(state.indexEntries()));
    }

    /** The complete index state after these changes. */
    public List<IndexEntry> applyTo(List<IndexEntry> index) {
        return Stream.concat(minus(index, removedIndex, IndexEntry::fileName).stream(), addedIndex.stream())
                .toList();
    }

    /** Where the added data, changelog and index files are. */
    public Set<Location> addedLocations(DataPaths paths) {
        Set<Location> locations = new HashSet<>();
        Stream.concat(added.stream(), changelog.stream()).forEach(entry -> locations.addAll(entry.allLocations(paths)));
        addedIndex.forEach(entry -> locations.add(entry.location(paths)));
        return locations;
    }

    private static <T> List<T> join(List<FileChanges> parts, Function<FileChanges, List<T>> list) {
        return parts.stream().flatMap(part -> list.apply(part).stream()).toList();
    }

    private static <T> List<T> minus(List<T> items, List<T> others, Function<T, Object> identity) {
        if (items.isEmpty() || others.isEmpty()) {
            return items;
        }
        Set<Object> gone = others.stream().map(identity).collect(Collectors.toSet());
        return items.stream()
                .filter(item -> !gone.contains(identity.apply(item)))
                .toList();
    }
}
