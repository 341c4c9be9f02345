package dev.skiff.storage.auth;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/**
 * A row filter as Paimon judges it, which is not quite as SQL would: values compare in {@link Scalars#ORDER}, and a CHAR with
 * its trailing spaces. There is no NOT, so a comparison with NULL is just false. A part sees only the rows that those before it
 * have left open, so one may keep a cast from the values that it would fail on.
 */
sealed interface Condition {
    Condition ALWAYS = new All(List.of());
    Condition NEVER = new Any(List.of());

    /** Those of the rows, given in ascending order, in which it holds. */
    int[] select(Batch batch, int[] rows);

    /** A predicate that matches at least those rows, by which a scan can pass over files. */
    Predicate hint();

    /** A test of one value. */
    interface Test {
        boolean holds(FlatVector values, int row);
    }

    /** A test of a term. */
    record Leaf(Term term, Test test, Function<Field, Predicate> onColumn) implements Condition {
        @Override
        public int[] select(Batch batch, int[] rows) {
            FlatVector values = term.evaluate(batch, rows);
            int[] passed = new int[rows.length];
            int count = 0;
            for (int i = 0; i < rows.length; i++) {
                passed[count] = rows[i];
                count += test.holds(values, i) ? 1 : 0;
            }
            return Arrays.copyOf(passed, count);
        }

        /** A predicate takes -0.0 for 0.0, and has no nested columns. */
        @Override
        public Predicate hint() {
            return term instanceof Term.Column column
                            && !column.type().kind().isApproximate()
                            && !column.type().kind().isNested()
                    ? onColumn.apply(column.field())
                    : Predicate.always();
        }
    }

    /** AND. */
    record All(List<Condition> parts) implements Condition {
        @Override
        public int[] select(Batch batch, int[] rows) {
            int[] left = rows;
            for (Condition part : parts) {
                left = part.select(batch, left);
            }
            return left;
        }

        @Override
        public Predicate hint() {
            return Predicate.and(parts.stream().map(Condition::hint).toList());
        }
    }

    /** OR. */
    record Any(List<Condition> parts) implements Condition {
        @Override
        public int[] select(Batch batch, int[] rows) {
            BitSet passed = new BitSet();
            for (Condition part : parts) {
                int[] open = Arrays.stream(rows).filter(row -> !passed.get(row)).toArray();
                Arrays.stream(part.select(batch, open)).forEach(passed::set);
            }
            return passed.stream().toArray();
        }

        @Override
        public Predicate hint() {
            return Predicate.or(parts.stream().map(Condition::hint).toList());
        }
    }
}
