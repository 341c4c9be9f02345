package dev.skiff.sql.parser.lexer;

import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.query.IntervalReader;
import java.util.ArrayList;
import java.util.List;

/** Spells Spark's {@code FROM VALUES (1, 2), (3, 4)} as the grammar takes it: in parentheses, and with its columns' names. */
public final class InlineTables {
    private InlineTables() {}

    public static List<Lexeme> wrap(List<Lexeme> tokens) {
        List<Lexeme> result = new ArrayList<>(tokens);
        for (int start = result.size() - 1; start > 0; start--) {
            Lexeme values = result.get(start);
            if (values.is("VALUES") && result.get(start - 1).isAny("FROM", "JOIN", "USING")) {
                int end = endOfRows(result, start + 1);
                name(result, end, width(result.subList(start + 1, end)), "$values" + start);
                result.add(end, symbol(result.get(end - 1), ")"));
                result.add(start, symbol(values, "("));
            }
        }
        return result;
    }

    private static int endOfRows(List<Lexeme> tokens, int first) {
        int depth = 0;
        for (int end = first; ; end++) {
            Lexeme token = tokens.get(end);
            Lexeme before = tokens.get(end - 1);
            boolean afterValue = before.isAny(")", "]", "?", "NULL", "TRUE", "FALSE")
                    || IntervalReader.isUnit(before)
                    || (before.form != Form.WORD && before.form != Form.SYMBOL);
            boolean word = token.form == Form.QUOTED_NAME || (token.form == Form.WORD && !IntervalReader.isUnit(token));
            if (token.form == Form.END || (depth == 0 && (token.isAny(")", ";", "ORDER") || (word && afterValue)))) {
                return end;
            }
            depth += nesting(token);
        }
    }

    private static int width(List<Lexeme> rows) {
        int columns = 1;
        int depth = 0;
        for (Lexeme token : rows) {
            depth += nesting(token);
            if (depth == 0) {
                break;
            }
            columns += depth == 1 && token.is(",") ? 1 : 0;
        }
        return columns;
    }

    /** Completes the alias that may stand at the position. */
    private static void name(List<Lexeme> tokens, int position, int columns, String absent) {
        Lexeme place = tokens.get(position - 1);
        int alias = tokens.get(position).is("AS") ? position + 1 : position;
        if (!tokens.get(alias).isName() || (alias == position && startsClause(tokens.get(alias)))) {
            tokens.add(alias, withoutHints(place.as(Form.QUOTED_NAME, absent)));
        }
        if (!tokens.get(alias + 1).is("(")) {
            List<Lexeme> names = new ArrayList<>();
            for (int i = 1; i <= columns; i++) {
                names.add(symbol(place, i == 1 ? "(" : ","));
                names.add(withoutHints(place.as(Form.QUOTED_NAME, "col" + i)));
            }
            names.add(symbol(place, ")"));
            tokens.addAll(alias + 1, names);
        }
    }

    private static boolean startsClause(Lexeme word) {
        return word.isAny("LIMIT", "OFFSET", "WINDOW", "LATERAL", "QUALIFY", "MINUS", "SEMI", "ANTI");
    }

    private static int nesting(Lexeme token) {
        return token.isAny("(", "[") ? 1 : token.isAny(")", "]") ? -1 : 0;
    }

    private static Lexeme symbol(Lexeme place, String text) {
        return withoutHints(place.as(Form.SYMBOL, text));
    }

    private static Lexeme withoutHints(Lexeme token) {
        token.hints = List.of();
        return token;
    }
}
