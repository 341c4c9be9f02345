package dev.skiff.storage.read.lookup;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * What a lookup needs to know of a data file before it reads any of it.
 *
 * @param keyFields the key's columns, as the file has them
 * @param bounds two rows of keys: the file's lowest and its highest
 */
record KeyedFile(ManifestEntry entry, Location location, List<Field> keyFields, List<FlatVector> bounds) {
    /** The files, those with the newest records first. */
    static List<KeyedFile> newestFirst(TableFiles table, List<ManifestEntry> entries) {
        return entries.stream()
                .sorted(Comparator.comparingLong(entry -> -entry.file().maxSequenceNumber()))
                .map(entry -> of(table, entry))
                .toList();
    }

    private static KeyedFile of(TableFiles table, ManifestEntry entry) {
        RowType stored = table.state().schemaOf(entry).rowType();
        List<Field> fields = new ArrayList<>();
        List<FlatVector> bounds = new ArrayList<>();
        for (Field key : table.keyType().fields()) {
            int position = fields.size();
            fields.add(stored.field(stored.indexOfId(key.id())));
            bounds.add(Vector.of(
                    key.type(),
                    entry.file().minKey().value(position, key.type()),
                    entry.file().maxKey().value(position, key.type())));
        }
        return new KeyedFile(entry, table.location(entry), fields, bounds);
    }

    boolean mayHave(List<FlatVector> keys, int key) {
        return RowSorter.compare(bounds, 0, keys, key) <= 0 && RowSorter.compare(bounds, 1, keys, key) >= 0;
    }
}
