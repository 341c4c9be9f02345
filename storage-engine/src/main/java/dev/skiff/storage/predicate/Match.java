package dev.skiff.storage.predicate;

import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.Scalars;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** How many rows of a set match a predicate, as far as the set's statistics can tell. */
public enum Match {
    NONE,
    /** Perhaps none, perhaps all: the rows have to be read. */
    SOME,
    ALL;

    public static Match of(Predicate predicate, Function<Field, ColumnBounds> statistics) {
        if (predicate instanceof Predicate.And and) {
            return combine(and.parts(), statistics, ALL, NONE);
        }
        if (predicate instanceof Predicate.Or or) {
            return combine(or.parts(), statistics, NONE, ALL);
        }
        Predicate.Leaf leaf = (Predicate.Leaf) predicate;
        ColumnBounds bounds = statistics.apply(leaf.field());
        if (leaf instanceof Predicate.IsNull) {
            return decide(!bounds.mayHaveNulls(), !bounds.mayHaveValues());
        }
        if (!bounds.mayHaveValues()) {
            return NONE;
        }
        Match values = amongValues(leaf, bounds);
        return values == ALL && bounds.mayHaveNulls() ? SOME : values;
    }

    private static Match combine(
            List<Predicate> parts, Function<Field, ColumnBounds> statistics, Match neutral, Match deciding) {
        Match result = neutral;
        for (Predicate part : parts) {
            Match match = of(part, statistics);
            if (match == deciding) {
                return deciding;
            }
            result = match == SOME ? SOME : result;
        }
        return result;
    }

    private static Match amongValues(Predicate.Leaf leaf, ColumnBounds bounds) {
        if (leaf instanceof Predicate.IsNotNull) {
            return ALL;
        }
        Object min = bounds.min();
        Object max = bounds.max();
        if (leaf instanceof Predicate.Comparison comparison) {
            int low = min == null ? -1 : compare(min, comparison.literal());
            int high = max == null ? 1 : compare(max, comparison.literal());
            return switch (comparison.operator()) {
                case EQUAL -> decide(low > 0 || high < 0, low == 0 && high == 0);
                case NOT_EQUAL -> decide(low == 0 && high == 0, low > 0 || high < 0);
                case LESS -> decide(low >= 0, high < 0);
                case LESS_OR_EQUAL -> decide(low > 0, high <= 0);
                case GREATER -> decide(high <= 0, low > 0);
                case GREATER_OR_EQUAL -> decide(high < 0, low >= 0);
            };
        }
        if (leaf instanceof Predicate.In in) {
            int found = min == null ? -1 : Collections.binarySearch(in.literals(), min, Match::compare);
            int first = found >= 0 ? found : -found - 1;
            if (first == in.literals().size()) {
                return NONE;
            }
            int high = max == null ? 1 : compare(max, in.literals().get(first));
            return decide(high < 0, found >= 0 && high == 0);
        }
        String prefix = ((Predicate.StartsWith) leaf).prefix();
        boolean minMatches = min instanceof String text && text.startsWith(prefix);
        boolean maxMatches = max instanceof String text && text.startsWith(prefix);
        return decide(
                (min != null && !minMatches && compare(min, prefix) > 0) || (max != null && compare(max, prefix) < 0),
                minMatches && maxMatches);
    }

    /** As keys, -0.0 and 0.0 differ; in a condition they are equal. Adding zero turns the first into the second. */
    private static int compare(Object bound, Object literal) {
        if (bound instanceof Double || bound instanceof Float) {
            return Double.compare(((Number) bound).doubleValue() + 0.0, ((Number) literal).doubleValue() + 0.0);
        }
        return Scalars.compare(bound, literal);
    }

    private static Match decide(boolean none, boolean all) {
        if (none) {
            return NONE;
        }
        return all ? ALL : SOME;
    }
}
