package dev.skiff.storage.read.merge;

import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Finds exactly the sorted keys that match a predicate. Statistics prune each run at other places, so without this a
 * merge could see an old version of a key and miss the new one.
 *
 * <p>It halves the range of rows until the first and last key decide for all between them, so a lookup or a range costs
 * a few comparisons however many rows there are.
 */
final class KeyMatcher {
    private static final int ROWS_TESTED_ONE_BY_ONE = 128;

    private final Predicate predicate;
    private final RowType keyType;
    private final KeyTest test;

    private interface KeyTest {
        boolean matches(List<FlatVector> keys, int row);
    }

    KeyMatcher(Predicate predicate, RowType keyType) {
        this.predicate = predicate;
        this.keyType = keyType;
        this.test = compile(predicate);
    }

    /** Whether the first and last key show that all match. */
    boolean matchesAll(List<FlatVector> keys, int size) {
        return match(keys, 0, size) == Match.ALL;
    }

    /** Whether no key from this one on can match. */
    boolean isPastLastMatch(List<FlatVector> keys, int row) {
        ColumnBounds onwards = new ColumnBounds(keys.get(0).getObject(row), null, false, true);
        return Match.NONE
                == Match.of(predicate, field -> field.id() == keyType.field(0).id() ? onwards : ColumnBounds.UNKNOWN);
    }

    /** The same test for keys that are not sorted, and are these columns of their table. */
    RowFilter inAnyOrder(List<Integer> keyPositions) {
        return new RowFilter() {
            @Override
            public List<Integer> columns() {
                return keyPositions;
            }

            @Override
            public int select(Batch batch, int[] passed) {
                List<FlatVector> keys = batch.flatColumns();
                int count = 0;
                for (int row = 0; row < batch.size(); row++) {
                    passed[count] = row;
                    count += test.matches(keys, row) ? 1 : 0;
                }
                return count;
            }
        };
    }

    /** Writes the matching rows to {@code passed}, ascending, and returns their number. */
    int select(List<FlatVector> keys, int size, int[] passed) {
        return select(keys, 0, size, passed, 0);
    }

    private int select(List<FlatVector> keys, int from, int to, int[] passed, int before) {
        if (to - from <= ROWS_TESTED_ONE_BY_ONE) {
            return testEach(keys, from, to, passed, before);
        }
        int middle = (from + to) >>> 1;
        return switch (match(keys, from, to)) {
            case NONE -> before;
            case SOME -> select(keys, middle, to, passed, select(keys, from, middle, passed, before));
            case ALL -> passAll(from, to, passed, before);
        };
    }

    private int testEach(List<FlatVector> keys, int from, int to, int[] passed, int before) {
        int count = before;
        for (int row = from; row < to; row++) {
            if (test.matches(keys, row)) {
                passed[count++] = row;
            }
        }
        return count;
    }

    private static int passAll(int from, int to, int[] passed, int before) {
        for (int i = 0; i < to - from; i++) {
            passed[before + i] = from + i;
        }
        return before + to - from;
    }

    private Match match(List<FlatVector> keys, int from, int to) {
        return Match.of(predicate, field -> bounds(keys, keyType.indexOfId(field.id()), from, to - 1));
    }

    /** A column ascends only where all the columns before it stand still. */
    private static ColumnBounds bounds(List<FlatVector> keys, int column, int first, int last) {
        for (FlatVector earlier : keys.subList(0, column)) {
            if (earlier.compare(first, earlier, last) != 0) {
                return ColumnBounds.UNKNOWN;
            }
        }
        return new ColumnBounds(
                keys.get(column).getObject(first), keys.get(column).getObject(last), false, true);
    }

    private KeyTest compile(Predicate part) {
        if (part instanceof Predicate.Leaf leaf) {
            return compileLeaf(leaf, keyType.indexOfId(leaf.field().id()));
        }
        boolean any = part instanceof Predicate.Or;
        KeyTest[] tests = (part instanceof Predicate.Or or ? or.parts() : part.conjuncts())
                .stream().map(this::compile).toArray(KeyTest[]::new);
        return (keys, row) -> {
            for (KeyTest each : tests) {
                if (each.matches(keys, row) == any) {
                    return any;
                }
            }
            return !any;
        };
    }

    private static KeyTest compileLeaf(Predicate.Leaf leaf, int column) {
        if (leaf instanceof Predicate.Comparison comparison) {
            FlatVector literal = Vector.of(leaf.field().type(), comparison.literal());
            return (keys, row) -> comparison.operator().holds(keys.get(column).compare(row, literal, 0));
        }
        if (leaf instanceof Predicate.In in) {
            FlatVector literals = Vector.ofList(leaf.field().type(), in.literals());
            return (keys, row) -> literals.sortedContains(keys.get(column), row);
        }
        if (leaf instanceof Predicate.StartsWith startsWith) {
            byte[] prefix = startsWith.prefix().getBytes(StandardCharsets.UTF_8);
            return (keys, row) -> startsWith((BytesVector) keys.get(column), row, prefix);
        }
        return (keys, row) -> leaf instanceof Predicate.IsNotNull;
    }

    private static boolean startsWith(BytesVector strings, int row, byte[] prefix) {
        int start = strings.start(row);
        return strings.length(row) >= prefix.length
                && Arrays.equals(strings.data(), start, start + prefix.length, prefix, 0, prefix.length);
    }
}
