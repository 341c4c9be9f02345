package dev.skiff.storage.merge;

import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table's way of merging the records of a key. It is immutable, and several threads may use it. */
public final class MergeEngine {
    /** The values of the option {@code merge-engine}. */
    public enum Kind {
        DEDUPLICATE,
        FIRST_ROW,
        PARTIAL_UPDATE,
        AGGREGATION
    }

    private final Kind kind;
    private final MergeRule rule;
    private final List<Integer> keyPositions;
    private final List<Integer> placePositions;
    private final List<Integer> sequenceFields;
    private final boolean descendingSequence;
    private final boolean ignoresDeletes;
    private final boolean completesLiftedRecords;

    private MergeEngine(TableSchema schema, MergeOptions options) {
        kind = options.kind();
        rule = options.rule();
        keyPositions = schema.keyPositions();
        placePositions = Stream.concat(keyPositions.stream(), schema.partitionPositions().stream())
                .toList();
        sequenceFields = options.sequenceFields();
        descendingSequence = options.descendingSequence();
        ignoresDeletes = options.ignoresDeletes();
        completesLiftedRecords = options.completesLiftedRecords();
    }

    /** Refuses, by name, options that are unknown, unsupported or at odds with each other. */
    public static MergeEngine of(TableSchema schema) {
        return new MergeEngine(schema, new MergeOptions(schema));
    }

    public Kind kind() {
        return kind;
    }

    public boolean ignoresDeletes() {
        return ignoresDeletes;
    }

    /** Whether any -D record that is the newest of its key makes the key absent. */
    public boolean deletesRows() {
        return rule.deletesRows() && !ignoresDeletes;
    }

    /** The positions of the {@code sequence.field} columns. */
    public List<Integer> sequenceFields() {
        return sequenceFields;
    }

    /** Whether every result is one of the stored records. */
    public boolean keepsRecordsWhole() {
        return rule instanceof WholeRecordRule;
    }

    /** Whether, among records that are not retractions to be ignored, the highest sequence number simply wins. */
    public boolean highestSequenceWins() {
        return kind == Kind.DEDUPLICATE && sequenceFields.isEmpty();
    }

    /** Whether a record above level 0 already includes those on higher levels; see {@link Versions#withoutSuperseded}. */
    public boolean completesLiftedRecords() {
        return completesLiftedRecords;
    }

    /** The columns outside the key that a merge reads whichever are selected. */
    public List<Integer> decidingColumns() {
        return Stream.concat(sequenceFields.stream(), rule.decidingColumns().stream())
                .toList();
    }

    /** Whether a column is the same in all the records of a key, being part of the key or the partition. */
    public boolean isFixedByKey(int position) {
        return placePositions.contains(position);
    }

    /** Compares two rows of the table by {@code sequence.field}: positive if the first is the newer. */
    public int compareSequence(Batch rows, int row, Batch otherRows, int otherRow) {
        return new ColumnOrder(sequenceValues(rows, row), descendingSequence)
                .compare(0, sequenceValues(otherRows, otherRow), 0);
    }

    private List<FlatVector> sequenceValues(Batch rows, int row) {
        return sequenceFields.stream()
                .map(field -> rows.column(field).slice(row, 1).flatten())
                .toList();
    }

    /** Merges versions that are in the order of their sequence numbers. */
    public Merged merge(Versions versions, MergeInput input) {
        if (!sequenceFields.isEmpty()) {
            versions.sortEachKey(new ColumnOrder(
                    sequenceFields.stream()
                            .map(field -> input.column(field).flatten())
                            .toList(),
                    descendingSequence));
        }
        return rule.merge(versions, input);
    }

    /** One record for each key of whole rows that are sorted by key and then by sequence number. Retractions stay. */
    public Records fold(Records sorted) {
        int size = sorted.size();
        List<FlatVector> keys = keyPositions.stream()
                .map(position -> sorted.values().column(position).flatten())
                .toList();
        return fold(
                sorted,
                Versions.ofSorted(
                        KeyCodes.of(keys, size), IntStream.range(0, size).toArray(), size));
    }

    /** As {@link #fold(Records)}, for rows that are grouped already. It may reorder the versions of a key in place. */
    public Records fold(Records records, Versions versions) {
        Merged merged = merge(versions, new MergeInput() {
            @Override
            public Vector column(int position) {
                return records.values().column(position);
            }

            @Override
            public int[] kinds() {
                return records.kinds().values();
            }
        });
        int[] rows = merged.records();
        Merged.Fold fold = merged.fold();
        if (fold == null) {
            return records.gather(rows, rows.length);
        }
        List<Vector> columns = new ArrayList<>();
        for (int position = 0; position < records.values().columnCount(); position++) {
            columns.add(
                    isFixedByKey(position)
                            ? records.values().column(position).gather(rows, rows.length)
                            : fold.columns().apply(position));
        }
        int[] kinds = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            kinds[i] = fold.kind(i, records.kinds().get(rows[i]));
        }
        return new Records(
                new Batch(columns, rows.length),
                records.sequences().gather(rows, rows.length),
                new IntVector(SimpleType.TINYINT, kinds, null, rows.length));
    }
}
