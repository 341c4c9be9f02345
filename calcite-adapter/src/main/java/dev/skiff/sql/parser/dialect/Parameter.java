package dev.skiff.sql.parser.dialect;

import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.type.TypeKind;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * What a form asks of one argument.
 *
 * @param kinds the types that it may have; none for any
 * @param literals the literals, in lower case, of which it must be one; none for any expression
 * @param rule the table's rule that the argument passes through wherever the meaning uses it, if any
 * @param repeats whether it stands for all the remaining arguments, of which there may be none
 */
record Parameter(
        String name,
        Set<TypeKind> kinds,
        List<String> literals,
        @Nullable String rule,
        boolean repeats) {
    private static final String DOTS = "...";

    /** Reads {@code x}, {@code x DATE|STRING}, {@code unit 'day|week'}, {@code count $whole} or {@code more...}. */
    static Parameter parse(String text) {
        String[] words = text.replace(DOTS, "").split(" ", 2);
        Set<TypeKind> kinds = EnumSet.noneOf(TypeKind.class);
        List<String> literals = List.of();
        String rule = null;
        if (words.length > 1 && words[1].startsWith(Form.OWN_RULE)) {
            rule = words[1].substring(Form.OWN_RULE.length());
        } else if (words.length > 1 && words[1].startsWith("'")) {
            literals = List.of(words[1].replace("'", "").split("\\|"));
        } else if (words.length > 1) {
            Stream.of(words[1].split("\\|")).forEach(group -> kinds.addAll(kindsOf(group)));
        }
        return new Parameter(words[0], kinds, literals, rule, text.endsWith(DOTS));
    }

    private static List<TypeKind> kindsOf(String group) {
        return switch (group) {
            case "INTEGER" -> List.of(TypeKind.TINYINT, TypeKind.SMALLINT, TypeKind.INT, TypeKind.BIGINT);
            case "EXACT" ->
                Stream.of(TypeKind.values()).filter(TypeRules::isExact).toList();
            case "NESTED" ->
                Stream.of(TypeKind.values()).filter(TypeKind::isNested).toList();
            case "FLOATING" -> List.of(TypeKind.FLOAT, TypeKind.DOUBLE);
            case "NUMBER" ->
                Stream.of(TypeKind.values()).filter(TypeKind::isNumeric).toList();
            case "DATETIME" -> List.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMP_LTZ);
            case "INTERVAL" -> List.of(TypeKind.INTERVAL_MONTHS, TypeKind.INTERVAL_MICROS);
            default -> List.of(TypeKind.valueOf(group));
        };
    }

    boolean admits(SqlNode argument) {
        return literals.isEmpty()
                || (argument instanceof SqlLiteral literal
                        && literals.contains(String.valueOf(literal.toValue()).toLowerCase(Locale.ROOT)));
    }

    boolean admits(TypeKind kind) {
        return kinds.isEmpty() || kinds.contains(kind);
    }
}
