package dev.skiff.jdbc;

import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A name argument of the metadata's listings. It matches without regard to case, as names do in SQL; null matches all.
 *
 * @param plainName the pattern read as a name, unless it has a {@code %}
 */
record NamePattern(Predicate<String> matcher, boolean hasWildcard, Optional<String> plainName)
        implements Predicate<String> {
    /** {@code %} stands for any text and {@code _} for one character, unless a backslash comes before. */
    static NamePattern like(@Nullable String pattern) {
        if (pattern == null) {
            return exactly(null);
        }
        StringBuilder regex = new StringBuilder();
        StringBuilder plain = new StringBuilder();
        boolean hasWildcard = false;
        boolean anyLength = false;
        int[] characters = pattern.codePoints().toArray();
        int next = 0;
        while (next < characters.length) {
            int character = characters[next++];
            if (character == '%' || character == '_') {
                // Each part is matched at its first place and never again, so many wildcards stay cheap.
                regex.append(character == '%' ? ")(?>.*?" : ".");
                plain.appendCodePoint(character);
                hasWildcard = true;
                anyLength |= character == '%';
            } else {
                boolean escapes = character == '\\' && next < characters.length;
                String literal = Character.toString(escapes ? characters[next++] : character);
                regex.append(Pattern.quote(literal));
                plain.append(literal);
            }
        }
        if (!hasWildcard) {
            return exactly(plain.toString());
        }
        int flags = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL;
        return new NamePattern(
                Pattern.compile("(?>" + regex + "\\z)", flags).asMatchPredicate(),
                true,
                anyLength ? Optional.empty() : Optional.of(plain.toString()));
    }

    static NamePattern exactly(@Nullable String wanted) {
        return new NamePattern(
                name -> wanted == null || wanted.equalsIgnoreCase(name), wanted == null, Optional.ofNullable(wanted));
    }

    /** This pattern for schemas, of which a named catalog has none. */
    NamePattern inCatalog(@Nullable String catalog) {
        return catalog == null || catalog.isEmpty() || catalog.equals("%")
                ? this
                : new NamePattern(name -> false, false, Optional.empty());
    }

    @Override
    public boolean test(String name) {
        return matcher.test(name);
    }
}
