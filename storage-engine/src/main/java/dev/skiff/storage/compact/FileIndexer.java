package dev.skiff.storage.compact;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.index.file.FileIndexBuilder;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.file.RawReader;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.write.FileChanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gives old data files the indexes that the table's options now ask for. The files stay, under new manifest entries. */
public final class FileIndexer implements Compactor {
    private final TableState state;
    private final DataPaths paths;
    private final TaskContext context;

    public FileIndexer(TableState state, TaskContext context) {
        this.state = state;
        this.paths = state.store().paths().data(state.schema());
        this.context = context;
    }

    @Override
    public FileChanges compact(List<ManifestEntry> files) {
        List<ManifestEntry> ordinary =
                files.stream().filter(entry -> !entry.file().isDedicated()).toList();
        context.tally().planRows(Section.storedRows(ordinary));
        return FileChanges.union(context.map(ordinary, this::reindex));
    }

    private FileChanges reindex(ManifestEntry entry) {
        TableSchema written = state.schemaOf(entry);
        DataFile file = entry.file();
        List<Integer> held = RecordColumns.all(written.rowType().size());
        held.removeIf(column -> !file.holds(written.rowType().field(column).name()));
        try (FileIndexBuilder indexes =
                new FileIndexBuilder(state.schema(), written.rowType().project(held), context)) {
            List<Integer> needed = indexes.columns();
            if (needed.isEmpty()) {
                return FileChanges.NONE;
            }
            try (BatchReader batches = RawReader.withDeletedRows(
                    state.withSchema(written),
                    RowSource.of(entry),
                    needed.stream().map(held::get).toList(),
                    context)) {
                for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                    Batch rows = batch;
                    indexes.add(position -> rows.column(needed.indexOf(position)));
                }
            }
            byte[] bundle = indexes.finish();
            return bundle == null || Arrays.equals(bundle, present(entry))
                    ? FileChanges.NONE
                    : FileChanges.ofData(List.of(with(entry, bundle, indexes.fitsManifest(bundle))), List.of(entry));
        }
    }

    /**
     * An entry that the manifests have once deleted stays deleted, and the index is part of what names an entry. So only a file's
     * first index may be embedded, and later ones get a file with a new name.
     */
    private ManifestEntry with(ManifestEntry entry, byte[] bundle, boolean small) {
        DataFile file = entry.file();
        if (small && !file.hasIndexes()) {
            return entry.withFile(
                    file.toBuilder().embeddedIndex(new Bytes(bundle)).build());
        }
        String name = file.fileName() + "." + UUID.randomUUID().toString().replace("-", "") + DataFile.INDEX_SUFFIX;
        FileIndexBuilder.write(bundle, state.store().io(), beside(entry, name), context);
        List<String> extras = new ArrayList<>(file.extraFiles());
        extras.removeIf(extra -> extra.endsWith(DataFile.INDEX_SUFFIX));
        extras.add(name);
        return entry.withFile(
                file.toBuilder().embeddedIndex(null).extraFiles(extras).build());
    }

    private byte @Nullable [] present(ManifestEntry entry) {
        Bytes embedded = entry.file().embeddedIndex();
        String name = entry.file().indexFile();
        if (embedded != null) {
            return embedded.array();
        }
        FileIo io = state.store().io();
        return name == null || !io.exists(beside(entry, name)) ? null : io.read(beside(entry, name));
    }

    private Location beside(ManifestEntry entry, String name) {
        return entry.location(paths).parent().resolve(name);
    }
}
