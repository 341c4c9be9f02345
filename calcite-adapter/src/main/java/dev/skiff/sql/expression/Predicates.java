package dev.skiff.sql.expression;

import dev.skiff.sql.function.Environment;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.RowType;

/** Finds the part of a condition that storage can judge by statistics. */
public final class Predicates {
    private Predicates() {}

    /** A predicate that matches at least the rows for which the condition, its parameters bound, is TRUE. */
    public static Predicate from(Expression condition, RowType rowType, Environment environment) {
        return Predicate.always();
    }

    /** A predicate that matches only rows for which the condition is TRUE. */
    public static Predicate implying(Expression condition, RowType rowType, Environment environment) {
        return Predicate.never();
    }

    /** Whether {@link #from} matches exactly the rows for which the condition is TRUE. */
    public static boolean isExact(Expression condition, RowType rowType, Environment environment) {
        return false;
    }
}
