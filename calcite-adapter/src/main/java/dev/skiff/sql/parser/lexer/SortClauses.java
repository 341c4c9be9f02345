package dev.skiff.sql.parser.lexer;

import dev.skiff.sql.parser.lexer.Lexeme.Form;
import java.util.ArrayList;
import java.util.List;

/**
 * Respells Spark's and Hive's clauses that arrange rows within a cluster's tasks. One machine is one task, so SORT BY and CLUSTER BY
 * are ORDER BY, and DISTRIBUTE BY has nothing to do. At the start of a window, CLUSTER BY and DISTRIBUTE BY are PARTITION BY.
 */
public final class SortClauses {
    /** The symbol that stands for these words, and stops the grammar. ORDER BY NULL goes before it, to lead the grammar there. */
    public static final String DISTRIBUTE_BY = "DISTRIBUTE BY";

    private SortClauses() {}

    public static List<Lexeme> respell(List<Lexeme> tokens) {
        List<Lexeme> result = new ArrayList<>(tokens.size());
        boolean inQuery = false;
        for (int i = 0; i < tokens.size(); i++) {
            Lexeme token = tokens.get(i);
            // INSERT INTO sort BY NAME may follow a WITH clause.
            inQuery = token.isAny("SELECT", "VALUES")
                    || (token.is("TABLE") && (i == 0 || tokens.get(i - 1).is("(")))
                    || (inQuery && !token.is("INSERT"));
            if (!inQuery
                    || !token.isAny("SORT", "CLUSTER", "DISTRIBUTE")
                    || !tokens.get(i + 1).is("BY")) {
                result.add(token);
            } else if (!token.is("SORT") && tokens.get(i - 1).is("(")) {
                result.add(token.as(Form.WORD, "PARTITION"));
            } else if (token.is("DISTRIBUTE")) {
                for (String word : List.of("ORDER", "BY", "NULL")) {
                    result.add(token.as(Form.WORD, word));
                    token.hints = List.of();
                }
                result.add(token.as(Form.SYMBOL, DISTRIBUTE_BY).through(tokens.get(++i)));
            } else {
                result.add(token.as(Form.WORD, "ORDER"));
            }
        }
        return result;
    }
}
