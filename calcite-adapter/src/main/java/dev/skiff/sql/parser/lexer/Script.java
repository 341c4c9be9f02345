package dev.skiff.sql.parser.lexer;

import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import java.util.ArrayList;
import java.util.List;

/**
 * A text cut into statements at the semicolons outside quotes and comments. Empty statements are left out.
 *
 * @param unfinished whether the text ends inside a statement, a quote or a comment; that rest is the last statement
 * @param dialect the one in force at the end, which a SET in the text may have chosen
 */
public record Script(List<Part> statements, boolean unfinished, Dialect dialect) {
    private static final int LONGEST_SET = 4;

    /**
     * One statement, without its semicolon.
     *
     * @param line the line of the script, from 1, on which it starts
     */
    public record Part(String sql, int line) {}

    public static Script split(String text) {
        return split(text, Dialect.SKIFF, Dialect.SKIFF);
    }

    /**
     * Dialects end their quotes in different places, so this follows each SET and RESET of the dialect.
     *
     * @param initial the one that RESET goes back to
     */
    public static Script split(String text, Dialect current, Dialect initial) {
        List<Part> statements = new ArrayList<>();
        Dialect dialect = current;
        Lexer lexer = new Lexer(text, dialect);
        List<Lexeme> start = new ArrayList<>();
        while (true) {
            Lexeme token = lexer.next();
            boolean atEnd = token.form == Form.END;
            if (!atEnd && !token.is(";")) {
                if (start.size() <= LONGEST_SET) {
                    start.add(token);
                }
                continue;
            }
            if (!start.isEmpty()) {
                Lexeme first = start.get(0);
                statements.add(new Part(text.substring(first.start, token.start).stripTrailing(), first.beginLine));
                dialect = after(start, dialect, initial);
                lexer.switchTo(dialect);
            }
            if (atEnd) {
                return new Script(List.copyOf(statements), !start.isEmpty(), dialect);
            }
            start.clear();
        }
    }

    private static Dialect after(List<Lexeme> statement, Dialect current, Dialect initial) {
        int place = statement.size() > 2 && statement.get(1).is("SESSION") ? 2 : 1;
        String key = statement.size() > place ? statement.get(place).text : "ALL";
        boolean named = key.equalsIgnoreCase(Dialect.SETTING);
        Lexeme last = statement.get(statement.size() - 1);
        if (statement.get(0).is("SET") && named) {
            return last.is("DEFAULT") ? initial : Dialect.find(last.text).orElse(current);
        }
        return statement.get(0).is("RESET") && (named || key.equals("ALL")) ? initial : current;
    }
}
