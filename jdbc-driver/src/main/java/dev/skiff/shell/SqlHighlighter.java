package dev.skiff.shell;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Colours keywords, strings, numbers and comments, also while they are still unfinished. */
record SqlHighlighter(Set<String> keywords) implements Highlighter {
    private static final Pattern TOKEN = Pattern.compile(
            "(?<comment>--[^\\n]*|/\\*.*?(?:\\*/|\\z))|(?<string>'[^']*+'?)|\"[^\"]*+\"?|`[^`]*+`?|(?<number>\\d[\\d.]*+)|(?<word>[\\p{L}_][\\p{L}\\d_$]*+)",
            Pattern.DOTALL);

    @Override
    public AttributedString highlight(LineReader reader, String text) {
        AttributedStringBuilder coloured = new AttributedStringBuilder();
        Matcher token = TOKEN.matcher(text);
        int end = 0;
        while (token.find()) {
            coloured.append(text, end, token.start()).styled(styleOf(token), token.group());
            end = token.end();
        }
        return coloured.append(text, end, text.length()).toAttributedString();
    }

    private AttributedStyle styleOf(Matcher token) {
        if (token.group("comment") != null) {
            return AttributedStyle.DEFAULT.faint();
        } else if (token.group("string") != null) {
            return AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
        } else if (token.group("number") != null) {
            return AttributedStyle.DEFAULT.foreground(AttributedStyle.MAGENTA);
        }
        return keywords.contains(token.group().toUpperCase(Locale.ROOT))
                ? AttributedStyle.BOLD.foreground(AttributedStyle.CYAN)
                : AttributedStyle.DEFAULT;
    }
}
