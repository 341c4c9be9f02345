package dev.skiff.shell;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.utils.WCWidth;

/** Text as a terminal shows it: some characters take two cells, some none, and some would be obeyed as commands. */
final class DisplayText {
    private static final String ELLIPSIS = "…";
    /** Control characters, and those that reverse the direction of what follows. */
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\u2028-\\u202E\\u2066-\\u2069]");

    private static final Pattern GRAPHEME = Pattern.compile("\\X");
    private static final char EMOJI_STYLE = '\uFE0F';

    private DisplayText() {}

    static String escape(String text) {
        return UNSAFE.matcher(text)
                .replaceAll(
                        found -> Matcher.quoteReplacement(spell(found.group().charAt(0))));
    }

    static String escapeKeepingLines(String text) {
        return String.join("\n", text.lines().map(DisplayText::escape).toList());
    }

    static int width(String text) {
        if (text.chars().allMatch(character -> character < 0x80)) {
            return text.length();
        }
        return GRAPHEME.matcher(text)
                .results()
                .mapToInt(found -> cells(found.group()))
                .sum();
    }

    /** The text, or as much of it as fits before an ellipsis. */
    static String shorten(String text, int width) {
        if (width(text) <= width) {
            return text;
        }
        Matcher graphemes = GRAPHEME.matcher(text);
        int used = 0;
        int end = 0;
        while (graphemes.find() && used + cells(graphemes.group()) < width) {
            used += cells(graphemes.group());
            end = graphemes.end();
        }
        return text.substring(0, end) + ELLIPSIS;
    }

    static String pad(String text, int width, boolean alignRight) {
        String padding = " ".repeat(Math.max(0, width - width(text)));
        return alignRight ? padding + text : text + padding;
    }

    /** For example "1 row" and "1,200 rows". */
    static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** For example "0.5 KB" and "1.2 GB". */
    static String size(long bytes) {
        double size = bytes / 1024.0;
        int unit = 0;
        while (size >= 1024 && unit < 3) {
            size /= 1024;
            unit++;
        }
        return String.format(Locale.ROOT, "%.1f %cB", size, "KMGT".charAt(unit));
    }

    /** A grapheme is as wide as its first character, but flags and other emoji sequences always take two cells. */
    private static int cells(String grapheme) {
        int first = grapheme.codePointAt(0);
        boolean isFlag = first >= 0x1F1E6 && first <= 0x1F1FF;
        return isFlag || grapheme.indexOf(EMOJI_STYLE) > 0 ? 2 : Math.max(0, WCWidth.wcwidth(first));
    }

    private static String spell(char control) {
        return switch (control) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> String.format("\\u%04x", (int) control);
        };
    }
}
