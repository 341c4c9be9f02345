package dev.skiff.storage.merge;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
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
    private final RowType columns;
    private final MergeRule rule;
    /** The rule for new records, which must fit their columns. */
    private final MergeRule exactRule;

    private final List<FunctionOptions> functions;
    private final List<Integer> keyPositions;
    private final List<Integer> placePositions;
    private final List<Integer> sequenceFields;
    private final boolean descendingSequence;
    private final boolean ignoresDeletes;
    private final boolean completesLiftedRecords;

    private MergeEngine(TableSchema schema, MergeOptions options) {
        kind = options.kind();
        columns = schema.rowType();
        rule = options.rule(false);
        exactRule = keepsRecordsWhole() ? rule : options.rule(true);
        functions = options.functions();
        keyPositions = schema.keyPositions();
        placePositions = Stream.concat(keyPositions.stream(), schema.partitionPositions().stream())
                .toList();
        sequenceFields = options.sequenceFields();
        descendingSequence = options.descendingSequence();
        ignoresDeletes = schema.ignoresDeletes();
        completesLiftedRecords = schema.completesLiftedRecords();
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
        return merge(versions, input, rule);
    }

    private Merged merge(Versions versions, MergeInput input, MergeRule chosen) {
        if (!sequenceFields.isEmpty()) {
            versions.sortEachKey(new ColumnOrder(
                    sequenceFields.stream()
                            .map(field -> input.column(field).flatten())
                            .toList(),
                    descendingSequence));
        }
        return chosen.merge(versions, input);
    }

    /** The columns that can overflow in a merge. */
    public List<Total> totals() {
        return functions.stream().flatMap(function -> function.total().stream()).toList();
    }

    /** Whether {@link #checkMergeable} can throw for a record that is no retraction. */
    public boolean refusesSomeValues() {
        return functions.stream().anyMatch(FunctionOptions::refusesSomeValues);
    }

    /**
     * Throws what a merge would throw for one of the records once its key has another. Each is merged into a row of its
     * own values.
     */
    public void checkMergeable(Records records) {
        int size = records.size();
        List<Vector> earlier = new ArrayList<>(records.values().columns());
        int[] pairs =
                IntStream.range(0, 2 * size).map(i -> i / 2 + i % 2 * size).toArray();
        for (Total total : totals()) {
            // The record's own value could overflow with itself. Zero is in every type, and overflows with none.
            Field column = total.column();
            earlier.set(columns.indexOfId(column.id()), ConstantVector.of(column.type(), total.zero(), size));
        }
        Records inserts = new Records(
                new Batch(earlier, size),
                records.sequences(),
                new IntVector(SimpleType.TINYINT, new int[size], null, size));
        Records merged = fold(
                        Records.concat(columns.types(), List.of(inserts, records)),
                        new Versions(
                                pairs,
                                IntStream.rangeClosed(0, size)
                                        .map(key -> 2 * key)
                                        .toArray(),
                                size))
                .withoutRetractions();
        for (int position = 0; position < columns.size(); position++) {
            Vector values = merged.values().column(position);
            if (!columns.field(position).nullable()
                    && IntStream.range(0, merged.size()).anyMatch(values::isNull)) {
                throw new SkiffException(
                        ErrorCode.NULL_NOT_ALLOWED,
                        "A merge would put NULL in the NOT NULL column "
                                + columns.field(position).name());
            }
        }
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
        MergeInput input = new MergeInput() {
            @Override
            public Vector column(int position) {
                return records.values().column(position);
            }

            @Override
            public int[] kinds() {
                return records.kinds().values();
            }
        };
        Merged merged = merge(versions, input, exactRule);
        int[] rows = merged.records();
        Merged.Fold fold = merged.fold();
        if (fold == null) {
            return records.gather(rows, rows.length);
        }
        List<Vector> values = new ArrayList<>();
        for (int position = 0; position < records.values().columnCount(); position++) {
            values.add(
                    isFixedByKey(position)
                            ? records.values().column(position).gather(rows, rows.length)
                            : fold.columns().apply(position));
        }
        int[] kinds = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            kinds[i] = fold.kind(i, records.kinds().get(rows[i]));
        }
        return new Records(
                new Batch(values, rows.length),
                records.sequences().gather(rows, rows.length),
                new IntVector(SimpleType.TINYINT, kinds, null, rows.length));
    }
}
