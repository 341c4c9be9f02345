package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.LastFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.NumberedFiles;
import dev.skiff.storage.schema.SchemaFiles;
import dev.skiff.storage.schema.TableSchema;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells in four system calls whether a snapshot and a schema are still the latest among a table's files. Their ids would not do,
 * since those come again after a rollback or a drop. It reads nothing until it is first asked, and one thread uses it.
 */
public final class HistoryWatch {
    private final TableHandle table;
    private final Snapshot snapshot;
    private final TableSchema schema;

    /** Empty if they cannot be watched, or had changed before the first question. */
    private @Nullable List<LastFile> files;

    public HistoryWatch(TableHandle table, Snapshot snapshot, TableSchema schema) {
        this.table = table;
        this.snapshot = snapshot;
        this.schema = schema;
    }

    /** False also where it cannot tell, or something is amiss that a look at the whole history will then report. */
    public boolean isUnchanged() {
        if (files == null) {
            files = read();
        }
        for (LastFile file : files) {
            if (!file.isUnchanged()) {
                return false;
            }
        }
        return !files.isEmpty();
    }

    private List<LastFile> read() {
        try {
            // What a snapshot stands for that holds the table for a transaction is decided elsewhere.
            if (SnapshotNotes.shareOf(snapshot).filter(share -> !share.last()).isPresent()) {
                return List.of();
            }
            return watch(table.paths().snapshots(), snapshot.id(), this::isSnapshot)
                    .flatMap(first -> watch(table.paths().schemas(), schema.id(), this::isSchema)
                            .map(second -> List.of(first, second)))
                    .orElse(List.of());
        } catch (SkiffException e) {
            return List.of();
        }
    }

    private Optional<LastFile> watch(NumberedFiles series, long id, BiPredicate<Location, byte[]> isExpected) {
        return table.io()
                .watch(series.file(id), series.file(id + 1))
                .filter(last -> isExpected.test(series.file(id), last.content()));
    }

    private boolean isSnapshot(Location file, byte[] content) {
        return Json.decode(file, content, json -> SnapshotJson.decode(file, json))
                .equals(snapshot);
    }

    private boolean isSchema(Location file, byte[] content) {
        return SchemaFiles.fromText(file, new String(content, StandardCharsets.UTF_8))
                .equals(schema);
    }
}
