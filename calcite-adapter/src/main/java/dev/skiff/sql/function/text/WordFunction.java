package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Limits;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.sql.function.number.MathFunction;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.StringType;
import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Picks, hides, checks and makes up words and digits. */
public enum WordFunction implements ScalarFunction {
    ELT(
            "elt(index INT, text STRING...) STRING; (index INT, data BYTES...) BYTES",
            "The value at the index, counted from 1; an error if there is none.",
            "elt(2, 'a', 'b') => b"),
    MASK(
            "mask(text STRING, upper STRING?, lower STRING?, digit STRING?, other STRING?) STRING",
            "With a character in place of each of a kind: by default X, x and n. NULL keeps that kind.",
            "mask('Ab-12') => Xx-nn"),
    LUHN_CHECK(
            "luhn_check(digits STRING) BOOLEAN",
            "Whether the last digit is the check digit, as on a payment card.",
            "luhn_check('4242424242424242') => true"),
    SENTENCES(
            "sentences(text STRING, language STRING?, country STRING?) ARRAY",
            "The words of each sentence.",
            "sentences('Tide is out. We wait.') => [[Tide, is, out], [We, wait]]"),
    RANDSTR(
            "randstr(length INT, seed BIGINT?) STRING",
            "Random letters and digits, which are not fit for secrets.",
            "length(randstr(8)) => 8");

    /** Being a constant, this can be read without loading the class. */
    public static final String NAMES = " elt mask luhn_check sentences randstr ";

    private static final String ALPHANUMERIC = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final int KEPT = -1;

    private final Declaration declaration;

    WordFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.STRING, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case ELT -> ofFirst(call, WordFunction::pick);
            case MASK -> ofFirst(call, WordFunction::mask);
            case LUHN_CHECK -> call.eachRow(row -> passesLuhn(row.string(0)));
            case SENTENCES ->
                ofFirst(call.returns(new ArrayType(new ArrayType(StringType.STRING))), WordFunction::sentences);
            case RANDSTR -> call.varies(Volatility.PER_ROW).eachRow(WordFunction::randomText);
        };
    }

    /** Only a NULL as the first argument makes the result NULL. */
    private static BoundFunction ofFirst(Binding call, Row.Function function) {
        return call.seesNulls().eachRow(row -> row.nullable(0) == null ? null : function.apply(row));
    }

    private static @Nullable Object pick(Row row) {
        if (row.integer(0) < 1 || row.integer(0) >= row.count()) {
            throw row.invalid("the index must be from 1 to " + (row.count() - 1));
        }
        return row.nullable(row.integer(0));
    }

    private static String mask(Row row) {
        int upper = cover(row, 1, 'X');
        int lower = cover(row, 2, 'x');
        int digit = cover(row, 3, 'n');
        int other = cover(row, 4, KEPT);
        StringBuilder masked = new StringBuilder();
        row.string(0).codePoints().forEach(point -> {
            int cover = switch (Character.getType(point)) {
                case Character.UPPERCASE_LETTER -> upper;
                case Character.LOWERCASE_LETTER -> lower;
                case Character.DECIMAL_DIGIT_NUMBER -> digit;
                default -> other;
            };
            masked.appendCodePoint(cover == KEPT ? point : cover);
        });
        return masked.toString();
    }

    private static int cover(Row row, int argument, int absent) {
        if (argument >= row.count()) {
            return absent;
        }
        if (!(row.nullable(argument) instanceof String text)) {
            return KEPT;
        }
        if (text.codePointCount(0, text.length()) != 1) {
            // Other messages show the call, but this one's first argument is meant to be hidden.
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "Argument " + (argument + 1) + " of MASK must be one character");
        }
        return text.codePointAt(0);
    }

    private static boolean passesLuhn(String digits) {
        int sum = 0;
        for (int back = 0; back < digits.length(); back++) {
            int digit = Character.digit(digits.charAt(digits.length() - 1 - back), 10);
            if (digit < 0) {
                return false;
            }
            int weighted = back % 2 == 0 ? digit : 2 * digit;
            sum = (sum + weighted / 10 + weighted % 10) % 10;
        }
        return sum == 0 && !digits.isEmpty();
    }

    private static List<List<String>> sentences(Row row) {
        String language = row.count() > 1 && row.nullable(1) instanceof String given ? given : "en";
        String country = row.count() > 2 && row.nullable(2) instanceof String given ? "-" + given : "";
        Locale locale = Locale.forLanguageTag(language + country);
        BreakIterator words = BreakIterator.getWordInstance(locale);
        return pieces(BreakIterator.getSentenceInstance(locale), row.string(0)).stream()
                .map(sentence -> pieces(words, sentence).stream()
                        .filter(word -> Character.isLetterOrDigit(word.codePointAt(0)))
                        .toList())
                .toList();
    }

    private static List<String> pieces(BreakIterator borders, String text) {
        List<String> pieces = new ArrayList<>();
        borders.setText(text);
        for (int start = 0; borders.next() != BreakIterator.DONE; start = borders.current()) {
            pieces.add(text.substring(start, borders.current()));
            Limits.checkArray(pieces.size());
        }
        return pieces;
    }

    private static String randomText(Row row) {
        if (row.integer(0) < 0) {
            throw row.invalid("the length is negative");
        }
        StringBuilder text = new StringBuilder();
        MathFunction.randomSource(row, 1)
                .ints(Limits.checkString(row.integer(0)), 0, ALPHANUMERIC.length())
                .forEach(index -> text.append(ALPHANUMERIC.charAt(index)));
        return text.toString();
    }
}
