package dev.skiff.jdbc;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name arguments of the metadata's listings. They match without regard to case, as names do in SQL; null matches all. */
final class NamePattern {
    private NamePattern() {}

    /** {@code %} stands for any text and {@code _} for one character, unless a backslash comes before. */
    static Predicate<String> like(@Nullable String pattern) {
        if (pattern == null) {
            return name -> true;
        }
        StringBuilder regex = new StringBuilder();
        int[] characters = pattern.codePoints().toArray();
        int next = 0;
        while (next < characters.length) {
            int character = characters[next++];
            if (character == '%') {
                // Each part is matched at its first place and never again, so many wildcards stay cheap.
                regex.append(")(?>.*?");
            } else if (character == '_') {
                regex.append('.');
            } else {
                boolean escapes = character == '\\' && next < characters.length;
                regex.append(Pattern.quote(Character.toString(escapes ? characters[next++] : character)));
            }
        }
        return Pattern.compile("(?>" + regex + "\\z)", Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
                .asMatchPredicate();
    }

    static Predicate<String> exactly(@Nullable String wanted) {
        return name -> wanted == null || wanted.equalsIgnoreCase(name);
    }
}
