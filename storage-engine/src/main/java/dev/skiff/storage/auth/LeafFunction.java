package dev.skiff.storage.auth;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tests that a row filter can make of a term, under Paimon's names. */
enum LeafFunction {
    TRUE(0),
    FALSE(0),
    IS_NULL(0),
    IS_NOT_NULL(0),
    EQUAL(1),
    NOT_EQUAL(1),
    LESS_THAN(1),
    LESS_OR_EQUAL(1),
    GREATER_THAN(1),
    GREATER_OR_EQUAL(1),
    STARTS_WITH(1),
    ENDS_WITH(1),
    CONTAINS(1),
    LIKE(1),
    BETWEEN(2),
    NOT_BETWEEN(2),
    IN(-1),
    NOT_IN(-1);

    /** Negative for any number. */
    private final int literalCount;

    LeafFunction(int literalCount) {
        this.literalCount = literalCount;
    }

    /** The condition, for literals of the term's type. A NULL among them makes any false but IN. */
    Condition on(Term term, List<@Nullable Object> literals) {
        if (literalCount >= 0 && literals.size() != literalCount) {
            throw new IllegalArgumentException(this + " has " + literals.size() + " literals");
        }
        List<Object> given = literals.stream().filter(Objects::nonNull).toList();
        if (given.size() < literals.size() && this != IN) {
            return Condition.NEVER;
        }
        return switch (this) {
            case TRUE -> Condition.ALWAYS;
            case FALSE -> Condition.NEVER;
            case IS_NULL -> new Condition.Leaf(term, FlatVector::isNull, Predicate.IsNull::new);
            case IS_NOT_NULL -> known(term, (values, row) -> true, Predicate.IsNotNull::new);
            case EQUAL -> compare(term, Operator.EQUAL, given.get(0));
            case NOT_EQUAL -> compare(term, Operator.NOT_EQUAL, given.get(0));
            case LESS_THAN -> compare(term, Operator.LESS, given.get(0));
            case LESS_OR_EQUAL -> compare(term, Operator.LESS_OR_EQUAL, given.get(0));
            case GREATER_THAN -> compare(term, Operator.GREATER, given.get(0));
            case GREATER_OR_EQUAL -> compare(term, Operator.GREATER_OR_EQUAL, given.get(0));
            case STARTS_WITH -> text(term, given.get(0), String::startsWith);
            case ENDS_WITH -> text(term, given.get(0), String::endsWith);
            case CONTAINS -> text(term, given.get(0), String::contains);
            case LIKE -> {
                Pattern pattern = like(given.get(0).toString());
                yield text(
                        term,
                        given.get(0),
                        (value, literal) -> pattern.matcher(value).matches());
            }
            case BETWEEN ->
                new Condition.All(List.of(
                        compare(term, Operator.GREATER_OR_EQUAL, given.get(0)),
                        compare(term, Operator.LESS_OR_EQUAL, given.get(1))));
            case NOT_BETWEEN ->
                new Condition.Any(List.of(
                        compare(term, Operator.LESS, given.get(0)), compare(term, Operator.GREATER, given.get(1))));
            case IN ->
                given.isEmpty()
                        ? Condition.NEVER
                        : known(term, among(given, true), column -> new Predicate.In(column, given));
            case NOT_IN -> known(term, among(given, false), Predicate.IsNotNull::new);
        };
    }

    private static Condition known(Term term, Condition.Test test, Function<Field, Predicate> hint) {
        return new Condition.Leaf(term, (values, row) -> !values.isNull(row) && test.holds(values, row), hint);
    }

    private static Condition compare(Term term, Operator operator, Object literal) {
        FlatVector bound = Vector.of(term.type(), literal);
        return known(
                term,
                (values, row) -> operator.holds(values.compare(row, bound, 0)),
                column -> new Predicate.Comparison(column, operator, literal));
    }

    private static Condition.Test among(List<Object> literals, boolean wanted) {
        Set<Object> set = new HashSet<>(literals);
        return (values, row) -> set.contains(values.getObject(row)) == wanted;
    }

    private Condition text(Term term, Object literal, BiPredicate<String, String> test) {
        if (!(literal instanceof String text)) {
            throw new IllegalArgumentException(this + " is applied to " + term.type());
        }
        return known(
                term,
                (values, row) -> values.getObject(row) instanceof String value && test.test(value, text),
                column -> this == STARTS_WITH ? new Predicate.StartsWith(column, text) : Predicate.always());
    }

    /**
     * As in Paimon, an underscore does not stand for a line's end, and a backslash escapes only in a pattern that is more than a
     * prefix, a suffix or a part.
     */
    private static Pattern like(String pattern) {
        String escaped = pattern.matches("%?[^%_]+%?") ? pattern.replace("\\", "\\\\") : pattern;
        Matcher parts = Pattern.compile("\\\\([_%\\\\])|.", Pattern.DOTALL).matcher(escaped);
        StringBuilder regex = new StringBuilder();
        while (parts.find()) {
            regex.append(
                    switch (parts.group()) {
                        case "%" -> "(?s:.*)";
                        case "_" -> ".";
                        case "\\" ->
                            throw new IllegalArgumentException("a backslash in a LIKE pattern escapes nothing");
                        default -> Pattern.quote(Objects.requireNonNullElse(parts.group(1), parts.group()));
                    });
        }
        return Pattern.compile(regex.toString());
    }
}
