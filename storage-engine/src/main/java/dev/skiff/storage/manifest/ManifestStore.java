package dev.skiff.storage.manifest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads and writes a table's manifests, lists and index manifests. The commit syncs what is written here. */
public final class ManifestStore {
    private static final long DEFAULT_TARGET_SIZE = 8 << 20;
    /** About what the objects of one decoded record take, beside its rows and lists. */
    private static final long RECORD_BYTES = 500;

    private final FileIo io;
    private final Location folder;
    private final ManifestCache cache;

    public ManifestStore(FileIo io, TablePaths paths, ManifestCache cache) {
        this.io = io;
        this.folder = paths.manifestFolder();
        this.cache = cache;
    }

    public Location location(String fileName) {
        return folder.resolve(fileName);
    }

    public List<ManifestFile> read(ManifestList list) {
        return read(
                        list.fileName(),
                        list.fileSize(),
                        ManifestSchemas.LIST,
                        ManifestCodec::manifestFile,
                        manifest -> RECORD_BYTES)
                .records();
    }

    public List<ManifestEntry> read(ManifestFile manifest) {
        List<ManifestEntry> entries = decode(manifest).records();
        if (entries.size() != manifest.entryCount()) {
            throw AvroFiles.corrupt(
                    location(manifest.fileName()),
                    "it has " + entries.size() + " entries, and its list says " + manifest.entryCount(),
                    null);
        }
        return entries;
    }

    /** Every index file of a snapshot; none if the snapshot names no index manifest. */
    public List<IndexEntry> readIndex(@Nullable String fileName) {
        return fileName == null
                ? List.of()
                : read(fileName, null, ManifestSchemas.INDEX, new ManifestCodec()::indexEntry, ManifestStore::weigh)
                        .records();
    }

    /** Writes the entries in their order, into as many manifests as their size asks for; none if there are none. */
    public List<ManifestFile> writeManifests(List<ManifestEntry> entries, TableSchema schema) {
        List<ManifestFile> manifests = new ArrayList<>();
        ListIterator<ManifestEntry> rest = entries.listIterator();
        while (rest.hasNext()) {
            int from = rest.nextIndex();
            byte[] content =
                    AvroFiles.encode(ManifestSchemas.MANIFEST, rest, ManifestCodec::encode, targetSize(schema));
            List<ManifestEntry> written = entries.subList(from, rest.nextIndex());
            String name = write("manifest-", content, written, ManifestStore::weigh);
            manifests.add(ManifestSummary.of(
                    name, content.length, written, schema.partitionType().types()));
        }
        return manifests;
    }

    public ManifestList writeList(List<ManifestFile> manifests) {
        byte[] content =
                AvroFiles.encode(ManifestSchemas.LIST, manifests.iterator(), ManifestCodec::encode, Long.MAX_VALUE);
        String name = write("manifest-list-", content, manifests, manifest -> RECORD_BYTES);
        return new ManifestList(name, (long) content.length);
    }

    /** Writes the complete index state of a snapshot, and returns the file's name. */
    public String writeIndex(List<IndexEntry> entries) {
        byte[] content =
                AvroFiles.encode(ManifestSchemas.INDEX, entries.iterator(), ManifestCodec::encode, Long.MAX_VALUE);
        return write("index-manifest-", content, entries, ManifestStore::weigh);
    }

    /**
     * The manifests for the base list of a new snapshot, given all those of the one before. Mostly they are the same;
     * once there are many small ones they are merged, and those of the result that were not given are new files.
     */
    public List<ManifestFile> merge(List<ManifestFile> manifests, TableSchema schema) {
        return new ManifestMerger(this, schema).merge(manifests);
    }

    public void delete(String fileName) {
        cache.remove(location(fileName));
        io.delete(location(fileName));
    }

    static long targetSize(TableSchema schema) {
        return schema.options().bytes("manifest.target-file-size", DEFAULT_TARGET_SIZE);
    }

    boolean isRewritable(ManifestFile manifest) {
        return decode(manifest).complete();
    }

    private Decoded<ManifestEntry> decode(ManifestFile manifest) {
        return read(
                manifest.fileName(),
                manifest.fileSize(),
                ManifestSchemas.MANIFEST,
                new ManifestCodec()::entry,
                ManifestStore::weigh);
    }

    private <T> Decoded<T> read(
            String fileName,
            @Nullable Long size,
            Schema known,
            Function<AvroRecord, T> decoder,
            ToLongFunction<T> weight) {
        Location file = location(fileName);
        Decoded<T> items = cache.get(file);
        if (items == null) {
            byte[] content = io.read(file);
            if (size != null && size != content.length) {
                throw AvroFiles.corrupt(
                        file, "it has " + content.length + " bytes, and was written with " + size, null);
            }
            items = AvroFiles.decode(file, content, known, decoder);
            remember(file, items, weight);
        }
        return items;
    }

    private <T> String write(String prefix, byte[] content, List<T> items, ToLongFunction<T> weight) {
        Location file = location(prefix + UUID.randomUUID() + "-0");
        try (OutputStream out = io.create(file)) {
            out.write(content);
        } catch (IOException e) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + file + ": " + e.getMessage(), e);
        }
        remember(file, new Decoded<>(List.copyOf(items), true), weight);
        return file.name();
    }

    private <T> void remember(Location file, Decoded<T> items, ToLongFunction<T> weight) {
        long bytes = 0;
        for (T item : items.records()) {
            bytes += weight.applyAsLong(item);
        }
        cache.put(file, items, bytes);
    }

    private static long weigh(ManifestEntry entry) {
        DataFile file = entry.file();
        return RECORD_BYTES
                + 4L * file.minKey().serialize().length
                + 3L * file.valueStats().min().serialize().length
                + (file.embeddedIndex() == null ? 0 : file.embeddedIndex().array().length);
    }

    private static long weigh(IndexEntry entry) {
        return RECORD_BYTES + RECORD_BYTES / 4 * entry.vectors().size();
    }
}
