package dev.skiff.storage.predicate;

import dev.skiff.storage.predicate.Predicate.Comparison;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.Scalars;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Chars;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A predicate tests the stored text, and a CHAR value may be stored with any number of trailing spaces. */
public final class CharPredicates {
    private static final int MAX_SPELLINGS = 4096;

    private CharPredicates() {}

    /**
     * Matches at least the rows that would match the leaf without their trailing spaces. A leaf on any other type than
     * CHAR stays as it is.
     */
    public static Predicate onStored(Predicate.Leaf leaf) {
        Field field = leaf.field();
        if (!Chars.isChar(field.type())) {
            return leaf;
        }
        if (leaf instanceof Predicate.In in) {
            return anySpelling(field, in.literals());
        }
        if (!(leaf instanceof Comparison comparison)) {
            return leaf;
        }
        String literal = (String) comparison.literal();
        return switch (comparison.operator()) {
            case EQUAL -> anySpelling(field, List.of(literal));
            case NOT_EQUAL -> new Predicate.IsNotNull(field);
            case LESS, LESS_OR_EQUAL -> upTo(field, literal);
            case GREATER, GREATER_OR_EQUAL -> leaf;
        };
    }

    /** The text before the first space or control character: up to there, padding has no bearing on the order. */
    public static String stem(String value) {
        int end = 0;
        while (end < value.length() && value.charAt(end) > ' ') {
            end++;
        }
        return value.substring(0, end);
    }

    private static Predicate anySpelling(Field field, List<Object> literals) {
        int length = ((StringType) field.type()).length();
        List<String> values =
                literals.stream().map(value -> Chars.trim((String) value)).toList();
        List<Object> spellings = new ArrayList<>();
        for (String value : values) {
            int room = Math.max(0, length - value.codePointCount(0, value.length()));
            if (room >= MAX_SPELLINGS - spellings.size()) {
                return Predicate.and(
                        new Comparison(field, Operator.GREATER_OR_EQUAL, Collections.min(values, Scalars.ORDER)),
                        upTo(field, Collections.max(values, Scalars.ORDER)));
            }
            for (int spaces = 0; spaces <= room; spaces++) {
                spellings.add(value + " ".repeat(spaces));
            }
        }
        return new Predicate.In(field, spellings);
    }

    /** The exclamation mark is the character after the space. */
    private static Predicate upTo(Field field, String value) {
        return new Comparison(field, Operator.LESS, stem(value) + "!");
    }
}
