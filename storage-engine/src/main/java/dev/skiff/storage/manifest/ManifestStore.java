package dev.skiff.storage.manifest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileKey;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.Cache;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads and writes a table's manifests, lists and index manifests. The commit syncs what is written here. */
public final class ManifestStore {
    /** About what the objects of one decoded record of a list or an index manifest take. */
    private static final long RECORD_BYTES = 500;

    /** A manifest of at most this many entries is decoded whole, whichever partitions are wanted. */
    private static final int FEW_ENTRIES = 32;

    private final FileIo io;
    private final Location folder;
    private final Cache cache;

    /** The files in a table's folder of manifests. */
    enum Kind {
        LIST,
        MANIFEST,
        INDEX
    }

    public ManifestStore(FileIo io, TablePaths paths, Cache cache) {
        this.io = io;
        this.folder = paths.manifestFolder();
        this.cache = cache;
    }

    /** Loads the libraries that reading a table's metadata needs, for a thread that would otherwise be idle. */
    public static void warmUp() {
        AvroType.parse("\"null\"");
        AvroFile.loadUsualCodec();
    }

    public Location location(String fileName) {
        return folder.resolve(fileName);
    }

    public List<ManifestFile> read(ManifestList list) {
        Location file = location(list.fileName());
        return cache.get(
                listKey(file),
                () -> open(file, list.fileSize(), Kind.LIST).decodeAll(ManifestCodec::manifestFile),
                ManifestStore::weighList);
    }

    public List<ManifestEntry> read(ManifestFile manifest) {
        List<ManifestEntry> entries = new ArrayList<>();
        forEach(manifest, PartitionFilter.ALL, entries::add);
        return entries;
    }

    /**
     * Gives the entries of some partitions in their order, and perhaps others too. However large the manifest is, it
     * takes no more memory than its file and the cache do.
     */
    public void forEach(ManifestFile manifest, PartitionFilter partitions, Consumer<ManifestEntry> action) {
        Match match = partitions.match(manifest);
        if (match == Match.NONE) {
            return;
        }
        boolean whole = match == Match.ALL || manifest.entryCount() <= FEW_ENTRIES;
        FileKey<ManifestContent> key = manifestKey(location(manifest.fileName()));
        boolean[] given = {false};
        Supplier<ManifestContent> reader = () -> {
            given[0] = true;
            return whole ? decodeAll(open(manifest), action) : decodeSome(open(manifest), partitions, action);
        };
        ManifestContent content = cache.get(key, reader, ManifestContent::bytes);
        if (given[0]) {
            return;
        }
        if (!whole) {
            content.forEach(partitions, action);
        } else if (content.isDecoded()) {
            content.forEach(action);
        } else {
            remember(key, reader.get());
        }
    }

    /** The most memory that reading one of the manifests takes: its file, and what is gathered for the cache. */
    public long bytesToRead(List<ManifestFile> manifests) {
        long most = 0;
        for (ManifestFile manifest : manifests) {
            long bytes = manifest.fileSize() + Math.min(cache.largestEntry(), 2 * RECORD_BYTES * manifest.entryCount());
            if (bytes > most && cache.find(manifestKey(location(manifest.fileName()))) == null) {
                most = bytes;
            }
        }
        return most;
    }

    /** Every index file of a snapshot; none if the snapshot names no index manifest. */
    public List<IndexEntry> readIndex(@Nullable String fileName) {
        if (fileName == null) {
            return List.of();
        }
        Location file = location(fileName);
        return cache.get(
                indexKey(file),
                () -> open(file, null, Kind.INDEX).decodeAll(new ManifestCodec()::indexEntry),
                ManifestStore::weigh);
    }

    /** Writes the entries in their order, into as many manifests as their size asks for; none if there are none. */
    public List<ManifestFile> writeManifests(List<ManifestEntry> entries, TableSchema schema) {
        ManifestWriter writer = new ManifestWriter(this, schema);
        entries.forEach(writer::add);
        return writer.finish();
    }

    public ManifestList writeList(List<ManifestFile> manifests) {
        AvroOutput output = new AvroOutput(ManifestSchemas.LIST);
        manifests.forEach(manifest -> output.append(ManifestCodec.encode(manifest)));
        byte[] content = output.finish();
        Location file = write("manifest-list-", content);
        cache.put(listKey(file), List.copyOf(manifests), weighList(manifests));
        return new ManifestList(file.name(), (long) content.length);
    }

    /** Writes the complete index state of a snapshot, and returns the file's name. */
    public String writeIndex(List<IndexEntry> entries) {
        AvroOutput output = new AvroOutput(ManifestSchemas.INDEX);
        entries.forEach(entry -> output.append(ManifestCodec.encode(entry)));
        Location file = write("index-manifest-", output.finish());
        cache.put(indexKey(file), List.copyOf(entries), weigh(entries));
        return file.name();
    }

    /**
     * The manifests for the base list of a new snapshot, given all those of the one before. Mostly they are the same;
     * once there are many small ones they are merged, and those of the result that were not given are new files.
     */
    public List<ManifestFile> merge(List<ManifestFile> manifests, TableSchema schema) {
        return new ManifestMerger(this, schema).merge(manifests);
    }

    /**
     * Keeps something that was worked out from the table's files for as long as the cache has room. Unlike a manifest it can
     * go stale, so whoever takes it must check it.
     */
    public void keepNote(Location key, Object note, long bytes) {
        cache.put(noteKey(key), note, bytes);
    }

    public boolean hasNote(Location key) {
        return cache.find(noteKey(key)) != null;
    }

    /** Takes a note out of the cache, so that no other thread has it. */
    public <T> Optional<T> takeNote(Location key, Class<T> type) {
        return Optional.ofNullable(type.cast(cache.take(noteKey(key))));
    }

    public void delete(String fileName) {
        Location file = location(fileName);
        List.of(listKey(file), manifestKey(file), indexKey(file)).forEach(cache::remove);
        io.delete(file);
    }

    /** False if the manifest has values in fields that Skiff does not know, which writing it again would lose. */
    public boolean isRewritable(ManifestFile manifest) {
        ManifestContent cached = cache.find(manifestKey(location(manifest.fileName())));
        if (cached != null && hasOnlyKnownFields(cached.type())) {
            return true;
        }
        AvroFile file = open(manifest);
        for (int number = 0; number < file.blockCount() && !hasOnlyKnownFields(file.type()); number++) {
            if (file.block(number)
                    .decodeAll(record -> record.hasValuesOutside(ManifestSchemas.MANIFEST))
                    .contains(true)) {
                return false;
            }
        }
        return true;
    }

    ManifestContent newContent(@Nullable AvroType type) {
        return new ManifestContent(type, cache.largestEntry());
    }

    /** Returns the new file's name. */
    String writeManifest(byte[] bytes, ManifestContent content) {
        Location file = write("manifest-", bytes);
        remember(manifestKey(file), content);
        return file.name();
    }

    private static boolean hasOnlyKnownFields(@Nullable AvroType type) {
        return type == null || !type.hasFieldsOutside(ManifestSchemas.MANIFEST);
    }

    private ManifestContent decodeAll(AvroFile file, Consumer<ManifestEntry> action) {
        ManifestContent content = newContent(file.type());
        ManifestCodec codec = new ManifestCodec();
        for (int number = 0; number < file.blockCount(); number++) {
            for (ManifestEntry entry : file.block(number).decodeAll(codec::entry)) {
                content.add(entry);
                action.accept(entry);
            }
        }
        return content;
    }

    private ManifestContent decodeSome(AvroFile file, PartitionFilter filter, Consumer<ManifestEntry> action) {
        ManifestContent content = newContent(file.type());
        ManifestCodec codec = new ManifestCodec();
        BinaryRow previous = null;
        boolean wanted = false;
        for (int number = 0; number < file.blockCount(); number++) {
            AvroBlock block = file.block(number);
            int[] offsets = new int[block.count()];
            List<BinaryRow> partitions = block.decodeOutermost(codec::partitionOfEntry, offsets);
            content.add(block, offsets, partitions);
            for (int i = 0; i < offsets.length; i++) {
                BinaryRow partition = partitions.get(i);
                wanted = partition.equals(previous) ? wanted : filter.mayMatch(partition);
                previous = partition;
                if (wanted) {
                    action.accept(block.decodeAt(offsets[i], codec::entry));
                }
            }
        }
        return content;
    }

    private AvroFile open(ManifestFile manifest) {
        Location location = location(manifest.fileName());
        AvroFile file = open(location, manifest.fileSize(), Kind.MANIFEST);
        if (file.recordCount() != manifest.entryCount()) {
            throw AvroFile.corrupt(
                    location,
                    "it has " + file.recordCount() + " entries, and its list says " + manifest.entryCount(),
                    null);
        }
        return file;
    }

    private AvroFile open(Location file, @Nullable Long size, Kind kind) {
        byte[] content = io.read(file);
        if (size != null && size != content.length) {
            throw AvroFile.corrupt(file, "it has " + content.length + " bytes, and was written with " + size, null);
        }
        boolean orc = content.length > 3 && content[0] == 'O' && content[1] == 'R' && content[2] == 'C';
        return AvroFile.of(file, orc ? OrcManifests.toAvro(io, file, content, kind) : content);
    }

    private Location write(String prefix, byte[] content) {
        Location file = location(prefix + UUID.randomUUID() + "-0");
        try (OutputStream out = io.create(file)) {
            out.write(content);
        } catch (IOException e) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + file + ": " + e.getMessage(), e);
        }
        return file;
    }

    private void remember(FileKey<ManifestContent> key, ManifestContent content) {
        if (content.isWhole()) {
            cache.put(key, content, content.bytes());
        }
    }

    private FileKey<List<ManifestFile>> listKey(Location file) {
        return FileKey.of(io, file, "manifest list");
    }

    private FileKey<ManifestContent> manifestKey(Location file) {
        return FileKey.of(io, file, "manifest");
    }

    private FileKey<List<IndexEntry>> indexKey(Location file) {
        return FileKey.of(io, file, "index manifest");
    }

    private FileKey<Object> noteKey(Location subject) {
        return FileKey.of(io, subject, "note");
    }

    private static long weighList(List<ManifestFile> manifests) {
        return RECORD_BYTES * manifests.size();
    }

    private static long weigh(List<IndexEntry> entries) {
        long bytes = 0;
        for (IndexEntry entry : entries) {
            bytes += RECORD_BYTES + RECORD_BYTES / 4 * entry.vectors().size();
        }
        return bytes;
    }
}
