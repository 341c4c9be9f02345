package dev.skiff.sql.parser.lexer;

import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.parser.dialect.Trait;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.parser.SqlParserUtil;

/** Cuts text into tokens. It never fails: what is no token comes as an invalid one, so that scripts still split. */
public final class Lexer {
    /** Longer symbols come before those that they start with. */
    private static final List<String> SYMBOLS = List.of(
            "(", ")", ",", ".", "?", ";", "*", "+", "/", "%", "[", "]", "{", "}", "&&", "&", "^@", "^", "@>", "<@",
            "<=>", "<=", "<>", "<<", "<", ">=", ">", "==", "=>", "=", "!=", "!~~*", "!~~", "!~*", "!~", "~~*", "~~",
            "~*", "~", "->>", "->", "-", "||", "|", "::", ":");

    private static final char BYTE_ORDER_MARK = 0xFEFF;

    /** The types of the numbers that end in these letters. */
    private static final Map<String, String> SUFFIXES =
            Map.of("Y", "TINYINT", "S", "SMALLINT", "L", "BIGINT", "F", "FLOAT", "D", "DOUBLE", "BD", "DECIMAL");

    private final String sql;
    private Dialect dialect;
    private int offset;
    private int line = 1;
    private int lineStart;
    private int countedUpTo;

    public Lexer(String sql) {
        this(sql, Dialect.SKIFF);
    }

    public Lexer(String sql, Dialect dialect) {
        this.sql = sql;
        this.dialect = dialect;
    }

    /** Reads the rest of the text in another dialect. */
    void switchTo(Dialect next) {
        dialect = next;
    }

    /** The next token; at the end of the text, the end token again and again. */
    public Lexeme next() {
        List<String> hints = skipSpaceAndComments();
        int start = offset;
        Lexeme token = read(start);
        token.hints = hints;
        countLines(start);
        token.beginLine = line;
        token.beginColumn = start - lineStart + 1;
        countLines(Math.max(start, offset - 1));
        token.endLine = line;
        token.endColumn = Math.max(start + 1, offset) - lineStart;
        return token;
    }

    private List<String> skipSpaceAndComments() {
        List<String> hints = List.of();
        while (offset < sql.length()) {
            char c = sql.charAt(offset);
            if (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == BYTE_ORDER_MARK) {
                offset++;
            } else if (c == '-' && at(offset + 1) == '-') {
                while (offset < sql.length() && at(offset) != '\n' && at(offset) != '\r') {
                    offset++;
                }
            } else if (c == '/' && at(offset + 1) == '*') {
                int close = endOfComment();
                if (close < 0) {
                    break;
                }
                if (at(offset + 2) == '+') {
                    hints = hints.isEmpty() ? new ArrayList<>() : hints;
                    hints.add(sql.substring(offset + 3, close));
                }
                offset = close + 2;
            } else {
                break;
            }
        }
        return hints;
    }

    /** Where the mark is that closes the comment at the offset; negative if there is none. */
    private int endOfComment() {
        if (!dialect.has(Trait.NESTED_COMMENTS)) {
            return sql.indexOf("*/", offset + 2);
        }
        int open = 0;
        int position = offset;
        while (position < sql.length()) {
            int change = sql.startsWith("/*", position) ? 1 : sql.startsWith("*/", position) ? -1 : 0;
            open += change;
            if (open == 0) {
                return position;
            }
            position += change == 0 ? 1 : 2;
        }
        return -1;
    }

    private Lexeme read(int start) {
        if (start == sql.length()) {
            return token(Form.END, "", start);
        }
        char c = sql.charAt(start);
        if (opensString(c)) {
            return dialect.has(Trait.BACKSLASH_ESCAPES) ? escaped(start) : quoted(Form.STRING, start);
        } else if ((c == 'r' || c == 'R') && opensString(at(start + 1)) && dialect.has(Trait.BACKSLASH_ESCAPES)) {
            return raw(start);
        } else if (c == '"' || c == '`') {
            return quoted(Form.QUOTED_NAME, start);
        } else if (isDigit(c) || (c == '.' && isDigit(at(start + 1)))) {
            return number(start);
        } else if (at(start + 1) == '\'' && "xXnNeE".indexOf(c) >= 0) {
            return prefixedString(Character.toUpperCase(c), start);
        } else if (sql.startsWith("$$", start)) {
            return dollarQuoted(start);
        } else if (isWordPart(start)) {
            skipWord();
            String word = sql.substring(start, offset);
            return new Lexeme(Form.WORD, word.toUpperCase(Locale.ROOT), word, start, offset);
        } else if (sql.startsWith("/*", start)) {
            return unterminated("comment", start);
        }
        for (String symbol : SYMBOLS) {
            if (symbol.charAt(0) == c && sql.startsWith(symbol, start)) {
                offset += symbol.length();
                return token(Form.SYMBOL, symbol, start);
            }
        }
        if (c == '!' && dialect.has(Trait.BANG_IS_NOT)) {
            offset++;
            return token(Form.WORD, "NOT", start);
        }
        int character = sql.codePointAt(start);
        offset += Character.charCount(character);
        return token(
                Form.INVALID,
                String.format(Locale.ROOT, "the character U+%04X has no meaning outside quotes", character),
                start);
    }

    private boolean opensString(char c) {
        return c == '\'' || (c == '"' && dialect.has(Trait.DOUBLE_QUOTED_STRINGS));
    }

    /** A string in which only a backslash escapes, so that a doubled quote ends it and starts the next. */
    private Lexeme escaped(int start) {
        int close = start + 1;
        while (close < sql.length() && at(close) != at(start)) {
            close += at(close) == '\\' ? 2 : 1;
        }
        if (close >= sql.length()) {
            return unterminated("string", start);
        }
        offset = close + 1;
        return token(Form.STRING, Escapes.resolve(sql.substring(start + 1, close)), start);
    }

    private Lexeme raw(int start) {
        int close = sql.indexOf(at(start + 1), start + 2);
        if (close < 0) {
            return unterminated("string", start);
        }
        offset = close + 1;
        return token(Form.STRING, sql.substring(start + 2, close), start);
    }

    /** Reads from the quote at the offset to its partner. A doubled quote stands for one. */
    private Lexeme quoted(Form form, int start) {
        char quote = sql.charAt(offset);
        int close = sql.indexOf(quote, offset + 1);
        while (close >= 0 && at(close + 1) == quote) {
            close = sql.indexOf(quote, close + 2);
        }
        if (close < 0) {
            return unterminated(form == Form.QUOTED_NAME ? "quoted name" : "string", start);
        }
        String content = sql.substring(offset + 1, close);
        offset = close + 1;
        if (content.indexOf(quote) >= 0) {
            content = content.replace(String.valueOf(quote).repeat(2), String.valueOf(quote));
        }
        return form == Form.QUOTED_NAME && content.isEmpty()
                ? token(Form.INVALID, "a name cannot be empty; strings go in single quotes", start)
                : token(form, content, start);
    }

    private Lexeme dollarQuoted(int start) {
        int close = sql.indexOf("$$", start + 2);
        if (close < 0) {
            return unterminated("string", start);
        }
        offset = close + 2;
        return token(Form.STRING, sql.substring(start + 2, close), start);
    }

    private Lexeme prefixedString(char prefix, int start) {
        offset++;
        if (prefix != 'E') {
            return quoted(prefix == 'X' ? Form.BINARY : Form.STRING, start);
        }
        int close = offset + 1;
        while (close < sql.length() && (at(close) != '\'' || at(close + 1) == '\'')) {
            close += at(close) == '\\' || at(close) == '\'' ? 2 : 1;
        }
        if (close >= sql.length()) {
            return unterminated("string", start);
        }
        offset = close + 1;
        try {
            return token(Form.STRING, SqlParserUtil.parseCString(sql.substring(start, offset)), start);
        } catch (SqlParserUtil.MalformedUnicodeEscape e) {
            return token(Form.INVALID, "the string has a malformed Unicode escape", start);
        }
    }

    private Lexeme number(int start) {
        if (at(start) == '0' && (at(start + 1) == 'x' || at(start + 1) == 'X')) {
            skipWord();
            return token(Form.BINARY, sql.substring(start + 2, offset), start);
        }
        skipDigits();
        if (at(offset) == '.') {
            offset++;
            skipDigits();
        }
        int exponent = at(offset + 1) == '+' || at(offset + 1) == '-' ? offset + 2 : offset + 1;
        if ((at(offset) == 'e' || at(offset) == 'E') && isDigit(at(exponent))) {
            offset = exponent;
            skipDigits();
        }
        if (isWordPart(offset)) {
            int suffix = offset;
            skipWord();
            String type = SUFFIXES.get(sql.substring(suffix, offset).toUpperCase(Locale.ROOT));
            if (type != null && dialect.has(Trait.NUMBER_SUFFIXES)) {
                return new Lexeme(Form.TYPED_NUMBER, type, sql.substring(start, suffix), start, offset);
            }
            return token(
                    Form.INVALID, "this is not a number; a name or value that starts with a digit needs quotes", start);
        }
        return token(Form.NUMBER, sql.substring(start, offset).replace("_", ""), start);
    }

    private Lexeme unterminated(String what, int start) {
        offset = sql.length();
        return token(Form.INVALID, "the " + what + " that starts here never ends", start);
    }

    private Lexeme token(Form form, String text, int start) {
        return new Lexeme(form, text, text, start, offset);
    }

    private void skipDigits() {
        while (isDigit(at(offset)) || (at(offset) == '_' && isDigit(at(offset - 1)) && isDigit(at(offset + 1)))) {
            offset++;
        }
    }

    private void skipWord() {
        while (isWordPart(offset)) {
            offset += Character.charCount(sql.codePointAt(offset));
        }
    }

    private boolean isWordPart(int position) {
        if (position >= sql.length()) {
            return false;
        }
        int c = sql.codePointAt(position);
        return c == '$' || (Character.isUnicodeIdentifierPart(c) && !Character.isIdentifierIgnorable(c));
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private char at(int position) {
        return position < sql.length() ? sql.charAt(position) : 0;
    }

    private void countLines(int upTo) {
        for (; countedUpTo < upTo; countedUpTo++) {
            char c = sql.charAt(countedUpTo);
            if (c == '\n' || (c == '\r' && at(countedUpTo + 1) != '\n')) {
                line++;
                lineStart = countedUpTo + 1;
            }
        }
    }
}
