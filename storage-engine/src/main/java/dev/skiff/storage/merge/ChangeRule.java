package dev.skiff.storage.merge;

import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;

/** How the rows that some keys had before, and have now, are told as changes. */
public enum ChangeRule {
    /** -U and +U for each key that was written again, even with the values that it had. */
    EVERY_UPDATE,
    /** -U and +U only where a value differs. */
    CHANGED_VALUES,
    /** The new row alone, as +I, where a value differs. */
    NEW_ROWS;

    /** The rule of a table's changelog. */
    public static ChangeRule of(TableSchema schema) {
        return schema.options().flag("changelog-producer.row-deduplicate") ? CHANGED_VALUES : EVERY_UPDATE;
    }

    /** The changes in key order. Both inputs are whole rows in key order, with no retractions and no key twice. */
    public Records changes(Records before, Records after, List<Integer> keyPositions) {
        Records both = Records.concat(after.values().types(), List.of(before, after));
        List<FlatVector> columns =
                both.values().columns().stream().map(Vector::flatten).toList();
        Versions versions = RunMerger.allVersions(
                KeyCodes.of(keyPositions.stream().map(columns::get).toList(), both.size()),
                new int[] {0, before.size(), both.size()});
        int[] rows = new int[both.size()];
        int[] kinds = new int[both.size()];
        int count = 0;
        for (int key = 0; key < versions.keyCount(); key++) {
            int first = versions.rows()[versions.starts()[key]];
            int last = versions.rows()[versions.starts()[key + 1] - 1];
            boolean rewritten = this == EVERY_UPDATE
                    && both.sequences().get(first) != both.sequences().get(last);
            if (first == last) {
                kinds[count] = first < before.size() ? Records.DELETE : Records.INSERT;
                rows[count++] = first;
            } else if (rewritten || differ(columns, first, last)) {
                if (this != NEW_ROWS) {
                    kinds[count] = Records.UPDATE_BEFORE;
                    rows[count++] = first;
                }
                kinds[count] = this == NEW_ROWS ? Records.INSERT : Records.UPDATE_AFTER;
                rows[count++] = last;
            }
        }
        return new Records(
                both.values().gather(rows, count),
                both.sequences().gather(rows, count),
                new IntVector(SimpleType.TINYINT, kinds, null, count));
    }

    private static boolean differ(List<FlatVector> columns, int row, int otherRow) {
        for (FlatVector column : columns) {
            if (column.compareNullsLast(row, column, otherRow) != 0) {
                return true;
            }
        }
        return false;
    }
}
