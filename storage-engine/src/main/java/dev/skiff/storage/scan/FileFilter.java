package dev.skiff.storage.scan;

import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.PartitionFilter;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the manifests can say about a predicate. Conditions on columns that the table does not have are left out. */
public final class FileFilter implements EntrySelection {
    private final TableState state;
    private final Predicate predicate;
    private final RowType partitionType;
    private final RowType keyType;
    private final boolean spreadsRows;
    private final PartitionFilter partitions;
    private final BucketPruning buckets;
    private final Map<BinaryRow, Predicate> residuals = new ConcurrentHashMap<>();
    private final Map<Long, Boolean> hasSameKey = new ConcurrentHashMap<>();

    public FileFilter(TableState state, Predicate predicate) {
        TableSchema schema = state.schema();
        this.state = state;
        this.predicate = predicate.onlyOn(field -> schema.rowType().indexOfId(field.id()) >= 0 || isRowId(field));
        spreadsRows = RowTracking.spreadsRows(schema);
        partitionType = schema.partitionType();
        keyType = schema.keyType();
        partitions = new PartitionFilter(partitionType, this.predicate);
        buckets = new BucketPruning(state, this.predicate);
    }

    @Override
    public PartitionFilter partitions() {
        return partitions;
    }

    @Override
    public boolean mayMatch(ManifestFile manifest) {
        return partitions.match(manifest) != Match.NONE;
    }

    @Override
    public boolean mayMatchPlace(ManifestEntry entry) {
        return !within(entry.partition()).equals(Predicate.never()) && buckets.mayMatch(entry);
    }

    /**
     * Whether the file may have a bearing on the rows that match. In a primary-key table only its partition, bucket and
     * keys count: a record whose values do not match still hides an older one that does. Under data evolution
     * only its partition counts, and {@link #matching} decides among whole sources.
     */
    @Override
    public boolean mayMatch(ManifestEntry entry) {
        if (!mayMatchPlace(entry)) {
            return false;
        }
        return spreadsRows || (keyType.size() == 0 ? mayMatchValues(entry) : mayMatchKeys(entry));
    }

    /** Of an append table's files that {@link #mayMatch(ManifestEntry)} has kept, those whose source may have a match. */
    public List<ManifestEntry> matching(List<ManifestEntry> files) {
        return !spreadsRows
                ? files
                : RowSource.filesOf(RowSource.allOf(state.schema(), files).stream()
                        .filter(source -> Match.NONE
                                != Match.of(within(source.anchor().partition()), field -> bounds(source, field)))
                        .toList());
    }

    /** Decides by the partition and the statistics of the keys alone. */
    public boolean mayMatchKeys(ManifestEntry entry) {
        return Match.NONE
                != Match.of(within(entry.partition()), field -> {
                    int position = keyType.indexOfId(field.id());
                    return position < 0 ? ColumnBounds.UNKNOWN : keyBounds(entry, position, field);
                });
    }

    /** Whether any record of the file, as it is stored, may match. */
    boolean mayMatchValues(ManifestEntry entry) {
        return Match.of(within(entry.partition()), field -> bounds(entry, field)) != Match.NONE;
    }

    /** What is left of the predicate for the rows of one partition. */
    public Predicate within(BinaryRow partition) {
        if (partitionType.size() == 0) {
            return predicate;
        }
        return residuals.computeIfAbsent(
                partition,
                row -> predicate.rewrite(leaf -> {
                    if (partitionType.indexOfId(leaf.field().id()) < 0) {
                        return leaf;
                    }
                    return Match.of(leaf, field -> partitionBounds(row, field)) == Match.NONE
                            ? Predicate.never()
                            : Predicate.always();
                }));
    }

    /** What is known of any column from the partition alone. */
    public ColumnBounds partitionBounds(BinaryRow partition, Field column) {
        int position = partitionType.indexOfId(column.id());
        return position < 0 ? ColumnBounds.UNKNOWN : ColumnBounds.exactly(partition.value(position, column.type()));
    }

    /** What is known of any column in the rows of a source: only the file that gives it its values can tell. */
    public ColumnBounds bounds(RowSource source, Field column) {
        List<ManifestEntry> holders = source.files().size() == 1 ? List.of() : source.holders(column, state);
        if (holders.isEmpty()) {
            return bounds(source.anchor(), column);
        }
        return holders.get(0).file().isDedicated() ? ColumnBounds.UNKNOWN : bounds(holders.get(0), column);
    }

    /** What is known of any column in the records that a file stores. */
    public ColumnBounds bounds(ManifestEntry entry, Field column) {
        if (isRowId(column)
                && entry.file().firstRowId() != null
                && !entry.file().storesRowIds()) {
            RowRange ids = entry.file().rowIds();
            return new ColumnBounds(ids.start(), ids.end() - 1, false, true);
        }
        int keyPosition = keyType.indexOfId(column.id());
        if (keyPosition >= 0) {
            return keyBounds(entry, keyPosition, column);
        }
        if (partitionType.indexOfId(column.id()) >= 0
                || state.schema().rowType().indexOfId(column.id()) < 0) {
            return partitionBounds(entry.partition(), column);
        }
        return entry.file().valueBounds(state.schemaOf(entry), column);
    }

    private static boolean isRowId(Field column) {
        return column.id() == SystemFields.ROW_ID.id();
    }

    /** A table that was replaced in place still lists the deleted files of its predecessor, which had other keys. */
    private ColumnBounds keyBounds(ManifestEntry entry, int position, Field column) {
        long schemaId = entry.file().schemaId();
        boolean sameKey = schemaId == state.schema().id()
                || hasSameKey.computeIfAbsent(
                        schemaId, id -> state.schemaOf(entry).keyType().types().equals(keyType.types()));
        return sameKey ? entry.file().keyBounds(position, column) : ColumnBounds.UNKNOWN;
    }
}
