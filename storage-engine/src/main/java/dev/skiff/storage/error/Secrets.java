package dev.skiff.storage.error;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the secrets in a text by their place: the value of a key that names one, in a URL, in SQL or in JSON, and the password in a
 * URI. It is the last defence, for text that a user or a library wrote. Skiff's own messages should quote no secret to begin with.
 */
public final class Secrets {
    private static final Pattern SECRET_KEY = Pattern.compile(
            ".*(password|passwd|secret|token|credentials?|signature|authorization|secret[._-]?id)"
                    + "|.*(secret|access|private|account|encryption|api|sse)[._-]?key([._-]?id)?"
                    + "|pwd|sig|(.*\\.)?header\\..+|.*fs\\.azure\\..*(key|sas|secret|token|password).*",
            Pattern.CASE_INSENSITIVE);

    /** A word that does not continue a path, up to where its value starts. Only a quoted value may stand apart. */
    private static final Pattern KEY =
            Pattern.compile("(?<![\\w./-])([\\w.-]{1,200}+)(?:(?:['\"`]?\\s*+=>?|['\"]\\s*+:|'\\s)\\s*+(?=['\"])|=>?)");

    private static final Pattern VALUE =
            Pattern.compile("'((?:[^']++|'')*+)|\"((?:[^\"\\\\]++|\\\\.)*+)|([^\\s&'\"]++)");

    /** A password may have a slash or an @ in it, but digits before a slash are a port. */
    private static final Pattern PASSWORD_IN_URI =
            Pattern.compile("://[^\\s/:@'\"\\[]*+:(?!\\d++[/?,])([^\\s'\"]{1,500})@");

    /** As an SQL string, or by itself. */
    private static final Pattern JDBC_URL = Pattern.compile("(?is)'jdbc:(?:[^']++|'')*+|^jdbc:.*");

    /** Where a URL's end is known, a password may have spaces and quotes. The last form is Oracle's. */
    private static final List<Pattern> IN_JDBC_URL = List.of(
            Pattern.compile("(?is)(?:password\\d?|passwd|pwd|secret|token)\\s*+=(\\{.*}|[^&]*+)"),
            Pattern.compile("(?s)://[^/:@;?(\\[]*+:(?!\\d++[/?,;])(.*)@"),
            Pattern.compile("(?is):oracle:\\w++:[^/@]*+/(.*)@"));

    /** A function's argument, which may be an expression. */
    private static final Pattern PASSWORD_ARGUMENT =
            Pattern.compile("(?i)\\bpassword[\"`]?\\s*+(?:=>|:=)\\s*+((?:'[^']*+'?|[^,)'])++)");

    private Secrets() {}

    public static List<String> inJdbcUrl(String url) {
        return placesIn(url).map(found -> found.group(1)).toList();
    }

    /** Whether the SQL gives {@code read_jdbc} a secret, so that its text must not be kept. */
    public static boolean hasLogin(String sql) {
        return sql.toLowerCase(Locale.ROOT).contains("read_jdbc") && !hide(sql).equals(sql);
    }

    /** Whether the value of a property or option must not be shown. */
    public static boolean isSecret(String key) {
        return SECRET_KEY.matcher(key).matches();
    }

    /** The text with a star for each character of a secret, so that lines and columns stay where they are. */
    public static String hide(String text) {
        char[] hidden = text.toCharArray();
        Matcher value = VALUE.matcher(text);
        Matcher key = KEY.matcher(text);
        for (int from = 0; key.find(from); ) {
            from = key.end();
            if (isSecret(key.group(1)) && value.region(key.end(), text.length()).lookingAt()) {
                blank(hidden, value.start(3) >= 0 ? value.start() : value.start() + 1, value.end());
                from = value.end();
            }
        }
        for (Matcher password = PASSWORD_IN_URI.matcher(text); password.find(); ) {
            blank(hidden, password.start(1), password.end(1));
        }
        for (Matcher url = JDBC_URL.matcher(text); url.find(); ) {
            int start = url.start();
            placesIn(url.group()).forEach(found -> blank(hidden, start + found.start(1), start + found.end(1)));
        }
        PASSWORD_ARGUMENT.matcher(text).results().forEach(found -> blank(hidden, found.start(1), found.end(1)));
        return new String(hidden);
    }

    private static Stream<MatchResult> placesIn(String jdbcUrl) {
        return IN_JDBC_URL.stream().flatMap(place -> place.matcher(jdbcUrl).results());
    }

    /** The failure, or null if its stack trace would show a secret. */
    public static @Nullable Throwable unlessTelling(@Nullable Throwable failure) {
        return tells(failure) ? null : failure;
    }

    private static boolean tells(@Nullable Throwable failure) {
        if (failure == null || failure instanceof SkiffException) {
            return false;
        }
        String text = failure.toString();
        return !hide(text).equals(text)
                || tells(failure.getCause())
                || Arrays.stream(failure.getSuppressed()).anyMatch(Secrets::tells);
    }

    private static void blank(char[] text, int from, int to) {
        for (int i = from; i < to; i++) {
            text[i] = text[i] == '\n' || text[i] == '\r' ? text[i] : '*';
        }
    }
}
