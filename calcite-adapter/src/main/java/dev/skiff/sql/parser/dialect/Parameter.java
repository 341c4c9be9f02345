package dev.skiff.sql.parser.dialect;

import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Chars;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/**
 * What a form asks of one argument.
 *
 * @param types tests of which its type must pass one; none for any type
 * @param literals the literals, in lower case, of which it must be one; none for any expression
 * @param rules the table's rule that the argument passes through wherever the meaning uses it, if any. Several take turns
 * @param repeats whether it stands for all the remaining arguments, of which there may be none
 */
record Parameter(
        String name, List<Predicate<DataType>> types, List<String> literals, List<String> rules, boolean repeats) {
    private static final String DOTS = "...";
    private static final String ARRAY_OF = "ARRAY_OF_";

    /** Reads {@code x}, {@code x DATE|STRING}, {@code unit 'day|week'}, {@code count $whole} or {@code more...}. */
    static Parameter parse(String text) {
        String[] words = text.replace(DOTS, "").split(" ", 2);
        List<Predicate<DataType>> types = List.of();
        List<String> literals = List.of();
        List<String> rules = List.of();
        if (words.length > 1 && words[1].startsWith(Form.OWN_RULE)) {
            rules = List.of(words[1].replace(Form.OWN_RULE, "").split("\\|"));
        } else if (words.length > 1 && words[1].startsWith("'")) {
            literals = List.of(words[1].replace("'", "").split("\\|"));
        } else if (words.length > 1) {
            types = Stream.of(words[1].split("\\|")).map(Parameter::testOf).toList();
        }
        return new Parameter(words[0], types, literals, rules, text.endsWith(DOTS));
    }

    private static Predicate<DataType> testOf(String group) {
        if (group.startsWith(ARRAY_OF)) {
            Predicate<DataType> element = testOf(group.substring(ARRAY_OF.length()));
            return type -> type instanceof ArrayType array && element.test(array.element());
        }
        if (group.equals("CHAR")) {
            return Chars::isChar;
        }
        List<TypeKind> kinds = kindsOf(group);
        return type -> kinds.contains(type.kind());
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

    boolean admits(DataType type) {
        return types.isEmpty() || types.stream().anyMatch(test -> test.test(type));
    }
}
