package dev.skiff.storage.predicate;

import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.Scalars;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A condition on top-level columns that are not nested. Literals are {@link Scalars} of exactly the column's type, and
 * never NULL. A row matches only where SQL says TRUE. There is no NOT, so replacing any part by {@link #always} can only
 * let more rows match: that is how a reader drops the parts that it may not use.
 */
public sealed interface Predicate {
    static Predicate always() {
        return new And(List.of());
    }

    static Predicate never() {
        return new Or(List.of());
    }

    static Predicate and(Predicate left, Predicate right) {
        return and(List.of(left, right));
    }

    static Predicate and(List<Predicate> parts) {
        List<Predicate> flat =
                parts.stream().flatMap(part -> part.conjuncts().stream()).toList();
        if (flat.contains(never())) {
            return never();
        }
        return flat.size() == 1 ? flat.get(0) : new And(flat);
    }

    static Predicate or(List<Predicate> parts) {
        List<Predicate> flat = new ArrayList<>();
        parts.forEach(part -> flat.addAll(part instanceof Or or ? or.parts() : List.of(part)));
        if (flat.contains(always())) {
            return always();
        }
        return flat.size() == 1 ? flat.get(0) : new Or(flat);
    }

    default List<Predicate> conjuncts() {
        return this instanceof And and ? and.parts() : List.of(this);
    }

    Stream<Leaf> leaves();

    /** This condition with each leaf replaced. */
    Predicate rewrite(Function<Leaf, Predicate> replacement);

    /** The weakest change that leaves only conditions on the accepted columns. */
    default Predicate onlyOn(java.util.function.Predicate<Field> accepted) {
        return rewrite(leaf -> accepted.test(leaf.field()) ? leaf : always());
    }

    /** Values among which the column has its own in every row that matches, or null if the condition names none. */
    @Nullable
    List<Object> valuesOf(Field column);

    /** A condition on one column. */
    sealed interface Leaf extends Predicate {
        Field field();

        /** The same test of another column, which can hold the literals as they are. */
        default Leaf withField(Field other) {
            if (other.equals(field())) {
                return this;
            }
            if (this instanceof Comparison comparison) {
                return new Comparison(other, comparison.operator(), comparison.literal());
            }
            if (this instanceof In in) {
                return new In(other, in.literals());
            }
            if (this instanceof StartsWith start) {
                return new StartsWith(other, start.prefix());
            }
            return this instanceof IsNull ? new IsNull(other) : new IsNotNull(other);
        }

        /** The values that match, in order, if this is {@code =} or {@code IN}, and else null. */
        default @Nullable List<Object> values() {
            if (this instanceof Comparison comparison && comparison.operator() == Operator.EQUAL) {
                return List.of(comparison.literal());
            }
            return this instanceof In in ? in.literals() : null;
        }

        @Override
        default @Nullable List<Object> valuesOf(Field column) {
            return field().id() == column.id() ? values() : null;
        }

        @Override
        default Stream<Leaf> leaves() {
            return Stream.of(this);
        }

        @Override
        default Predicate rewrite(Function<Leaf, Predicate> replacement) {
            return replacement.apply(this);
        }
    }

    /** How a column compares with a literal. */
    enum Operator {
        EQUAL("="),
        NOT_EQUAL("<>"),
        LESS("<"),
        LESS_OR_EQUAL("<="),
        GREATER(">"),
        GREATER_OR_EQUAL(">=");

        private final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }

        /** Whether the comparison holds, given the sign of {@code compare(column, literal)}. */
        public boolean holds(int order) {
            return switch (this) {
                case EQUAL -> order == 0;
                case NOT_EQUAL -> order != 0;
                case LESS -> order < 0;
                case LESS_OR_EQUAL -> order <= 0;
                case GREATER -> order > 0;
                case GREATER_OR_EQUAL -> order >= 0;
            };
        }

        public String symbol() {
            return symbol;
        }
    }

    /** {@code field operator literal}. */
    record Comparison(Field field, Operator operator, Object literal) implements Leaf {
        @Override
        public String toString() {
            return field.name() + " " + operator.symbol() + " " + spell(literal);
        }
    }

    /** {@code field IN (literals)}. The literals are kept sorted and distinct. */
    record In(Field field, List<Object> literals) implements Leaf {
        private static final int SHOWN = 8;

        public In {
            literals = literals.stream().distinct().sorted(Scalars.ORDER).toList();
        }

        @Override
        public String toString() {
            String end = literals.size() > SHOWN ? ", ... " + (literals.size() - SHOWN) + " more)" : ")";
            return literals.stream()
                    .limit(SHOWN)
                    .map(Predicate::spell)
                    .collect(Collectors.joining(", ", field.name() + " IN (", end));
        }
    }

    /** {@code field IS NULL}. */
    record IsNull(Field field) implements Leaf {
        @Override
        public String toString() {
            return field.name() + " IS NULL";
        }
    }

    /** {@code field IS NOT NULL}. */
    record IsNotNull(Field field) implements Leaf {
        @Override
        public String toString() {
            return field.name() + " IS NOT NULL";
        }
    }

    /** A string column that begins with the prefix. */
    record StartsWith(Field field, String prefix) implements Leaf {
        @Override
        public String toString() {
            return field.name() + " STARTS WITH " + spell(prefix);
        }
    }

    /** All of the parts. */
    record And(List<Predicate> parts) implements Predicate {
        public And {
            parts = List.copyOf(parts);
        }

        @Override
        public Stream<Leaf> leaves() {
            return parts.stream().flatMap(Predicate::leaves);
        }

        @Override
        public Predicate rewrite(Function<Leaf, Predicate> replacement) {
            return and(parts.stream().map(part -> part.rewrite(replacement)).toList());
        }

        @Override
        public @Nullable List<Object> valuesOf(Field column) {
            return parts.stream()
                    .map(part -> part.valuesOf(column))
                    .filter(Objects::nonNull)
                    .min(Comparator.comparingInt(List::size))
                    .orElse(null);
        }

        @Override
        public String toString() {
            return parts.isEmpty()
                    ? "TRUE"
                    : parts.stream().map(Object::toString).collect(Collectors.joining(" AND "));
        }
    }

    /** Any of the parts. */
    record Or(List<Predicate> parts) implements Predicate {
        public Or {
            parts = List.copyOf(parts);
        }

        @Override
        public Stream<Leaf> leaves() {
            return parts.stream().flatMap(Predicate::leaves);
        }

        @Override
        public Predicate rewrite(Function<Leaf, Predicate> replacement) {
            return or(parts.stream().map(part -> part.rewrite(replacement)).toList());
        }

        @Override
        public @Nullable List<Object> valuesOf(Field column) {
            List<Object> union = new ArrayList<>();
            for (Predicate part : parts) {
                List<Object> values = part.valuesOf(column);
                if (values == null) {
                    return null;
                }
                union.addAll(values);
            }
            return union;
        }

        @Override
        public String toString() {
            return parts.isEmpty()
                    ? "FALSE"
                    : parts.stream().map(Object::toString).collect(Collectors.joining(" OR ", "(", ")"));
        }
    }

    private static String spell(Object literal) {
        return literal instanceof String text ? "'" + text.replace("'", "''") + "'" : literal.toString();
    }
}
