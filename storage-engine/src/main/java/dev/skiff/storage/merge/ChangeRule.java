package dev.skiff.storage.merge;

import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import java.util.List;

/** How the rows that some keys had before, and have now, are told as changes. */
public final class ChangeRule {
    private final boolean showsOldRows;
    private final boolean showsRewrites;
    private final List<Integer> ignoredColumns;

    private ChangeRule(boolean showsOldRows, boolean showsRewrites, List<Integer> ignoredColumns) {
        this.showsOldRows = showsOldRows;
        this.showsRewrites = showsRewrites;
        this.ignoredColumns = ignoredColumns;
    }

    /** The rule of a table's changelog: -U and +U for each key written again, or only for those whose values differ. */
    public static ChangeRule of(TableSchema schema) {
        if (!schema.options().flag("changelog-producer.row-deduplicate")) {
            return new ChangeRule(true, true, List.of());
        }
        List<String> ignored = schema.options().list("changelog-producer.row-deduplicate-ignore-fields");
        return new ChangeRule(
                true, false, ignored.stream().map(schema.rowType()::indexOf).toList());
    }

    /** The same rule, under which no change of a value goes untold. */
    public ChangeRule ignoringNothing() {
        return new ChangeRule(showsOldRows, showsRewrites, List.of());
    }

    /** The rule of a difference between snapshots: a row whose values differ comes once, as +I. */
    public static ChangeRule newRowsOnly() {
        return new ChangeRule(false, false, List.of());
    }

    /** The changes in key order. Both inputs are whole rows in key order, with no retractions and no key twice. */
    public Records changes(Records before, Records after, List<Integer> keyPositions) {
        Records both = Records.concat(after.values().types(), List.of(before, after));
        List<FlatVector> columns = both.values().flatColumns();
        Versions versions = new RunMerger()
                .allVersions(
                        KeyCodes.of(keyPositions.stream().map(columns::get).toList(), both.size()),
                        new int[] {0, before.size(), both.size()});
        int[] rows = new int[both.size()];
        int[] kinds = new int[both.size()];
        int count = 0;
        for (int key = 0; key < versions.keyCount(); key++) {
            int first = versions.rows()[versions.starts()[key]];
            int last = versions.rows()[versions.starts()[key + 1] - 1];
            boolean rewritten = showsRewrites
                    && both.sequences().get(first) != both.sequences().get(last);
            if (first == last) {
                kinds[count] = first < before.size() ? Records.DELETE : Records.INSERT;
                rows[count++] = first;
            } else if (rewritten || differ(columns, first, last)) {
                if (showsOldRows) {
                    kinds[count] = Records.UPDATE_BEFORE;
                    rows[count++] = first;
                }
                kinds[count] = showsOldRows ? Records.UPDATE_AFTER : Records.INSERT;
                rows[count++] = last;
            }
        }
        return new Records(
                both.values().gather(rows, count),
                both.sequences().gather(rows, count),
                new IntVector(SimpleType.TINYINT, kinds, null, count));
    }

    private boolean differ(List<FlatVector> columns, int row, int otherRow) {
        for (int position = 0; position < columns.size(); position++) {
            FlatVector column = columns.get(position);
            if (column.compareNullsLast(row, column, otherRow) != 0 && !ignoredColumns.contains(position)) {
                return true;
            }
        }
        return false;
    }
}
