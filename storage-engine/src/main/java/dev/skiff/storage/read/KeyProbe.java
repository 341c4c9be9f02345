package dev.skiff.storage.read;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.Predicate.Comparison;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Passes the rows whose key is among some sorted keys, and remembers which. The rows must come in key order. */
public final class KeyProbe implements RowFilter {
    /** Beyond so many keys, hardly a page is without one. */
    private static final int MAX_LISTED_KEYS = 1024;

    private final TableFiles table;
    private final List<FlatVector> keys;
    private final int[] matched;
    private int matchCount;
    private int next;

    KeyProbe(TableFiles table, Batch keys) {
        this.table = table;
        this.keys = keys.columns().stream().map(Vector::flatten).toList();
        matched = new int[keys.size()];
    }

    /** A predicate that all the keys match. */
    Predicate predicate() {
        int size = matched.length;
        if (size == 0) {
            return Predicate.never();
        }
        List<Predicate> parts = new ArrayList<>();
        for (int column = 0; column < keys.size(); column++) {
            Field field = table.keyType().field(column);
            FlatVector values = keys.get(column);
            if (size <= MAX_LISTED_KEYS) {
                parts.add(new Predicate.In(
                        field,
                        values.toList().stream().map(Objects::requireNonNull).toList()));
                continue;
            }
            parts.add(new Comparison(field, Operator.GREATER_OR_EQUAL, Objects.requireNonNull(values.getObject(0))));
            parts.add(
                    new Comparison(field, Operator.LESS_OR_EQUAL, Objects.requireNonNull(values.getObject(size - 1))));
            if (values.compare(0, values, size - 1) != 0) {
                break;
            }
        }
        return table.onKeys(Predicate.and(parts));
    }

    /** Passes the rows that have one of the keys once their CHARs are trimmed, which may change their order. */
    RowFilter inAnySpelling() {
        return searching(Chars::trim);
    }

    /** Passes the same rows as this filter, but takes them in any order, and remembers nothing. */
    RowFilter inAnyOrder() {
        return searching(column -> column);
    }

    private RowFilter searching(UnaryOperator<Vector> respelling) {
        return new RowFilter() {
            @Override
            public List<Integer> columns() {
                return table.keyPositions();
            }

            @Override
            public int select(Batch batch, int[] passed) {
                List<FlatVector> stored = batch.columns().stream()
                        .map(column -> respelling.apply(column).flatten())
                        .toList();
                int count = 0;
                for (int row = 0; row < batch.size(); row++) {
                    int key = firstNotBelow(keys, -1, matched.length, stored, row);
                    if (key < matched.length && RowSorter.compare(keys, key, stored, row) == 0) {
                        passed[count++] = row;
                    }
                }
                return count;
            }
        };
    }

    /** For each row that passed, the row of its key. */
    int[] matchedRows() {
        return Arrays.copyOf(matched, matchCount);
    }

    @Override
    public List<Integer> columns() {
        return table.keyPositions();
    }

    @Override
    public int select(Batch batch, int[] passed) {
        List<FlatVector> stored = batch.columns().stream().map(Vector::flatten).toList();
        int count = 0;
        int row = 0;
        while (row < batch.size() && next < matched.length) {
            int order = RowSorter.compare(stored, row, keys, next);
            if (order == 0) {
                passed[count++] = row++;
                matched[matchCount++] = next++;
            } else if (order < 0) {
                row = firstNotBelow(stored, row, batch.size(), keys, next);
            } else {
                next = firstNotBelow(keys, next, matched.length, stored, row);
            }
        }
        return count;
    }

    /** Gallops from a row that is below the target, so that both a near and a far answer are cheap. */
    public static int firstNotBelow(
            List<FlatVector> sorted, int below, int size, List<FlatVector> targets, int target) {
        int low = below;
        int step = 1;
        while (step < size - low && RowSorter.compare(sorted, low + step, targets, target) < 0) {
            low += step;
            step *= 2;
        }
        int high = (int) Math.min(size, (long) low + step);
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            if (RowSorter.compare(sorted, middle, targets, target) < 0) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return high;
    }
}
