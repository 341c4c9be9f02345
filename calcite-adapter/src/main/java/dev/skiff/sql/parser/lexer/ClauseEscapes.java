package dev.skiff.sql.parser.lexer;

import dev.skiff.sql.parser.lexer.Lexeme.Form;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Turns those of JDBC's escapes that hold a clause into plain SQL: {@code {oj ...}} is a join in parentheses, and
 * {@code {escape ...}} and {@code {limit ...}} lose their braces. {@code LiteralReader} reads those that hold a value.
 */
public final class ClauseEscapes {
    private ClauseEscapes() {}

    /** Braces without a partner stay, for the parser to complain about. */
    public static List<Lexeme> unwrap(List<Lexeme> tokens) {
        List<Lexeme> plain = new ArrayList<>(tokens.size());
        Deque<Integer> openBraces = new ArrayDeque<>();
        for (Lexeme token : tokens) {
            if (token.is("{")) {
                openBraces.push(plain.size());
            }
            plain.add(token);
            if (token.is("}") && !openBraces.isEmpty()) {
                unwrapOne(plain.subList(openBraces.pop(), plain.size()));
            }
        }
        return plain;
    }

    private static void unwrapOne(List<Lexeme> escape) {
        int last = escape.size() - 1;
        Lexeme open = escape.get(0);
        Lexeme keyword = escape.get(1);
        Lexeme close = escape.get(last);
        if (keyword.is("OJ")) {
            escape.set(last, close.as(Form.SYMBOL, ")"));
            escape.set(0, open.as(Form.SYMBOL, "("));
            escape.remove(1);
        } else if (keyword.isAny("ESCAPE", "LIMIT") && last > 2) {
            // The text of a view or a label is cut out by its tokens, and must keep the braces.
            escape.set(last - 1, escape.get(last - 1).through(close));
            escape.set(1, open.as(Form.WORD, keyword.text));
            escape.remove(last);
            escape.remove(0);
        }
    }
}
