package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.Shortcut;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.Vector;
import java.util.Locale;
import java.util.regex.Pattern;

/** What Spark and Flink do with strings, where Skiff's own functions do otherwise. */
public final class EngineStrings {
    private static final String CASED = "[\\p{IsLowercase}\\p{IsUppercase}\\p{Lt}]";
    private static final String MARKS = "[\\p{Mn}\\p{Me}\\p{Cf}\\p{Lm}\\p{Sk}'.:·’]{0,30}+";
    private static final Pattern FINAL_SIGMA = Pattern.compile("(" + CASED + MARKS + ")Σ(?!" + MARKS + CASED + ")");

    private EngineStrings() {}

    /** Unicode's full mapping of case. Java's own methods for it take quadratic time on a text of the special letters. */
    public static BoundFunction changeCase(Binding call, boolean upper) {
        return call.kernel(invocation -> {
            BytesVector text = invocation.bytes(0);
            return !invocation.isConstant(0) && Utf8.isAscii(text.data(), text.start(0), text.start(text.size()))
                    ? LetterCase.change(text, upper)
                    : Row.map(invocation, row -> upper ? upper(row.string(0)) : lower(row.string(0)));
        });
    }

    private static String upper(String text) {
        StringBuilder changed = new StringBuilder(text.length());
        text.codePoints()
                .forEach(point -> changed.append(Character.toString(point).toUpperCase(Locale.ROOT)));
        return changed.toString();
    }

    private static String lower(String text) {
        String ended = text.indexOf('Σ') < 0 ? text : FINAL_SIGMA.matcher(text).replaceAll("$1ς");
        return LetterCase.change(ended.replace("İ", "i\u0307"), false);
    }

    static String capitalized(Row row, String word) {
        if (word.isEmpty()) {
            return word;
        }
        String first = Character.toString(word.codePointAt(0));
        if (upper(first).length() > first.length()) {
            throw row.invalid("the capital of " + first + " is several letters; replace it with those first");
        }
        return Character.toString(Character.toTitleCase(word.codePointAt(0)))
                + lower(word).substring(lower(first).length());
    }

    /** A CHAR as a string that keeps its trailing spaces: those that it is stored with, or all that its type has room for. */
    public static BoundFunction withPadding(Binding call, boolean filled) {
        if (call.kind(0) != TypeKind.STRING) {
            throw call.mismatch();
        }
        return call.kernel(invocation -> {
            Vector stored = invocation.untrimmed(0);
            return (filled ? Chars.pad(stored) : stored)
                    .withType(StringType.STRING)
                    .flatten();
        });
    }

    public static String narrow(Row row) {
        String text = row.string(0);
        if (text.codePointCount(0, text.length()) < text.length()) {
            throw row.invalid("in this dialect the function takes a character beyond U+FFFF for two, which is not"
                    + " supported. Remove such characters, or use the dialect skiff");
        }
        return text;
    }

    /** A separator of one byte cannot overlap, so Skiff's own shortcut serves for it. */
    public static BoundFunction outerParts(Binding call) {
        return call.eachRow(
                invocation -> invocation.bytes(1).length(0) == 1 ? Separated.outerParts(invocation) : Shortcut.NONE,
                EngineStrings::outerParts);
    }

    private static String outerParts(Row row) {
        String text = row.string(0);
        String separator = row.string(1);
        int count = row.integer(2);
        if (count == 0 || separator.isEmpty()) {
            return "";
        }
        int at = count > 0 ? -1 : text.length();
        for (long left = Math.abs((long) count); left > 0; left--) {
            at = count > 0 ? text.indexOf(separator, at + 1) : text.lastIndexOf(separator, at - 1);
            if (at < 0) {
                return text;
            }
        }
        return count > 0 ? text.substring(0, at) : text.substring(at + separator.length());
    }
}
