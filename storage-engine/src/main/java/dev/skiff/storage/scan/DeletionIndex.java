package dev.skiff.storage.scan;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.index.IndexFiles;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds a data file's deletion vector among the index entries of one state, which are read when first needed. */
final class DeletionIndex {
    private record Place(IndexEntry entry, IndexEntry.VectorRange range) {}

    private final TableHandle store;
    private final TableSchema schema;
    private final Supplier<List<IndexEntry>> entries;
    private final Map<String, DeletionVector> masks;
    private @Nullable Map<String, Place> places;

    DeletionIndex(TableHandle store, TableSchema schema, Supplier<List<IndexEntry>> entries) {
        this(store, schema, entries, Map.of());
    }

    private DeletionIndex(
            TableHandle store,
            TableSchema schema,
            Supplier<List<IndexEntry>> entries,
            Map<String, DeletionVector> masks) {
        this.masks = masks;
        this.store = store;
        this.schema = schema;
        this.entries = entries;
    }

    List<IndexEntry> entries() {
        return entries.get();
    }

    DeletionIndex masking(Map<String, DeletionVector> rows) {
        return new DeletionIndex(store, schema, entries, rows);
    }

    DeletionVector vector(String dataFileName) {
        DeletionVector mask = masks.get(dataFileName);
        return mask == null ? stored(dataFileName) : mask.union(stored(dataFileName));
    }

    boolean agreesWith(DeletionIndex other, String dataFileName) {
        boolean isOneVector = masks.isEmpty()
                && other.masks.isEmpty()
                && Objects.equals(places().get(dataFileName), other.places().get(dataFileName));
        return isOneVector
                || (cardinality(dataFileName) == other.cardinality(dataFileName)
                        && vector(dataFileName).equals(other.vector(dataFileName)));
    }

    private DeletionVector stored(String dataFileName) {
        Place place = places().get(dataFileName);
        return place == null
                ? DeletionVector.EMPTY
                : new IndexFiles(store, schema).readVector(place.entry(), place.range());
    }

    long cardinality(String dataFileName) {
        Place place = places().get(dataFileName);
        Long recorded = place == null || masks.containsKey(dataFileName)
                ? null
                : place.range().cardinality();
        return recorded == null ? vector(dataFileName).cardinality() : recorded;
    }

    private synchronized Map<String, Place> places() {
        if (places == null) {
            Map<String, Place> found = new HashMap<>();
            for (IndexEntry entry : entries()) {
                entry.vectors().forEach(range -> found.put(range.dataFileName(), new Place(entry, range)));
            }
            places = found;
        }
        return places;
    }
}
