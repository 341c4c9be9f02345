package dev.skiff.sql.parser.lexer;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The escapes with a backslash that Spark and Hive have in every string. */
final class Escapes {
    private static final Pattern ESCAPE = Pattern.compile(
            "\\\\(u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4}|[01][0-7]{2}|.)", Pattern.DOTALL);

    private Escapes() {}

    static String resolve(String content) {
        return ESCAPE.matcher(content).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape)));
    }

    private static String meaning(MatchResult escape) {
        String code = escape.group(1);
        return switch (code) {
            case "0" -> "\0";
            case "b" -> "\b";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "Z" -> "\032";
            // These two keep their backslash, for LIKE.
            case "%", "_" -> escape.group();
            default ->
                switch (code.length()) {
                    case 1, 2 -> code;
                    case 3 -> Character.toString(Integer.parseInt(code, 8));
                    default -> Character.toString(Integer.parseInt(code.substring(1), 16));
                };
        };
    }
}
