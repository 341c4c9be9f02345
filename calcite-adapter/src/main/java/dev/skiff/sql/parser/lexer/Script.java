package dev.skiff.sql.parser.lexer;

import dev.skiff.sql.parser.lexer.Lexeme.Form;
import java.util.ArrayList;
import java.util.List;

/**
 * A text cut into statements at the semicolons outside quotes and comments. Empty statements are left out.
 *
 * @param unfinished whether the text ends inside a statement, a quote or a comment; that rest is the last statement
 */
public record Script(List<Part> statements, boolean unfinished) {
    /**
     * One statement, without its semicolon.
     *
     * @param line the line of the script, from 1, on which it starts
     */
    public record Part(String sql, int line) {}

    public static Script split(String text) {
        List<Part> statements = new ArrayList<>();
        Lexer lexer = new Lexer(text);
        Lexeme first = null;
        while (true) {
            Lexeme token = lexer.next();
            boolean atEnd = token.form == Form.END;
            if (!atEnd && !token.is(";")) {
                first = first == null ? token : first;
                continue;
            }
            if (first != null) {
                statements.add(new Part(text.substring(first.start, token.start).stripTrailing(), first.beginLine));
            }
            if (atEnd) {
                return new Script(List.copyOf(statements), first != null);
            }
            first = null;
        }
    }
}
