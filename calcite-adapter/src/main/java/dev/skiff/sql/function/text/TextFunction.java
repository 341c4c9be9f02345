package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Limits;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.Shortcut;
import dev.skiff.sql.function.nested.ArrayFunction;
import dev.skiff.sql.function.number.Decimals;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.text.Normalizer;
import java.util.IllegalFormatException;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Builds, edits and compares the code points of strings. */
public enum TextFunction implements ScalarFunction {
    REPLACE(
            "replace(text STRING, part STRING, replacement STRING?) STRING",
            "With every occurrence of the part replaced.",
            "replace('harbour', 'r', 'RR') => haRRbouRR"),
    TRANSLATE(
            "translate(text STRING, from STRING, to STRING) STRING",
            "With each code point of `from` replaced by the one at its place in `to`, or removed.",
            "translate('2031-04', '-0', '/o') => 2o31/o4"),
    OVERLAY(
            "overlay(text STRING, replacement STRING, start INT, length INT?) STRING",
            "With a range replaced. Also `OVERLAY(text PLACING replacement FROM start FOR length)`.",
            "overlay('harbour' PLACING 'M' FROM 4) => harMour"),
    INSERT(
            "insert, stuff(text STRING, start INT, length INT, replacement STRING) STRING",
            "As `overlay`, in JDBC's order.",
            "{fn INSERT('harbour', 1, 3, 'la')} => labour"),
    LPAD(
            "lpad(text STRING, length INT, fill STRING?) STRING",
            "Filled at the start, or cut, to the length.",
            "lpad('7', 3, '0') => 007"),
    RPAD(
            "rpad(text STRING, length INT, fill STRING?) STRING",
            "Filled at the end, or cut, to the length.",
            "rpad('a', 4, 'xy') => axyx"),
    REPEAT("repeat(text STRING, count INT) STRING", "The text so many times.", "repeat('ab', 3) => ababab"),
    SPACE("space(count INT) STRING", "So many spaces.", "length(space(3)) => 3"),
    REVERSE(
            "reverse(text STRING) STRING; (list ARRAY) ARRAY",
            "The code points, or the elements, in the opposite order.",
            "reverse('abc') => cba"),
    INITCAP(
            "initcap(text STRING) STRING",
            "Each word with only its first letter in upper case.",
            "initcap('new YORK') => New York"),
    ASCII(
            "ascii, unicode(text STRING) INT",
            "The number of the first code point; 0 for an empty string.",
            "ascii('A') => 65"),
    CHR("chr, char(number INT) STRING", "The code point with this number.", "chr(66) => B"),
    STRIP_ACCENTS(
            "strip_accents, unaccent(text STRING) STRING",
            "Without combining marks.",
            "strip_accents('crème') => creme"),
    FORMAT_STRING(
            "format_string, printf(format STRING, value ANY?...) STRING",
            "Formats values as `java.util.Formatter` does.",
            "printf('%s: %05.1f', 'x', 2.5) => x: 002.5"),
    FORMAT_NUMBER(
            "format_number(x NUMBER, places INT) STRING",
            "With thousands separated by commas.",
            "format_number(12345.678, 2) => 12,345.68"),
    LEVENSHTEIN(
            "levenshtein(a STRING, b STRING) INT",
            "How many code points must be inserted, removed or replaced to turn one into the other.",
            "levenshtein('kitten', 'sitting') => 3"),
    SOUNDEX(
            "soundex(text STRING) STRING",
            "The four-character code of how an English name sounds.",
            "soundex('Robert') => R163"),
    DIFFERENCE(
            "difference(a STRING, b STRING) INT",
            "In how many of their four places the Soundex codes agree.",
            "difference('Robert', 'Rupert') => 4");

    private static final long MAX_EDIT_CELLS = 100_000_000;
    private static final int MAX_PLACES = 100;

    /** For each letter its digit; a dot for the vowels, which part equal digits, and a dash for H and W, which do not. */
    private static final String SOUNDEX_DIGITS = ".123.12-.22455.12623.1-2.2";

    private final Declaration declaration;

    TextFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.STRING, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return call.eachRow(
                this == REPLACE ? Separated::joinedAnew : invocation -> Shortcut.NONE,
                switch (this) {
                    case REPLACE ->
                        row -> row.string(1).isEmpty()
                                ? row.string(0)
                                : StringFunction.join(
                                        row.string(2, ""), StringFunction.split(row.string(0), row.string(1)));
                    case TRANSLATE -> TextFunction::translate;
                    case OVERLAY ->
                        row -> overlay(row, row.string(1), row.integer(2), row.integer(3, length(row.string(1))));
                    case INSERT -> row -> overlay(row, row.string(3), row.integer(1), row.integer(2));
                    case LPAD, RPAD -> row -> pad(row.string(0), row.integer(1), row.string(2, " "), this == LPAD);
                    case REPEAT -> row -> repeat(row.string(0), row.integer(1));
                    case SPACE -> row -> repeat(" ", row.integer(0));
                    case REVERSE ->
                        row -> row.value(0) instanceof String text
                                ? new StringBuilder(text).reverse().toString()
                                : ArrayFunction.reverse(row);
                    case INITCAP -> row -> capitalize(row.string(0));
                    case ASCII -> row -> row.string(0).codePoints().findFirst().orElse(0);
                    case CHR -> TextFunction::character;
                    case STRIP_ACCENTS -> row -> stripAccents(row.string(0));
                    case FORMAT_STRING -> TextFunction::format;
                    case FORMAT_NUMBER ->
                        row -> String.format(
                                Locale.ROOT,
                                "%,." + Math.max(0, Math.min(MAX_PLACES, row.integer(1))) + "f",
                                formattable(row.value(0)));
                    case LEVENSHTEIN -> TextFunction::editDistance;
                    case SOUNDEX -> row -> soundex(row.string(0));
                    case DIFFERENCE -> row -> agreement(soundex(row.string(0)), soundex(row.string(1)));
                });
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** The index after so many code points, but not beyond the end. */
    private static int offset(String text, long codePoints) {
        return text.offsetByCodePoints(0, (int) Math.max(0, Math.min(codePoints, length(text))));
    }

    private static String translate(Row row) {
        String from = row.string(1);
        int[] to = row.string(2).codePoints().toArray();
        StringBuilder result = new StringBuilder();
        row.string(0).codePoints().forEach(point -> {
            int found = from.indexOf(point);
            if (found < 0) {
                result.appendCodePoint(point);
            } else if (from.codePointCount(0, found) < to.length) {
                result.appendCodePoint(to[from.codePointCount(0, found)]);
            }
        });
        return result.toString();
    }

    private static String overlay(Row row, String replacement, int start, int length) {
        if (start < 1) {
            throw row.invalid("positions are counted from 1");
        }
        String text = row.string(0);
        return text.substring(0, offset(text, start - 1))
                + replacement
                + text.substring(offset(text, start - 1L + length));
    }

    private static String pad(String text, int length, String fill, boolean atStart) {
        int missing = Math.max(0, length) - length(text);
        if (missing <= 0 || fill.isEmpty()) {
            return text.substring(0, offset(text, length));
        }
        Limits.checkString(length);
        String padding = fill.repeat(missing / length(fill)) + fill.substring(0, offset(fill, missing % length(fill)));
        return atStart ? padding + text : text + padding;
    }

    private static String repeat(String text, int count) {
        Limits.checkString((long) text.length() * count);
        return text.repeat(Math.max(0, count));
    }

    private static String capitalize(String text) {
        StringBuilder result = new StringBuilder();
        boolean inWord = false;
        for (int point : text.codePoints().toArray()) {
            result.appendCodePoint(inWord ? Character.toLowerCase(point) : Character.toUpperCase(point));
            inWord = Character.isLetterOrDigit(point);
        }
        return result.toString();
    }

    private static String character(Row row) {
        int point = row.integer(0);
        if (!Character.isValidCodePoint(point) || Character.getType(point) == Character.SURROGATE) {
            throw row.invalid("there is no such character");
        }
        return Character.toString(point);
    }

    private static String stripAccents(String text) {
        StringBuilder bare = new StringBuilder();
        Normalizer.normalize(text, Normalizer.Form.NFD)
                .codePoints()
                .filter(point -> Character.getType(point) != Character.NON_SPACING_MARK)
                .forEach(bare::appendCodePoint);
        return Normalizer.normalize(bare, Normalizer.Form.NFC);
    }

    private static Object formattable(Object number) {
        return number instanceof Integer || number instanceof Long ? Decimals.of(number) : number;
    }

    private static String format(Row row) {
        String format = row.string(0);
        if (row.remember(
                format,
                () -> Pattern.compile("%[^a-zA-Z%]*\\d{5}").matcher(format).find())) {
            throw row.invalid("a width or precision may have four digits at most");
        }
        try {
            String text = String.format(
                    Locale.ROOT,
                    format,
                    IntStream.range(1, row.count()).mapToObj(row::value).toArray());
            Limits.checkString(text.length());
            return text;
        } catch (IllegalFormatException e) {
            throw row.invalid("the format does not fit the values (" + e.getMessage() + ")");
        }
    }

    private static int editDistance(Row row) {
        int[] a = row.string(0).codePoints().toArray();
        int[] b = row.string(1).codePoints().toArray();
        if ((long) a.length * b.length > MAX_EDIT_CELLS) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "LEVENSHTEIN takes strings whose lengths multiply to at most " + MAX_EDIT_CELLS);
        }
        int[] costs = IntStream.rangeClosed(0, b.length).toArray();
        for (int point : a) {
            int diagonal = costs[0]++;
            for (int j = 1; j <= b.length; j++) {
                int replaced = diagonal + (point == b[j - 1] ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replaced, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[b.length];
    }

    private static String soundex(String text) {
        StringBuilder code = new StringBuilder();
        char previous = '.';
        for (int letter : text.toUpperCase(Locale.ROOT)
                .chars()
                .filter(each -> each >= 'A' && each <= 'Z')
                .toArray()) {
            char digit = SOUNDEX_DIGITS.charAt(letter - 'A');
            if (code.isEmpty()) {
                code.append((char) letter);
            } else if (Character.isDigit(digit) && digit != previous) {
                code.append(digit);
            }
            previous = digit == '-' ? previous : digit;
        }
        return code.isEmpty() ? "" : code.append("000").substring(0, 4);
    }

    private static int agreement(String a, String b) {
        return (int) IntStream.range(0, Math.min(a.length(), b.length()))
                .filter(i -> a.charAt(i) == b.charAt(i))
                .count();
    }
}
